//! The product of a base prior, hard constraints and beliefs.

use bn_graph::{Dag, Edge, EditError, Node, NodeSet, ParentSet, Timing};

use crate::concordance::counters_for;
use crate::{Base, Belief};

/// An unnormalised prior on graphs, in two parts: a *local* weight for each node's parent set,
/// and a *global* weight from the beliefs about the whole graph.
#[derive(Clone)]
pub struct Prior {
    /// By number of parents, up to the most allowed.
    size_weights: Vec<f64>,
    required: Dag,
    /// By child.
    forbidden: Vec<NodeSet>,
    beliefs: Vec<Belief>,
    /// By child and then parent: all edgewise beliefs, or -∞ if forbidden. An empty row is zeros.
    edge_weights: Vec<Vec<f64>>,
    /// The beliefs about the whole graph that have any strength.
    global: Vec<Belief>,
    log_global_ceiling: f64,
}

/// The counters with which a [`Prior`] follows one changing graph.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally(Vec<Vec<i32>>);

impl Prior {
    /// A base prior alone. The sparse one expects as many edges as nodes.
    pub fn new(nodes: usize, timing: Timing, base: Base) -> Self {
        Self::with_size_weights(nodes, timing, base.log_weights(nodes, timing, nodes as f64))
    }

    pub(crate) fn with_size_weights(nodes: usize, timing: Timing, size_weights: Vec<f64>) -> Self {
        Self {
            size_weights,
            required: Dag::empty(nodes, timing),
            forbidden: vec![NodeSet::new(nodes); nodes],
            beliefs: Vec::new(),
            edge_weights: vec![Vec::new(); nodes],
            global: Vec::new(),
            log_global_ceiling: 0.0,
        }
    }

    /// Rules out graphs in which a node has more than `limit` parents.
    pub fn with_max_parents(mut self, limit: usize) -> Self {
        self.size_weights.truncate(limit.saturating_add(1));
        self
    }

