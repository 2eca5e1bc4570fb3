//! A probability for every edge.

use bn_graph::Edge;
use bn_prior::Prior;
use serde::{Deserialize, Serialize};

use super::Estimate;

/// An estimate for every ordered pair of nodes. Only those that are not 0 take memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EdgeProbabilities {
    nodes: usize,
    /// Sorted by edge.
    estimates: Vec<(Edge, Estimate)>,
    /// The error of a possible edge that is not listed.
    unseen_mcse: f64,
    /// A bit for each edge, by parent and then by child. Empty if `unseen_mcse` is 0.
    possible: Vec<u64>,
}

impl EdgeProbabilities {
    /// The estimates of a graph on `nodes` nodes. Edges that are not listed have none.
    pub fn new(nodes: usize, mut estimates: Vec<(Edge, Estimate)>) -> Self {
        estimates.retain(|(_, estimate)| *estimate != Estimate::default());
        estimates.sort_unstable_by_key(|&(edge, _)| edge);
        Self { nodes, estimates, unseen_mcse: 0.0, possible: Vec::new() }
    }

    /// Gives this error to each edge that `prior` allows and that is not listed: a sampler that
    /// never met an edge has not shown it to be impossible.
    pub fn with_unseen_mcse(mut self, mcse: f64, prior: &Prior) -> Self {
        let cells = if mcse > 0.0 { self.nodes * self.nodes } else { 0 };
        (self.unseen_mcse, self.possible) = (mcse, vec![0; cells.div_ceil(64)]);
        for cell in 0..cells {
            let is_possible = prior.allows(Edge::new(cell / self.nodes, cell % self.nodes));
            self.possible[cell / 64] |= u64::from(is_possible) << (cell % 64);
        }
        self
    }

    /// The same for the edges that are possible in `other`.
    pub(super) fn with_unseen_like(self, mcse: f64, other: &Self) -> Self {
        Self { unseen_mcse: mcse, possible: other.possible.clone(), ..self }
    }

    /// The error of a possible edge that was never sampled; 0 in an exact answer.
    pub fn unseen_mcse(&self) -> f64 {
        self.unseen_mcse
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The estimate for `edge`.
    pub fn get(&self, edge: Edge) -> Estimate {
        if let Ok(index) = self.estimates.binary_search_by_key(&edge, |&(edge, _)| edge) {
            return self.estimates[index].1;
        }
        let cell = edge.from * self.nodes + edge.to;
        let is_possible =
            self.possible.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1);
        Estimate { probability: 0.0, mcse: if is_possible { self.unseen_mcse } else { 0.0 } }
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
