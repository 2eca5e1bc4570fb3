//! Tuning the temperatures of the default sampler.
//!
//! Only the likelihood is tempered: hot graphs then stay as sparse as the prior makes them.

use bn_graph::Edge;
use hashbrown::HashMap;

use super::worker::Worker;

/// The first ladder, as powers of the likelihood.
pub(super) const FIRST: [f64; 6] = [1.0, 0.85, 0.72, 0.6, 0.5, 0.4];
/// The gap to aim for between two rungs.
const GAP: f64 = 0.8;
const MAX_RUNGS: usize = 48;
const LEAST_POWER: f64 = 1e-6;
/// How much a ladder is stretched at the hot end when it proves too short.
const STRETCH: f64 = 0.55;

/// The next ladder: every pair is to reject swaps equally often, about half the time, which makes
/// round trips fastest for the work (Syed et al. 2022).
pub(super) fn retune(powers: &[f64], workers: &[Worker], disagreement: f64) -> Vec<f64> {
    let rejection = |pair: usize| -> f64 {
        let (tries, rejected) = workers
            .iter()
            .map(|w| w.replicas.rejections[pair])
            .fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        (rejected + 0.5) / (tries + 1.0)
    };
    // Rejection saturates at 1 as rungs part, so it understates a wide gap.
    let gap = |pair| (-(1.0 - rejection(pair).min(0.97)).ln()).powf(0.8);
    let mut gaps = Vec::from_iter((0..powers.len() - 1).map(gap));
    let mut logs = Vec::from_iter(powers.iter().map(|power| power.ln()));
    // If each round trip brought a fresh graph, chains would differ by about one over the root of
    // their number.
    let trips = workers.iter().map(|w| w.replicas.round_trips - w.earlier_round_trips).sum::<u64>();
    let stale = disagreement > (2.5 / (trips as f64 / workers.len() as f64).sqrt()).max(0.1);
    if (stale || disagree(workers, powers.len() - 1)) && powers[powers.len() - 1] > LEAST_POWER {
        let last = gaps.len() - 1;
        gaps.push(gaps[last] * STRETCH.ln() / (logs[last + 1] - logs[last]));
        logs.push(logs[last + 1] + STRETCH.ln());
    }
    let total: f64 = gaps.iter().sum();
    let pairs = ((total / GAP).ceil() as usize).clamp(1, MAX_RUNGS - 1);
    let power_at = |rung: usize| {
        let mut left = total * rung as f64 / pairs as f64;
        for (pair, gap) in gaps.iter().enumerate() {
            if left <= *gap {
                return (logs[pair] + (logs[pair + 1] - logs[pair]) * left / gap).exp();
            }
            left -= gap;
        }
        logs[gaps.len()].exp()
    };
    (0..=pairs).map(power_at).collect()
}

/// Whether on `rung` some edge was in nearly all of one chain's graphs and nearly none of another's.
fn disagree(workers: &[Worker], rung: usize) -> bool {
    let mut shares = HashMap::<Edge, Vec<f64>>::new();
    for (chain, worker) in workers.iter().enumerate() {
        let graphs = &worker.surveys[rung].graphs;
        for edge in graphs.iter().flat_map(|graph| graph.edges()) {
            shares.entry(edge).or_insert_with(|| vec![0.0; workers.len()])[chain] +=
                1.0 / graphs.len() as f64;
        }
    }
    let spread = |shares: &Vec<f64>| {
        shares.iter().copied().fold(0.0, f64::max) - shares.iter().copied().fold(1.0, f64::min)
    };
    shares.values().any(|shares| spread(shares) > 0.8)
}