    /// Rules out graphs that lack any of `edges`. Fails if they close a cycle.
    pub fn with_required(mut self, edges: &[Edge]) -> Result<Self, EditError> {
        for &edge in edges {
            match self.required.add(edge) {
                Ok(()) | Err(EditError::Present(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self)
    }

    /// Rules out graphs that have any of `edges`.
    pub fn with_forbidden(mut self, edges: &[Edge]) -> Self {
        edges.iter().for_each(|edge| self.forbidden[edge.to].insert(edge.from));
        self.combined()
    }

    /// Multiplies in one more belief.
    pub fn with_belief(self, belief: Belief) -> Self {
        self.with_beliefs([belief])
    }

    /// Multiplies in many beliefs, for the cost of one.
    pub fn with_beliefs(mut self, beliefs: impl IntoIterator<Item = Belief>) -> Self {
        self.beliefs.extend(beliefs);
        self.combined()
    }

    /// Gives belief number `belief` another strength. A log strength of 0 switches it off.
    pub fn with_log_strength(mut self, belief: usize, log_strength: f64) -> Self {
        self.beliefs[belief].log_strength = log_strength;
        self.combined()
    }

    /// [`Self::with_log_strength`] for every belief at once.
    pub fn with_log_strengths(mut self, log_strengths: &[f64]) -> Self {
        for (belief, &log_strength) in self.beliefs.iter_mut().zip(log_strengths) {
            belief.log_strength = log_strength;
        }
        self.combined()
    }

    fn combined(mut self) -> Self {
        let active = self.beliefs.iter().filter(|belief| belief.log_strength != 0.0).cloned();
        let (edgewise, global): (Vec<_>, Vec<_>) = active.partition(Belief::is_edgewise);
        let weight = |edge: Edge| {
            if self.forbidden[edge.to].contains(edge.from) {
                return f64::NEG_INFINITY;
            }
            let term = |b: &Belief| Some(b.log_strength * b.concordance().edge_weight(edge)?);
            edgewise.iter().filter_map(term).sum()
        };
        let row = |to: Node| {
            let plain = edgewise.is_empty() && self.forbidden[to].is_empty();
            (0..if plain { 0 } else { self.nodes() })
                .map(|from| weight(Edge { from, to }))
                .collect()
        };
        self.edge_weights = (0..self.nodes()).map(row).collect();
        let ceiling = |b: &Belief| match b.log_strength > 0.0 {
            true => b.log_strength * b.concordance().ceiling(),
            false => f64::INFINITY,
        };
        self.log_global_ceiling = global.iter().map(ceiling).sum();
        self.global = global;
        self
    }

    /// The number of nodes.
    #[inline]
    pub fn nodes(&self) -> usize {
        self.required.nodes()
    }

    /// Whether the graphs are static or dynamic.
    #[inline]
    pub fn timing(&self) -> Timing {
        self.required.timing()
    }

    /// The most parents that a node may have.
    #[inline]
    pub fn max_parents(&self) -> usize {
        self.size_weights.len() - 1
    }

    /// The graph of required edges: the smallest that the prior allows.
    #[inline]
    pub fn required(&self) -> &Dag {
        &self.required
    }

    /// Whether `edge` is possible and is not forbidden.
    #[inline]
    pub fn allows(&self, edge: Edge) -> bool {
        self.timing().admits(edge) && !self.forbidden[edge.to].contains(edge.from)
    }

    /// The beliefs, in the order given.
    pub fn beliefs(&self) -> &[Belief] {
        &self.beliefs
    }

    /// The beliefs that make up the global weight.
    pub fn global_beliefs(&self) -> &[Belief] {
        &self.global
    }

    /// Whether the global weight is constant, so that the prior is a product over nodes.
    #[inline]
    pub fn is_modular(&self) -> bool {
        self.global.is_empty()
    }

    /// The log weight of `graph`, or -∞ if it is ruled out.
    pub fn log_weight(&self, graph: &Dag) -> f64 {
        let local: f64 = (0..self.nodes()).map(|v| self.log_local(v, graph.parents(v))).sum();
        local + self.log_global(graph, &self.tally(graph))
    }

    /// The log local weight of `node` with `parents`, or -∞ if they are ruled out.
    #[inline]
    pub fn log_local(&self, node: Node, parents: &ParentSet) -> f64 {
        if !self.required.parents(node).iter().all(|parent| parents.contains(parent)) {
            return f64::NEG_INFINITY;
        }
        let edges: f64 = parents.iter().map(|&from| self.edge_weight(Edge::new(from, node))).sum();
        self.size_weight(parents.len()) + edges
    }

    /// What `edge` adds to the log local weight of a child with `parents` other parents.
    #[inline]
    pub fn log_gain(&self, edge: Edge, parents: usize) -> f64 {
        self.size_weight(parents + 1) - self.size_weight(parents) + self.edge_weight(edge)
    }

    #[inline]
    fn size_weight(&self, parents: usize) -> f64 {
        self.size_weights.get(parents).copied().unwrap_or(f64::NEG_INFINITY)
    }

    #[inline]
    fn edge_weight(&self, edge: Edge) -> f64 {
        self.edge_weights[edge.to].get(edge.from).copied().unwrap_or(0.0)
    }

    /// Counters for `graph`, to be kept current with [`Self::count`].
    pub fn tally(&self, graph: &Dag) -> Tally {
        Tally(self.global.iter().map(|belief| counters_for(belief.concordance(), graph)).collect())
    }

    /// Updates `tally` after `edge` was added (`step` is 1) or deleted (`step` is -1).
    #[inline]
    pub fn count(&self, tally: &mut Tally, edge: Edge, step: i32) {
        for (belief, counters) in self.global.iter().zip(&mut tally.0) {
            belief.concordance().count(counters, edge, step);
        }
    }

    /// A number that no graph's log global weight exceeds.
    #[inline]
    pub fn log_global_ceiling(&self) -> f64 {
        self.log_global_ceiling
    }

    /// The log global weight of `graph`, whose counters are `tally`.
    #[inline]
    pub fn log_global(&self, graph: &Dag, tally: &Tally) -> f64 {
        let term = |(belief, counters): (&Belief, &Vec<i32>)| {
            belief.log_strength * belief.concordance().value_from(graph, counters)
        };
        self.global.iter().zip(&tally.0).map(term).sum()
    }
}
