//! R-hat and effective sample sizes, as defined by Vehtari, Gelman, Simpson, Carpenter and
//! Bürkner (Bayesian Analysis 2021).

use std::f64::consts::{SQRT_2, TAU};

use serde::{Deserialize, Serialize};

/// Chains that have mixed have an R-hat under this and a bulk ESS over [`LEAST_ESS`].
const MOST_R_HAT: f64 = 1.01;
const LEAST_ESS: f64 = 400.0;

/// How well several chains have explored one quantity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixing {
    /// The rank-normalised split R-hat: the larger of that for location and that for scale.
    pub r_hat: f64,
    /// The effective sample size of the rank-normalised draws.
    pub bulk_ess: f64,
    /// The smaller effective sample size of the 5% and 95% quantiles.
    pub tail_ess: f64,
}

impl Mixing {
    /// Of equally long chains; `None` if they are shorter than 8 or hold only one value.
    pub fn of(chains: &[Vec<f64>]) -> Option<Self> {
        let sorted = sort(chains);
        if chains.iter().map(Vec::len).min()? < 8 || sorted.first() == sorted.last() {
            return None;
        }
        let halves = split(chains);
        let median = quantile(&sort(&halves), 0.5);
        let (bulk, folded) = (normal_scores(&halves), map(&halves, |x| (x - median).abs()));
        let tail = |level| {
            let cut = quantile(&sorted, level);
            effective_size(&map(&halves, |x| f64::from(x <= cut)))
        };
        Some(Self {
            // Chains that are each stuck at their own value have an infinite R-hat.
            r_hat: r_hat(&bulk).max(r_hat(&normal_scores(&folded))).min(1e6),
            bulk_ess: effective_size(&bulk),
            tail_ess: tail(0.05).min(tail(0.95)),
        })
    }

    /// Whether R-hat is under 1.01 and the bulk ESS is over 400.
    pub fn is_adequate(&self) -> bool {
        self.r_hat < MOST_R_HAT && self.bulk_ess > LEAST_ESS
    }
}

/// The mean over equally long chains, and its Monte Carlo standard error.
pub fn mean_and_error(chains: &[Vec<f64>]) -> (f64, f64) {
    let values = chains.concat();
    let size = if chains.iter().any(|chain| chain.len() < 8) {
        1.0
    } else {
        effective_size(&split(chains))
    };
    (mean(&values), (variance(&values) / size).sqrt())
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

fn map(chains: &[Vec<f64>], function: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
    chains.iter().map(|chain| chain.iter().copied().map(&function).collect()).collect()
}

fn sort(chains: &[Vec<f64>]) -> Vec<f64> {
    let mut values = chains.concat();
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn quantile(sorted: &[f64], level: f64) -> f64 {
    let place = level * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

fn split(chains: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let halves = |chain: &Vec<f64>| {
        [chain[..chain.len() / 2].to_vec(), chain[chain.len().div_ceil(2)..].to_vec()]
    };
    chains.iter().flat_map(halves).collect()
}

/// Replaces each value by the normal quantile of its mean rank.
fn normal_scores(chains: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let sorted = sort(chains);
    let (mut distinct, mut scores, mut below, mut score) = (Vec::new(), Vec::new(), 0, 0.0);
    for ties in sorted.chunk_by(|a, b| a == b) {
        let rank = below as f64 + (ties.len() + 1) as f64 / 2.0;
        score = normal_quantile((rank - 0.375) / (sorted.len() as f64 + 0.25), score);
        distinct.push(ties[0]);
        scores.push(score);
        below += ties.len();
    }
    map(chains, |value| scores[distinct.partition_point(|&other| other < value)])
}

/// Newton's method from `guess`, with steps short enough not to overshoot into a tail.
fn normal_quantile(level: f64, mut guess: f64) -> f64 {
    loop {
        let density = (-guess * guess / 2.0).exp() / TAU.sqrt();
        let step = ((level - libm::erfc(-guess / SQRT_2) / 2.0) / density).clamp(-0.5, 0.5);
        guess += step;
        if step.abs() < 1e-6 {
            return guess;
        }
    }
}

/// The mean variance within chains, and the estimate of the variance across them.
fn variances(chains: &[Vec<f64>]) -> (f64, f64) {
    let length = chains[0].len() as f64;
    let within = mean(&Vec::from_iter(chains.iter().map(|chain| variance(chain))));
    let between = variance(&Vec::from_iter(chains.iter().map(|chain| mean(chain))));
    (within, within * (length - 1.0) / length + between)
}

fn r_hat(chains: &[Vec<f64>]) -> f64 {
    let (within, across) = variances(chains);
    (across / within).sqrt()
}

/// By Geyer's initial monotone sequence.
fn effective_size(chains: &[Vec<f64>]) -> f64 {
    let (length, (within, across)) = (chains[0].len(), variances(chains));
    let total = (length * chains.len()) as f64;
    if across == 0.0 {
        return total;
    }
    let centred = |chain: &Vec<f64>| {
        let centre = mean(chain);
        Vec::from_iter(chain.iter().map(|value| value - centre))
    };
    let centred = Vec::from_iter(chains.iter().map(centred));
    let correlation = |lag: usize| {
        let products =
            |chain: &Vec<f64>| chain.iter().zip(&chain[lag..]).map(|(a, b)| a * b).sum::<f64>();
        1.0 - (within - centred.iter().map(products).sum::<f64>() / total) / across
    };
    let (mut lag, mut even, mut pair) = (0, 1.0, 1.0 + correlation(1));
    let (mut sum, mut least) = (0.0, f64::INFINITY);
    while lag + 4 < length && pair > 0.0 {
        least = least.min(pair);
        (sum, lag) = (sum + least, lag + 2);
        even = correlation(lag);
        pair = even + correlation(lag + 1);
    }
    let last = if even > 0.0 || pair >= 0.0 { even } else { 0.0 };
    total / (2.0 * sum - 1.0 + last).max(total.log10().recip())
}
