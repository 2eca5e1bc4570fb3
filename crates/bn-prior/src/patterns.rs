//! Lists of edges as users write them.

use bn_graph::{Edge, NodeSet, Timing, Variables, parse_edge_pattern, quote};

use crate::PriorError;

/// Reads and writes edges by their variables' names.
#[derive(Clone, Copy)]
pub(crate) struct Patterns<'a> {
    pub variables: &'a Variables,
    pub timing: Timing,
}

impl Patterns<'_> {
    /// The nodes at each end of `entry`.
    pub fn ends(&self, entry: &str) -> Result<(NodeSet, NodeSet), PriorError> {
        let (from, to) = parse_edge_pattern(entry, self.variables)?;
        // A class or a pattern may happen to hold one variable; a name written twice is a slip.
        let named_twice = |node: usize| entry.matches(&self.variables.names()[node]).count() > 1;
        if self.timing == Timing::Static
            && from == to
            && from.len() == 1
            && from.iter().all(named_twice)
        {
            return Err(PriorError::SelfEdge(entry.to_owned()));
        }
        Ok((from, to))
    }

    /// Every possible edge that some entry covers, sorted and distinct.
    pub fn edges(&self, entries: &[impl AsRef<str>]) -> Result<Vec<Edge>, PriorError> {
        let mut edges = Vec::new();
        for entry in entries {
            let (starts, ends) = self.ends(entry.as_ref())?;
            let pairs = starts.iter().flat_map(|from| ends.iter().map(move |to| Edge { from, to }));
            edges.extend(pairs.filter(|&edge| self.timing.admits(edge)));
        }
        edges.sort();
        edges.dedup();
        Ok(edges)
    }

    /// The nodes joined by arrows.
    pub fn path(&self, nodes: &[usize]) -> String {
        Vec::from_iter(nodes.iter().map(|&node| quote(&self.variables.names()[node]))).join(" -> ")
    }

    pub fn show(&self, edge: Edge) -> String {
        self.path(&[edge.from, edge.to])
    }
}
