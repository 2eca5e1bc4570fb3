//! The one trait that a score implements.

use std::sync::Arc;

use bn_graph::{Dag, Node, ParentSet, Timing};

use crate::parameters::Parameters;

/// A log marginal likelihood that is a sum over nodes, each given its parents.
///
/// Only [`Self::nodes`] and [`Self::score`] are needed. Most of the rest make a score faster.
pub trait LocalScore: Send + Sync {
    /// The number of variables.
    fn nodes(&self) -> usize;

    /// The natural log of the marginal likelihood of `node` given `parents`: the same value at
    /// every call, and never NaN. Negative infinity rules the set out.
    fn score(&self, node: Node, parents: &ParentSet) -> f64;

    /// Whether parents are measured one time point before their children.
    fn timing(&self) -> Timing {
        Timing::Static
    }

    /// Sets `scores[x]` to the score of `parents` and `x`, for every `x` that could be added.
    /// The other entries may hold anything. `scores` has at most one entry per node.
    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        score_one_by_one(self, node, parents, scores);
    }

    /// The function `g`, if the score of `node` is `g(parents and node) - g(parents)`. All nodes
    /// that answer must give the same function, so that one cached value serves them all.
    fn shared_set_score(&self, _node: Node) -> Option<&dyn SetScore> {
        None
    }

    /// Every set that is not ruled out, for a score that is a finite list.
    fn listed_sets(&self, _node: Node) -> Option<Vec<ParentSet>> {
        None
    }

    /// The posterior of the parameters, which effects and predictions need. The scores of this crate
    /// keep no rows, and give theirs through [`ScoreSettings::fitting`](crate::ScoreSettings::fitting).
    fn parameters(&self) -> Option<Arc<dyn Parameters>> {
        None
    }

    /// Roughly what a call costs.
    fn cost(&self) -> Cost {
        Cost::one_by_one(1000.0, self.nodes())
    }

    /// The log marginal likelihood of a whole graph.
    fn score_graph(&self, graph: &Dag) -> f64 {
        (0..graph.nodes()).map(|node| self.score(node, graph.parents(node))).sum()
    }
}

/// The log marginal likelihood of a set of variables taken jointly.
pub trait SetScore {
    /// The score of `set`.
    fn set_score(&self, set: &ParentSet) -> f64;
}

pub(crate) fn score_one_by_one<S: LocalScore + ?Sized>(
    score: &S,
    node: Node,
    parents: &ParentSet,
    scores: &mut [f64],
) {
    let own = (score.timing() == Timing::Static).then_some(node);
    for (extra, slot) in scores.iter_mut().enumerate() {
        if Some(extra) != own && !parents.contains(&extra) {
            *slot = score.score(node, &parents.with(extra));
        }
    }
}

/// Estimated nanoseconds per call. Samplers budget by these and never by the clock, so that a
/// seed fixes the result. A poor estimate costs speed and nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Of [`LocalScore::score`].
    pub single: f64,
    /// Of [`LocalScore::score_extensions`].
    pub extensions: f64,
}

impl Cost {
    /// The cost of a score that extends a set one candidate at a time.
    pub fn one_by_one(single: f64, nodes: usize) -> Self {
        Self { single, extensions: single * nodes as f64 }
    }
}

/// The score of an empty table, under which the posterior is the prior.
#[derive(Clone, Copy, Debug)]
pub struct NoData {
    /// The number of variables.
    pub nodes: usize,
    /// Whether the network is static or dynamic.
    pub timing: Timing,
}

impl LocalScore for NoData {
    fn nodes(&self) -> usize {
        self.nodes
    }

    fn score(&self, _: Node, _: &ParentSet) -> f64 {
        0.0
    }

    fn timing(&self) -> Timing {
        self.timing
    }

    fn score_extensions(&self, _: Node, _: &ParentSet, scores: &mut [f64]) {
        scores.fill(0.0);
    }

    fn cost(&self) -> Cost {
        Cost::one_by_one(5.0, self.nodes)
    }
}
