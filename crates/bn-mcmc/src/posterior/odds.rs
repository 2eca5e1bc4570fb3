//! Posterior odds of one feature over another.

use serde::{Deserialize, Serialize};

use super::mixing::mean_and_error;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Odds with a 95% interval for their Monte Carlo error. No field is ever NaN or infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    /// The odds, unless one of the two was never drawn or the second is impossible.
    pub estimate: Option<f64>,
    /// The odds are at least this.
    pub lower: f64,
    /// The odds are at most this, if anything bounds them.
    pub upper: Option<f64>,
}

impl Odds {
    /// From exact log probabilities. Odds too large for a float become a lower bound.
    pub fn exact(log_first: f64, log_second: f64) -> Self {
        let odds = (log_first - log_second).exp();
        let estimate = odds.is_finite().then_some(odds);
        Self { estimate, lower: if odds.is_nan() { 0.0 } else { odds.min(1e300) }, upper: estimate }
    }

    /// Wilson's interval for the first feature's share of all hits, on the effective number of
    /// hits. The traces are 1 where a feature holds and 0 elsewhere.
    pub(super) fn from_traces(first: &[Vec<f64>], second: &[Vec<f64>]) -> Self {
        let [(hits, slowness), (other_hits, other_slowness)] = [first, second].map(|trace| {
            let count = trace.iter().map(Vec::len).sum::<usize>() as f64;
            let (mean, error) = mean_and_error(trace);
            // A constant trace gives NaN here, which `max` passes over.
            (
                trace.iter().flatten().sum::<f64>(),
                (error * error * count / (mean * (1.0 - mean))).max(1.0),
            )
        });
        if hits + other_hits == 0.0 {
            return Self { estimate: None, lower: 0.0, upper: None };
        }
        let effective = (hits + other_hits) / slowness.max(other_slowness);
        let least_odds = |hits: f64, misses: f64| {
            let (share, spread) = (hits / (hits + misses), Z * Z / effective);
            let half_width = (spread * (share * (1.0 - share) + spread / 4.0)).sqrt();
            let least = (share + spread / 2.0 - half_width) / (1.0 + spread);
            if hits > 0.0 { least / (1.0 - least) } else { 0.0 }
        };
        Self {
            estimate: (hits > 0.0 && other_hits > 0.0).then(|| hits / other_hits),
            lower: least_odds(hits, other_hits),
            upper: (other_hits > 0.0).then(|| least_odds(other_hits, hits).recip()),
        }
    }
}
