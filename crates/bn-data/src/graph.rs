//! One given graph, from a BIF file or any network file.

use std::path::{Path, PathBuf};

use bn_graph::{Dag, Edge, Timing};
use bn_score::simulate::Model;

use crate::bif::{BifProblem, read_bif};
use crate::file::FileError;
use crate::limits::MAX_VARIABLES;
use crate::names::{Index, list};
use crate::network::{NameMap, NetworkFileError, read_graph};

/// Why a file gives no graph.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GraphError {
    #[error(transparent)]
    Bif(#[from] FileError<BifProblem>),
    #[error(transparent)]
    Network(#[from] NetworkFileError),
    #[error("{} names {}, but the table has {}", path.display(), list(theirs), list(ours))]
    NoMatch { path: PathBuf, theirs: Vec<String>, ours: Vec<String> },
    #[error("{} has more than {MAX_VARIABLES} variables", .0.display())]
    TooLarge(PathBuf),
    #[error("the graph's edge from {from:?} to {to:?} closes a cycle")]
    Cycle { from: String, to: String },
}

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
    /// The names given to [`Self::among`] that the file does not mention.
    pub absent: Vec<String>,
}

impl GraphFile {
    /// The whole graph in a file.
    pub fn read(path: &Path) -> Result<Self, GraphError> {
        if is_bif(path) {
            let bif = read_bif(path)?;
            let edges = bif.graph.edges().collect();
            let (names, model) = (bif.names, Some(bif.model));
            return Ok(Self { names, edges, model, left_out: 0, absent: Vec::new() });
        }
        Self::of_network(path, None)
    }

    /// The part of a file's graph that joins the variables of these names.
    pub fn among(path: &Path, names: &[String]) -> Result<Self, GraphError> {
        if !is_bif(path) {
            return Self::of_network(path, Some(names));
        }
        Self::read(path)?.restricted(names, path)
    }

    /// The part of this graph, which comes from `path`, that joins the variables of these names.
    pub fn restricted(self, names: &[String], path: &Path) -> Result<Self, GraphError> {
        let (whole, index) = (self, Index::new(names.iter().map(String::as_str)));
        let nodes = Vec::from_iter(whole.names.iter().map(|name| index.get(name)));
        if nodes.iter().all(Option::is_none) {
            let (theirs, ours) = (whole.names, names.to_vec());
            return Err(GraphError::NoMatch { path: path.into(), theirs, ours });
        }
        let edges =
            whole.edges.iter().filter_map(|e| Some(Edge::new(nodes[e.from]?, nodes[e.to]?)));
        let edges = Vec::from_iter(edges);
        let left_out = whole.edges.len() - edges.len();
        let absent = (0..names.len()).filter(|&node| !nodes.contains(&Some(node)));
        let absent = absent.map(|node| names[node].clone()).collect();
        Ok(Self { names: names.to_vec(), edges, model: None, left_out, absent })
    }

    fn of_network(path: &Path, names: Option<&[String]>) -> Result<Self, GraphError> {
        let network = read_graph(path)?;
        let names = names.map_or_else(|| network.names(), <[_]>::to_vec);
        if names.len() > MAX_VARIABLES {
            return Err(GraphError::TooLarge(path.into()));
        }
        let matched = network.matched(&names, &NameMap::new())?;
        let index = Index::new(names.iter().map(String::as_str));
        let edges = matched
            .edges
            .iter()
            .filter_map(|e| Some(Edge::new(index.get(&e.from)?, index.get(&e.to)?)));
        let (edges, left_out) = (edges.collect(), matched.listed - matched.matched);
        let absent = matched.absent_variables;
        Ok(Self { names: names.clone(), edges, model: None, left_out, absent })
    }

    /// The graph, unless it has a cycle.
    pub fn dag(&self, timing: Timing) -> Result<Dag, GraphError> {
        let mut graph = Dag::empty(self.names.len(), timing);
        for &edge in &self.edges {
            let (from, to) = (&self.names[edge.from], &self.names[edge.to]);
            graph
                .add(edge)
                .map_err(|_| GraphError::Cycle { from: from.clone(), to: to.clone() })?;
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
