//! Beliefs about single edges and classes of edges (equations 13 to 15).

use bn_graph::{Dag, Edge};

use crate::Concordance;

/// The sum of a weight over the edges of the graph.
#[derive(Clone, Debug)]
pub struct EdgeWeights {
    nodes: usize,
    weights: Vec<f64>,
}

impl EdgeWeights {
    /// Gives every edge the same weight.
    pub fn uniform(nodes: usize, weight: f64) -> Self {
        Self { nodes, weights: vec![weight; nodes * nodes] }
    }

    /// Adds `weight` to that of each of `edges`.
    pub fn plus(mut self, edges: &[Edge], weight: f64) -> Self {
        edges.iter().for_each(|edge| self.weights[edge.to * self.nodes + edge.from] += weight);
        self
    }
}

impl Concordance for EdgeWeights {
    fn value(&self, graph: &Dag) -> f64 {
        graph.edges().filter_map(|edge| self.edge_weight(edge)).sum()
    }

    fn edge_weight(&self, edge: Edge) -> Option<f64> {
        Some(self.weights.get(edge.to * self.nodes + edge.from).copied().unwrap_or(0.0))
    }
}
