//! What is known of one node's parent sets between rounds.

use bn_graph::ParentSet;
use serde::{Deserialize, Serialize};

/// A node's table, and how far the search for it has gone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Candidates {
    pub(super) sets: Vec<Candidate>,
    /// The digests of the sets whose extensions have been scored.
    pub(super) extended: Vec<u64>,
    /// The budget of the widest beam search so far; the maximum if it left nothing out.
    pub(super) beam_budget: usize,
    /// The chance that the next set visited is a new one, by Good and Turing's estimate.
    pub novelty: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub parents: ParentSet,
    pub likelihood: f64,
    /// At least 0 for a set that is worth keeping.
    pub merit: f64,
}

impl Candidates {
    /// The sets with their log likelihoods.
    pub fn scored(&self) -> impl Iterator<Item = (&ParentSet, f64)> {
        self.sets.iter().map(|set| (&set.parents, set.likelihood))
    }
}
