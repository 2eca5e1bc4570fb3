//! Tuning the temperatures of the default sampler.
//!
//! Only the likelihood is tempered: hot graphs then stay as sparse as the prior makes them.

use super::worker::Worker;

/// The first ladder, as powers of the likelihood.
pub(super) const FIRST: [f64; 6] = [1.0, 0.85, 0.72, 0.6, 0.5, 0.4];
/// The gap to aim for between two rungs.
const GAP: f64 = 0.8;
const MAX_RUNGS: usize = 48;
/// Rejection saturates at 1 as rungs part, so it understates a wide gap. A gap is taken as this
/// power of minus the log of the acceptance, with rejection capped.
const GAP_POWER: f64 = 0.8;
const MOST_REJECTION: f64 = 0.97;

/// The next ladder: every pair is to reject swaps equally often, about half the time, which makes
/// round trips fastest for the work (Syed et al. 2022).
pub(super) fn retune(powers: &[f64], workers: &[Worker]) -> Vec<f64> {
    let rejection = |pair: usize| -> f64 {
        let (tries, rejected) = workers
            .iter()
            .map(|w| w.replicas.rejections[pair])
            .fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        (rejected + 0.5) / (tries + 1.0)
    };
    let gap = |pair| (-(1.0 - rejection(pair).min(MOST_REJECTION)).ln()).powf(GAP_POWER);
    let gaps = Vec::from_iter((0..powers.len() - 1).map(gap));
    let logs = Vec::from_iter(powers.iter().map(|power| power.ln()));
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
