//! One given graph, from a BIF file or any network file.

use std::path::Path;

use bn_graph::{Dag, Edge, Timing};
use bn_score::simulate::Model;

use super::names::{Index, list};
use super::{MAX_VARIABLES, NameMap, NetworkSettings, read_bif, read_network};
use crate::Error;

/// A graph as a file gives it, which may have cycles.
pub struct GraphFile {
    /// The name of each node.
    pub names: Vec<String>,
    /// The edges. An undirected one counts both ways.
    pub edges: Vec<Edge>,
    /// The probability tables of a BIF file.
    pub model: Option<Model>,
    /// The edges left out by [`Self::among`].
    pub left_out: usize,
}

impl GraphFile {
    /// The whole graph in a file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if is_bif(path) {
            let bif = read_bif(path)?;
            let edges = bif.graph.edges().collect();
            return Ok(Self { names: bif.names, edges, model: Some(bif.model), left_out: 0 });
        }
        Self::of_network(path, None)
    }

    /// The part of a file's graph that joins the variables of these names.
    pub fn among(path: &Path, names: &[String]) -> Result<Self, Error> {
        if !is_bif(path) {
            return Self::of_network(path, Some(names));
        }
        let (whole, index) = (Self::read(path)?, Index::new(names.iter().map(String::as_str)));
        let nodes = Vec::from_iter(whole.names.iter().map(|name| index.get(name)));
        if nodes.iter().all(Option::is_none) {
            let (path, theirs, ours) = (path.display(), list(&whole.names), list(names));
            return Err(Error::Usage(format!("{path} names {theirs}, but the table has {ours}")));
        }
        let edges =
            whole.edges.iter().filter_map(|e| Some(Edge::new(nodes[e.from]?, nodes[e.to]?)));
        let edges = Vec::from_iter(edges);
        let left_out = whole.edges.len() - edges.len();
        Ok(Self { names: names.to_vec(), edges, model: None, left_out })
    }

    fn of_network(path: &Path, names: Option<&[String]>) -> Result<Self, Error> {
        let network = read_network(path, &NetworkSettings::default())?;
        let names = names.map_or_else(|| network.names(), <[_]>::to_vec);
        if names.len() > MAX_VARIABLES {
            let path = path.display();
            return Err(Error::Usage(format!("{path} has more than {MAX_VARIABLES} variables")));
        }
        let matched = network.matched(&names, &NameMap::new())?;
        let index = Index::new(names.iter().map(String::as_str));
        let present = matched.edges.iter().filter(|edge| edge.weight != 0.0);
        let edges = present.filter_map(|e| Some(Edge::new(index.get(&e.from)?, index.get(&e.to)?)));
        let (edges, left_out) = (edges.collect(), matched.listed - matched.matched);
        Ok(Self { names: names.clone(), edges, model: None, left_out })
    }

    /// The graph, unless it has a cycle.
    pub fn dag(&self, timing: Timing) -> Result<Dag, Error> {
        let mut graph = Dag::empty(self.names.len(), timing);
        for &edge in &self.edges {
            let (from, to) = (&self.names[edge.from], &self.names[edge.to]);
            graph.add(edge).map_err(|_| {
                Error::Usage(format!("the graph's edge from {from:?} to {to:?} closes a cycle"))
            })?;
        }
        Ok(graph)
    }

    /// A line on the edges that were left out, if any were.
    pub fn note(&self) -> Option<String> {
        let count = Some(self.left_out).filter(|&count| count > 0)?;
        Some(format!(
            "note: left out {count} of the file's edges, whose ends are not both variables"
        ))
    }
}

fn is_bif(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().trim_end_matches(".gz").ends_with(".bif")
}
