//! Means and standard errors from batches.

use std::collections::BTreeSet;

use bn_graph::{Dag, Edge, Feature, Node};
use rayon::prelude::*;

use super::batch::Batch;
use crate::Estimate;
use crate::posterior::tolerated_spread;

/// A rare state that no chain has met leaves no trace in the batches, so every error allows for one
/// stay of this many observations.
const UNSEEN: f64 = 2.0;
/// A chain is still climbing if its mean log weight is this many standard deviations too low.
const CLIMBING: f64 = 3.0;

/// Estimates from the same stretch of every chain.
#[derive(Clone)]
pub(crate) struct Estimates {
    /// The number of early batches left out.
    pub skipped: usize,
    pub edges: Vec<(Edge, Summary)>,
    pub queries: Vec<Summary>,
    /// How often each node was observed.
    pub observations: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub estimate: Estimate,
    /// The difference between the highest and the lowest chain.
    pub spread: f64,
}

impl Summary {
    pub fn is_in_doubt(&self, precision: f64) -> bool {
        self.estimate.mcse > precision || self.spread > tolerated_spread(precision)
    }
}

impl Estimates {
    /// From all the batches.
    pub fn of(chains: &[&[Batch]]) -> Self {
        Self::skipping(0, chains)
    }

    /// From the batches after the last in which some chain was still climbing: far lighter than
    /// the chains are in their latest third. A visit to a second mode of like weight stays in.
    pub fn after_climbing(chains: &[&[Batch]]) -> Self {
        let most = 2 * chains[0].len() / 3;
        let latest = chains.iter().flat_map(|chain| &chain[most..]);
        let (mean, deviation) = Batch::log_weights(latest);
        let is_climbing = |&index: &usize| {
            let mut batches = chains.iter().map(|chain| &chain[index]);
            batches.any(|batch| Batch::log_weights([batch]).0 < mean - CLIMBING * deviation)
        };
        Self::skipping((0..most).rfind(is_climbing).map_or(0, |index| index + 1), chains)
    }

    /// From one graph of each chain, with the largest error there is.
    pub fn guessed(graphs: &[&Dag], queries: &[Feature]) -> Self {
        let guess = |holds: &dyn Fn(&Dag) -> bool| {
            let probability =
                graphs.iter().filter(|g| holds(g)).count() as f64 / graphs.len() as f64;
            Summary { estimate: Estimate { probability, mcse: 0.5 }, spread: 1.0 }
        };
        let edges = BTreeSet::from_iter(graphs.iter().flat_map(|graph| graph.edges()));
        Self {
            skipped: 0,
            edges: edges.into_iter().map(|edge| (edge, guess(&|graph| graph.has(edge)))).collect(),
            queries: queries.iter().map(|query| guess(&|graph| query.holds(graph))).collect(),
            observations: vec![0.0; graphs[0].nodes()],
        }
    }

