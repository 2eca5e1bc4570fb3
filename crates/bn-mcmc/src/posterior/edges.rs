//! A probability for every edge.

use bn_graph::Edge;
use serde::{Deserialize, Serialize};

use super::Estimate;

/// An estimate for every ordered pair of nodes. Only those that are not 0 take memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EdgeProbabilities {
    nodes: usize,
    /// Sorted by edge.
    estimates: Vec<(Edge, Estimate)>,
}

impl EdgeProbabilities {
    /// The estimates of a graph on `nodes` nodes. Edges that are not listed have none.
    pub fn new(nodes: usize, mut estimates: Vec<(Edge, Estimate)>) -> Self {
        estimates.retain(|(_, estimate)| *estimate != Estimate::default());
        estimates.sort_unstable_by_key(|&(edge, _)| edge);
        Self { nodes, estimates }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The estimate for `edge`.
    pub fn get(&self, edge: Edge) -> Estimate {
        let found = self.estimates.binary_search_by_key(&edge, |&(edge, _)| edge);
        found.map(|index| self.estimates[index].1).unwrap_or_default()
    }

    /// The edges whose estimate is not 0, by parent and then by child.
    pub fn iter(&self) -> impl Iterator<Item = (Edge, Estimate)> + '_ {
        self.estimates.iter().copied()
    }

    /// The probabilities as a matrix with a row for each parent, row by row.
    pub fn probabilities(&self) -> Vec<f64> {
        let mut matrix = vec![0.0; self.nodes * self.nodes];
        self.iter().for_each(|(edge, e)| matrix[edge.from * self.nodes + edge.to] = e.probability);
        matrix
    }
}
