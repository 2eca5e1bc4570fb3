//! What is known of one node's parent sets between rounds.

use bn_graph::{Node, ParentSet};
use bn_score::{Cost, LocalScore};
use serde::{Deserialize, Serialize};

use super::{Rescoring, SetWeights};

/// A node's table, and how far the search for it has gone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Candidates {
    pub(super) sets: Vec<Candidate>,
    /// The digests of the sets whose extensions have been scored.
    pub(super) extended: Vec<u64>,
    /// The budget of the widest beam search so far; the maximum if it left nothing out.
    pub(super) beam_budget: usize,
    /// Every set with up to this many optional parents has been scored.
    pub census: usize,
    /// The chance that the next set visited is a new one, by Good and Turing's estimate.
    pub novelty: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub parents: ParentSet,
    pub likelihood: f64,
    /// At least 0 for a set that is worth keeping.
    pub merit: f64,
    /// Whether it is the best set in some scenario.
    pub leads: bool,
}

impl Candidates {
    /// The sets of `node` that are the best in some scenario, with their weights, heaviest first.
    pub fn landmarks(&self, node: Node, weights: &SetWeights) -> Vec<(ParentSet, f64)> {
        let weigh =
            |set: &Candidate| (set.parents.clone(), weights.of(node, &set.parents, set.likelihood));
        let mut leaders = Vec::from_iter(self.sets.iter().filter(|set| set.leads).map(weigh));
        leaders.sort_by(|a, b| b.1.total_cmp(&a.1));
        leaders
    }

    /// How to score the sets again.
    pub fn rescoring(&self, cost: Cost) -> Rescoring {
        Rescoring::new(self.sets.iter().map(|set| set.parents.clone()).collect(), cost)
    }

    /// Takes another score, under which every set is worth extending again.
    pub fn rescore(&mut self, node: Node, score: &dyn LocalScore) {
        self.sets.iter_mut().for_each(|set| set.likelihood = score.score(node, &set.parents));
        self.extended.clear();
    }

    /// The sets with their log likelihoods.
    pub fn scored(&self) -> impl Iterator<Item = (&ParentSet, f64)> {
        self.sets.iter().map(|set| (&set.parents, set.likelihood))
    }
}