    fn skipping(skipped: usize, chains: &[&[Batch]]) -> Self {
        let batches = Vec::from_iter(chains.iter().flat_map(|chain| &chain[skipped..]));
        let nodes = batches[0].nodes.len();
        let edges_into = |to| edges_into(to, &batches, chains.len());
        let asked = Vec::from_iter(batches.iter().map(|batch| batch.asked));
        let query = |index: usize| {
            let hits = Vec::from_iter(batches.iter().map(|batch| batch.hits[index]));
            summarise(&hits, &asked, chains.len())
        };
        Self {
            skipped,
            edges: (0..nodes).into_par_iter().with_min_len(64).flat_map_iter(edges_into).collect(),
            queries: (0..batches[0].hits.len()).map(query).collect(),
            observations: (0..nodes)
                .map(|node| batches.iter().map(|b| b.nodes[node].count).sum())
                .collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Summary> {
        self.edges.iter().map(|(_, summary)| summary).chain(&self.queries)
    }

    pub fn worst_mcse(&self) -> f64 {
        self.all().map(|summary| summary.estimate.mcse).fold(self.unseen_mcse(), f64::max)
    }

    /// The error of an edge that no chain has met.
    pub fn unseen_mcse(&self) -> f64 {
        (UNSEEN / self.observations.iter().copied().fold(f64::INFINITY, f64::min)).min(0.5)
    }

    pub fn chains_agree(&self, precision: f64) -> bool {
        self.disagreement() <= tolerated_spread(precision)
    }

    pub fn disagreement(&self) -> f64 {
        self.all().map(|summary| summary.spread).fold(0.0, f64::max)
    }
}

fn edges_into(to: Node, batches: &[&Batch], chains: usize) -> Vec<(Edge, Summary)> {
    let counts = Vec::from_iter(batches.iter().map(|batch| batch.nodes[to].count));
    let mut slots = vec![u16::MAX; batches[0].nodes.len()];
    let (mut parents, mut sums) = (Vec::new(), Vec::new());
    for (index, batch) in batches.iter().enumerate() {
        for &(parent, sum) in &batch.nodes[to].parents {
            let slot = &mut slots[usize::from(parent)];
            if *slot == u16::MAX {
                *slot = parents.len() as u16;
                parents.push(Edge::new(parent.into(), to));
                sums.resize(parents.len() * batches.len(), 0.0);
            }
            sums[usize::from(*slot) * batches.len() + index] = f64::from(sum);
        }
    }
    parents
        .into_iter()
        .zip(sums.chunks(batches.len()).map(|sums| summarise(sums, &counts, chains)))
        .collect()
}

/// The ratio of sums to counts, which are listed chain by chain. Residuals are taken about the
/// mean of all chains, so a chain that stays apart shows as autocorrelation at every lag and the
/// error becomes that between chains. Lags are summed while they are positive.
fn summarise(sums: &[f64], counts: &[f64], chains: usize) -> Summary {
    let (length, total) = (sums.len() / chains, counts.iter().sum::<f64>().max(1.0));
    let mean = sums.iter().sum::<f64>() / total;
    let residuals: smallvec::SmallVec<f64, 64> =
        sums.iter().zip(counts).map(|(s, n)| s - n * mean).collect();
    let covariance = |lag: usize| {
        let products =
            |chain: &[f64]| chain.iter().zip(&chain[lag..]).map(|(a, b)| a * b).sum::<f64>();
        residuals.chunks(length).map(products).sum::<f64>()
    };
    let squares = covariance(0);
    let lagged: f64 = (1..length).map(covariance).take_while(|&value| value > 0.0).sum();
    let independent = sums.len() as f64 * squares / (squares + 2.0 * lagged).max(f64::MIN_POSITIVE);
    let correction = independent.max(2.0) / (independent.max(2.0) - 1.0);
    let mcse = ((squares + 2.0 * lagged) * correction + UNSEEN.powi(2)).sqrt() / total;

    let chains = sums.chunks(length).zip(counts.chunks(length));
    let chain_means =
        chains.map(|(sums, counts)| sums.iter().sum::<f64>() / counts.iter().sum::<f64>());
    let (lowest, highest) =
        chain_means.fold((mean, mean), |(low, high), m| (low.min(m), high.max(m)));
    Summary {
        estimate: Estimate { probability: mean.clamp(0.0, 1.0), mcse: mcse.min(0.5) },
        spread: highest - lowest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draw;

    /// Four chains of nine batches. A query holds only in the first three batches of one chain,
    /// whose log weights are then lower by `depth` standard deviations.
    fn estimate(depth: f64, method: fn(&[&[Batch]]) -> Estimates) -> Estimate {
        let batch = |chain, index| {
            let is_away = f64::from(chain == 0 && index < 3);
            let draw = |noise: f64| Draw {
                graph: Dag::new(1).into(),
                log_weight: noise - depth * is_away,
            };
            Batch {
                nodes: Vec::new(),
                hits: vec![1e3 * is_away],
                asked: 1e3,
                draws: [-1.0, 1.0].map(draw).into(),
            }
        };
        let chains =
            [0, 1, 2, 3].map(|chain| Vec::from_iter((0..9).map(|index| batch(chain, index))));
        method(&chains.each_ref().map(Vec::as_slice)).queries[0].estimate
    }

    #[test]
    fn an_early_visit_to_a_second_mode_counts_and_a_climb_does_not() {
        let visit = estimate(1.0, Estimates::after_climbing);
        assert!((visit.probability - 1.0 / 12.0).abs() < 1e-12 && visit.mcse > 0.05);
        assert_eq!(estimate(10.0, Estimates::after_climbing).probability, 0.0);
        assert_eq!(estimate(10.0, Estimates::of), visit);
    }
}
