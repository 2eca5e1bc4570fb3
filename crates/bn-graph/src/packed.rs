//! A compact, hashable form of a graph, for keeping many.

use serde::{Deserialize, Serialize};

use crate::{Dag, Edge, EditError, Timing};

/// A graph in four bytes an edge. Equal graphs pack to equal values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PackedDag {
    timing: Timing,
    nodes: u16,
    edges: Box<[[u16; 2]]>,
}

impl PackedDag {
    /// Takes [`Self::edges`] back, and leaves it to [`Self::unpack`] to check them.
    pub fn new(nodes: usize, timing: Timing, edges: impl IntoIterator<Item = Edge>) -> Self {
        let edges = edges.into_iter().map(|edge| [edge.from as u16, edge.to as u16]);
        Self { timing, nodes: nodes as u16, edges: edges.collect() }
    }

    /// The edges, by child and then by parent.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> + '_ {
        self.edges.iter().map(|&[from, to]| Edge::new(from.into(), to.into()))
    }

    /// The graph. Only a value made from damaged input can fail.
    pub fn unpack(&self) -> Result<Dag, EditError> {
        Dag::from_edges(self.nodes.into(), self.timing, self.edges())
    }
}

impl From<&Dag> for PackedDag {
    fn from(graph: &Dag) -> Self {
        let mut edges = Vec::with_capacity(graph.edge_count());
        graph.edges().for_each(|edge| edges.push([edge.from as u16, edge.to as u16]));
        Self { timing: graph.timing(), nodes: graph.nodes() as u16, edges: edges.into() }
    }
}

impl From<Dag> for PackedDag {
    fn from(graph: Dag) -> Self {
        Self::from(&graph)
    }
}

impl TryFrom<PackedDag> for Dag {
    type Error = EditError;

    fn try_from(packed: PackedDag) -> Result<Self, EditError> {
        packed.unpack()
    }
}
