//! How a distribution's total weight changes with the strength of one belief.
//!
//! Neighbouring strengths are joined by bridge sampling (Bennett 1976; Meng and Wong 1996), and a
//! rung is added wherever two are too far apart for that.

use std::sync::Arc;

use super::family::{Family, Member};
use super::{Measured, in_time, with_entry};
use crate::Error;
use crate::posterior::mean_and_error;

/// The largest symmetrised Kullback-Leibler divergence across a bridge. For normal concordances it
/// puts the means two standard deviations apart.
const WIDEST_GAP: f64 = 4.0;
const MOST_RUNGS: usize = 200;

struct Rung {
    log_strength: f64,
    member: Arc<Member>,
}

/// The log of the total weight at each of the rising log strengths `stops`, less that at the first.
pub(super) fn log_ratios(
    family: &mut Family<'_>,
    held: &[f64],
    belief: usize,
    stops: &[f64],
) -> Result<Vec<Measured>, Error> {
    let rung = |family: &mut Family<'_>, log_strength| {
        let member = family.at(&with_entry(held, belief, log_strength))?;
        Ok::<_, Error>(Rung { log_strength, member })
    };
    let mut rungs = stops.iter().map(|&stop| rung(family, stop)).collect::<Result<Vec<_>, _>>()?;
    if let Some(totals) = rungs.iter().map(|r| r.member.log_total).collect::<Option<Vec<_>>>() {
        return Ok(totals.iter().map(|t| Measured { value: t - totals[0], mcse: 0.0 }).collect());
    }
    while let Some((index, widest)) = rungs
        .windows(2)
        .map(|pair| gap(pair, belief))
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        && widest > WIDEST_GAP
    {
        family.is_settled &= rungs.len() < MOST_RUNGS;
        let middle = rungs[index].log_strength.midpoint(rungs[index + 1].log_strength);
        match in_time(rung(family, middle))? {
            Some(middle) if rungs.len() < MOST_RUNGS => rungs.insert(index + 1, middle),
            _ => break,
        }
    }
    let climbed = climb(&rungs, belief);
    let at = |stop: &f64| climbed[rungs.partition_point(|rung| rung.log_strength < *stop)];
    Ok(stops.iter().map(at).collect())
}

/// The log total is convex in the log strength, with the mean concordance as its slope. So the
/// slopes at the two ends bound its rise.
fn bounds(pair: &[Rung], belief: usize) -> [f64; 2] {
    let step = pair[1].log_strength - pair[0].log_strength;
    [0, 1].map(|end| step * pair[end].member.concordances[belief].value)
}

fn gap(pair: &[Rung], belief: usize) -> f64 {
    let [lowest, highest] = bounds(pair, belief);
    highest - lowest
}

/// The rise up to each rung. A rung's draws enter the bridges on both sides of it, so their two
/// effects are added before the error is taken.
fn climb(rungs: &[Rung], belief: usize) -> Vec<Measured> {
    let (mut value, mut variance, mut below) = (0.0, 0.0, None::<Bridge>);
    let mut climbed = Vec::new();
    for (index, rung) in rungs.iter().enumerate() {
        let error = |above: Option<Bridge>| {
            let effect = |&concordance: &f64| {
                below.map_or(0.0, |bridge| bridge.effect(concordance))
                    + above.map_or(0.0, |bridge| bridge.effect(concordance))
            };
            let chains = rung.member.traces[belief].iter();
            mean_and_error(&Vec::from_iter(chains.map(|c| Vec::from_iter(c.iter().map(effect))))).1
        };
        climbed.push(Measured { value, mcse: f64::sqrt(variance + error(None).powi(2)) });
        let Some(pair) = rungs.get(index..index + 2) else { break };
        let ([lowest, highest], gap) = (bounds(pair, belief), gap(pair, belief));
        let above = (gap <= WIDEST_GAP).then(|| Bridge::new(pair, belief));
        value += above.map_or(lowest.midpoint(highest), |bridge| bridge.log_ratio);
        // With no time to close a gap, the rise could be anywhere between its bounds.
        variance += error(above).powi(2) + above.map_or(gap * gap / 12.0, |_| 0.0);
        below = above;
    }
    climbed
}

#[derive(Clone, Copy)]
struct Bridge {
    step: f64,
    log_ratio: f64,
    /// How fast the balance of the two samples changes with the log ratio.
    overlap: f64,
}

impl Bridge {
    /// Finds the log ratio at which a draw from either end is, on average, as likely to be assigned
    /// to the upper one as to the lower.
    fn new(pair: &[Rung], belief: usize) -> Self {
        let [lowest, highest] = bounds(pair, belief);
        let step = pair[1].log_strength - pair[0].log_strength;
        let mut bridge = Self { step, log_ratio: lowest.midpoint(highest), overlap: 0.5 };
        for _ in 0..30 {
            let (mut excess, mut overlap) = (-1.0, 0.0);
            for rung in pair {
                let draws = || rung.member.traces[belief].iter().flatten();
                let weight = (draws().count() as f64).recip();
                for upper in draws().map(|&concordance| bridge.upper(concordance)) {
                    excess += weight * upper;
                    overlap += weight * upper * (1.0 - upper);
                }
            }
            bridge.overlap = overlap.max(1e-9);
            bridge.log_ratio += (excess / bridge.overlap).clamp(-1.0, 1.0);
            if excess.abs() < 1e-6 {
                break;
            }
        }
        bridge
    }

    /// The probability that a draw with this concordance came from the upper end.
    fn upper(self, concordance: f64) -> f64 {
        (1.0 + (self.log_ratio - self.step * concordance).exp()).recip()
    }

    /// To first order, the error in the log ratio is that in the mean of this at each end.
    fn effect(self, concordance: f64) -> f64 {
        self.upper(concordance) / self.overlap
    }
}
