//! Means and standard errors from batches.

use bn_graph::{Edge, Node};
use rayon::prelude::*;

use super::batch::Batch;
use crate::Estimate;

/// A rare state that no chain has met leaves no trace in the batches, so every error allows for one
/// stay of this many observations.
const UNSEEN: f64 = 2.0;

/// Estimates from the same stretch of every chain.
pub(super) struct Estimates {
    /// The number of early batches left out.
    pub skipped: usize,
    pub edges: Vec<(Edge, Summary)>,
    pub queries: Vec<Summary>,
    /// How often each node was observed.
    pub observations: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub estimate: Estimate,
    /// The difference between the highest and the lowest chain.
    pub spread: f64,
}

impl Estimates {
    /// From the batches that give the least error. If dropping early ones more than halves the
    /// variance, the chains had not settled in them.
    pub fn best(chains: &[&[Batch]]) -> Self {
        let mut best = Self::skipping(0, chains);
        let length = chains[0].len();
        for skipped in
            [length / 3, 2 * length / 3].into_iter().filter(|&s| s > 0 && length - s >= 2)
        {
            let later = Self::skipping(skipped, chains);
            if 2.0 * later.total_variance() < best.total_variance() {
                best = later;
            }
        }
        best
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

    fn total_variance(&self) -> f64 {
        self.all().map(|summary| summary.estimate.mcse.powi(2)).sum()
    }

    pub fn worst_mcse(&self) -> f64 {
        let unobserved = if self.observations.contains(&0.0) { 0.5 } else { 0.0 };
        self.all().map(|summary| summary.estimate.mcse).fold(unobserved, f64::max)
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
    let residuals: smallvec::SmallVec<[f64; 64]> =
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

    let chain_means = sums.chunks(length).zip(counts.chunks(length));
    let chain_means =
        chain_means.map(|(sums, counts)| sums.iter().sum::<f64>() / counts.iter().sum::<f64>());
    let (lowest, highest) =
        chain_means.fold((mean, mean), |(low, high), m| (low.min(m), high.max(m)));
    Summary {
        estimate: Estimate { probability: mean.clamp(0.0, 1.0), mcse: mcse.min(0.5) },
        spread: highest - lowest,
    }
}
