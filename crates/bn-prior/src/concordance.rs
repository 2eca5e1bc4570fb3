//! The one trait that a belief implements.

use std::sync::Arc;

use bn_graph::{Dag, Edge, Node, ParentSet};

use crate::PriorError;

/// A guess at one node's share of a concordance, given its parents.
pub type StandIn = Box<dyn Fn(Node, &ParentSet) -> f64 + Send + Sync>;

/// How well a graph accords with a belief: higher is better.
///
/// Only [`Self::value`] is needed. The rest make sampling faster and never change its target.
pub trait Concordance: Send + Sync {
    /// The concordance of `graph`, a finite number.
    fn value(&self, graph: &Dag) -> f64;

    /// What `edge` adds, if the concordance is a plain sum over edges; the answer must then be
    /// `Some` for every edge. Such a belief costs a sampler nothing and allows exact results.
    fn edge_weight(&self, _edge: Edge) -> Option<f64> {
        None
    }

    /// A number that the value never exceeds. With one, most proposals are rejected unevaluated.
    fn ceiling(&self) -> f64 {
        f64::INFINITY
    }

    /// Counters from which the value follows quickly, as they stand for a graph with no edges.
    fn counters(&self, _nodes: usize) -> Vec<i32> {
        Vec::new()
    }

    /// Updates the counters after `edge` was added (`step` is 1) or deleted (`step` is -1).
    fn count(&self, _counters: &mut [i32], _edge: Edge, _step: i32) {}

    /// The same as [`Self::value`], with the help of the counters for `graph`.
    fn value_from(&self, graph: &Dag, _counters: &[i32]) -> f64 {
        self.value(graph)
    }

    /// A per-node function whose sum resembles the concordance among graphs like `typical`.
    /// Block moves propose with it and then correct for the difference.
    fn stand_in(&self, _typical: &[Dag]) -> Option<StandIn> {
        None
    }
}

/// The counters of `concordance` for `graph`.
pub(crate) fn counters_for(concordance: &dyn Concordance, graph: &Dag) -> Vec<i32> {
    let mut counters = concordance.counters(graph.nodes());
    graph.edges().for_each(|edge| concordance.count(&mut counters, edge, 1));
    counters
}

/// A concordance and how strongly it is held.
#[derive(Clone)]
pub struct Belief {
    name: String,
    concordance: Arc<dyn Concordance>,
    pub(crate) log_strength: f64,
}

impl Belief {
    /// A belief that multiplies the prior by `strength ^ concordance`.
    pub fn new(
        name: impl Into<String>,
        concordance: impl Concordance + 'static,
        strength: f64,
    ) -> Result<Self, PriorError> {
        if !(strength >= 1.0 && strength.is_finite()) {
            return Err(PriorError::Strength(strength));
        }
        let concordance = Arc::new(concordance);
        Ok(Self { name: name.into(), concordance, log_strength: strength.ln() })
    }

    /// The name under which it is reported.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it believes.
    pub fn concordance(&self) -> &dyn Concordance {
        &*self.concordance
    }

    /// The natural log of its strength.
    pub fn log_strength(&self) -> f64 {
        self.log_strength
    }

    /// Whether its concordance is a plain sum over edges.
    pub fn is_edgewise(&self) -> bool {
        self.concordance.edge_weight(Edge::new(0, 0)).is_some()
    }
}
