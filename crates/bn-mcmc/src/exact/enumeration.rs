//! The exact posterior of any prior, by listing every graph.

use bn_graph::{Dag, Edge, Timing, count_dags, for_each_dag};
use bn_prior::Prior;
use rand::RngExt;

use super::{ScoredSets, log_sum};
use crate::bits::members;
use crate::{EdgeProbabilities, Estimate, Generator};

pub(super) struct Enumeration {
    nodes: usize,
    timing: Timing,
    /// For each graph that the prior allows.
    log_weights: Vec<f64>,
    /// Each graph's edges, one bit for each ordered pair.
    graphs: Vec<u64>,
    /// Running totals of the graphs' probabilities.
    cumulative: Vec<f64>,
    log_total: f64,
}

impl Enumeration {
    /// The most nodes.
    pub fn limit(timing: Timing) -> usize {
        if timing == Timing::Static { 6 } else { 4 }
    }

    /// Estimated nanoseconds, unless there are too many graphs.
    pub fn work(prior: &Prior) -> Option<f64> {
        let nodes = Some(prior.nodes()).filter(|&nodes| nodes <= Self::limit(prior.timing()))?;
        let graphs = if prior.timing() == Timing::Static {
            count_dags(nodes)?
        } else {
            1 << (nodes * nodes)
        };
        Some(400.0 * graphs as f64)
    }

    pub fn new(sets: &ScoredSets, prior: &Prior) -> Self {
        let (nodes, timing) = (prior.nodes(), prior.timing());
        let bits = |set: &[usize]| set.iter().fold(0, |bits, member| bits | 1 << member);
        let mut local = vec![vec![f64::NEG_INFINITY; 1 << nodes]; nodes];
        for (node, weights) in local.iter_mut().enumerate() {
            sets.for_each_weighed(node, prior, |set, weight| weights[bits(set)] = weight);
        }
        let (mut log_weights, mut graphs) = (Vec::new(), Vec::new());
        for_each_dag(nodes, timing, |graph| {
            let parents = || (0..nodes).map(|node| (node, bits(graph.parents(node))));
            let weight: f64 = parents().map(|(node, set)| local[node][set]).sum();
            if weight.is_finite() {
                log_weights.push(weight + prior.log_global(graph, &prior.tally(graph)));
                graphs.push(parents().map(|(node, set)| (set as u64) << (node * nodes)).sum());
            }
        });
        let log_total = log_sum(&log_weights);
        let running = log_weights.iter().scan(0.0, |total, weight| {
            *total += (weight - log_total).exp();
            Some(*total)
        });
        Self { nodes, timing, cumulative: running.collect(), log_weights, graphs, log_total }
    }

    pub fn log_total(&self) -> f64 {
        self.log_total
    }

    fn edges_in(&self, bits: u64) -> impl Iterator<Item = Edge> {
        let nodes = self.nodes;
        members(bits).map(move |bit| Edge::new(bit % nodes, bit / nodes))
    }

    /// Calls `visit` with each graph and its log probability. Successive graphs differ little, so
    /// one graph is edited throughout.
    fn for_each(&self, mut visit: impl FnMut(&Dag, f64)) {
        let (mut graph, mut held) = (Dag::empty(self.nodes, self.timing), 0);
        for (&bits, log_weight) in self.graphs.iter().zip(&self.log_weights) {
            let deleted = self.edges_in(held & !bits).try_for_each(|edge| graph.delete(edge));
            let added = self.edges_in(bits & !held).try_for_each(|edge| graph.add(edge));
            deleted.and(added).expect("the listed graphs are acyclic");
            held = bits;
            visit(&graph, log_weight - self.log_total);
        }
    }

    pub fn best(&self) -> Option<(Dag, f64)> {
        let mut best = None::<(Dag, f64)>;
        self.for_each(|graph, log_probability| {
            if best.as_ref().is_none_or(|&(_, most)| log_probability > most) {
                best = Some((graph.clone(), log_probability));
            }
        });
        best.map(|(graph, log_probability)| (graph, log_probability + self.log_total()))
    }

    pub fn edges(&self) -> EdgeProbabilities {
        let mut sums = vec![0.0; self.nodes * self.nodes];
        for (&bits, log_weight) in self.graphs.iter().zip(&self.log_weights) {
            let probability = (log_weight - self.log_total).exp();
            members(bits).for_each(|bit| sums[bit] += probability);
        }
        let pairs = self.edges_in((1 << sums.len()) - 1);
        EdgeProbabilities::new(
            self.nodes,
            pairs.zip(sums.into_iter().map(Estimate::exact)).collect(),
        )
    }

    pub fn log_probability(&self, holds: impl Fn(&Dag) -> bool) -> f64 {
        let mut logs = Vec::new();
        self.for_each(|graph, log_probability| {
            logs.extend(holds(graph).then_some(log_probability))
        });
        log_sum(&logs).min(0.0)
    }

    pub fn expectation(&self, function: impl Fn(&Dag) -> f64) -> f64 {
        let mut mean = 0.0;
        self.for_each(|graph, log_probability| mean += log_probability.exp() * function(graph));
        mean
    }

    pub fn draws(&self, count: usize, rng: &mut Generator) -> Vec<(Dag, f64)> {
        let draw = |_| {
            let point = rng.random::<f64>() * self.cumulative[self.cumulative.len() - 1];
            let index = self.cumulative.partition_point(|&total| total < point);
            let graph = Dag::from_edges(self.nodes, self.timing, self.edges_in(self.graphs[index]));
            (graph.expect("the listed graphs are acyclic"), self.log_weights[index])
        };
        (0..count).map(draw).collect()
    }
}
