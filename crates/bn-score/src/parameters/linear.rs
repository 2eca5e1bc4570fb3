//! A measurement that is normal about a weighted sum of terms, and the posterior of the weights.

use std::f64::consts::{SQRT_2, TAU};
use std::sync::Arc;

use rand::{Rng, RngExt};
use rand_distr::{ChiSquared, StandardNormal};

use crate::continuous::Elimination;

/// One of a mechanism's inputs, standardised.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    pub input: usize,
    pub centre: f64,
    pub scale: f64,
}

impl Factor {
    pub fn of(&self, value: f64) -> f64 {
        (value - self.centre) * self.scale
    }
}

pub(super) enum Term {
    Product(Vec<Factor>),
    /// A value for each level of a category.
    Levels {
        input: usize,
        values: Vec<f64>,
    },
}

impl Term {
    pub fn add_to(&self, sums: &mut [f64], weight: f64, inputs: &[&[f64]]) {
        match self {
            Self::Product(factors) if factors.len() == 1 => {
                let cases = sums.iter_mut().zip(inputs[factors[0].input]);
                cases.for_each(|(sum, &value)| *sum += weight * factors[0].of(value));
            }
            Self::Product(factors) => {
                for (case, sum) in sums.iter_mut().enumerate() {
                    let values = factors.iter().map(|factor| factor.of(inputs[factor.input][case]));
                    *sum += weight * values.product::<f64>();
                }
            }
            Self::Levels { input, values } => {
                let cases = sums.iter_mut().zip(inputs[*input]);
                cases.for_each(|(sum, &code)| *sum += weight * values[usize::from(code as u8)]);
            }
        }
    }
}

pub(super) struct Linear {
    pub intercept: f64,
    pub terms: Arc<[Term]>,
    pub weights: Vec<f64>,
    pub deviation: f64,
}

impl Linear {
    pub fn means(&self, inputs: &[&[f64]], cases: usize) -> Vec<f64> {
        let mut means = vec![self.intercept; cases];
        for (term, &weight) in self.terms.iter().zip(&self.weights) {
            term.add_to(&mut means, weight, inputs);
        }
        means
    }

    pub fn log_densities(&self, inputs: &[&[f64]], values: &[f64]) -> Vec<f64> {
        let constant = -self.deviation.ln() - TAU.ln() / 2.0;
        let mut densities = self.means(inputs, values.len());
        for (mean, value) in densities.iter_mut().zip(values) {
            *mean = constant - ((value - *mean) / self.deviation).powi(2) / 2.0;
        }
        densities
    }
}

/// What a regression has seen, the prior included. The response comes after the terms.
pub(super) struct Evidence<F> {
    /// An entry of the matrix of products about the means.
    pub scatter: F,
    /// No residual sum of squares is less than this.
    pub floor: f64,
    pub means: Vec<f64>,
    /// The rows behind the means.
    pub rows: f64,
    /// The degrees of freedom of the residual variance.
    pub freedom: f64,
}

/// A normal-inverse-gamma distribution.
pub(super) struct LinearPosterior {
    terms: Arc<[Term]>,
    response: Factor,
    /// Each term's row of the scatter, and last the response's, with the earlier terms taken out.
    triangle: Vec<Vec<f64>>,
    means: Vec<f64>,
    rows: f64,
    freedom: f64,
}

impl LinearPosterior {
    pub fn new(
        terms: Vec<Term>,
        response: Factor,
        evidence: Evidence<impl Fn(usize, usize) -> f64>,
    ) -> Self {
        let Evidence { scatter, floor, means, rows, freedom } = evidence;
        let mut elimination = Elimination::new(terms.len() + 1, scatter);
        let eliminate = |index: usize| {
            let mut row = elimination.residual_row(index).to_vec();
            row[index] = row[index].max(floor);
            elimination.eliminate(index, row[index]);
            row
        };
        let triangle = (0..=terms.len()).map(eliminate).collect();
        Self { terms: terms.into(), response, triangle, means, rows, freedom }
    }

    fn squares(&self) -> f64 {
        self.triangle[self.terms.len()][self.terms.len()]
    }

    pub fn draw(&self, rng: &mut dyn Rng) -> Linear {
        let spread = ChiSquared::new(self.freedom).expect("the degrees of freedom are positive");
        let deviation = (self.squares() / rng.sample(spread)).sqrt();
        self.solve(deviation, || deviation * rng.sample::<f64, _>(StandardNormal))
    }

    /// The mean weights, and the variance of a new row at a typical distance from the old ones.
    pub fn predictive(&self) -> Linear {
        let leverage = (self.terms.len() + 1) as f64 / self.rows;
        let variance = self.squares() / (self.freedom - 2.0).max(1.0) * (1.0 + leverage);
        self.solve(variance.sqrt(), || 0.0)
    }

    /// Back-substitution, with `error` added to each equation at the scale of its own uncertainty.
    fn solve(&self, deviation: f64, mut error: impl FnMut() -> f64) -> Linear {
        let last = self.terms.len();
        let mut weights = vec![0.0; last];
        for (at, row) in self.triangle[..last].iter().enumerate().rev() {
            let later: f64 = (at + 1..last).map(|other| row[other] * weights[other]).sum();
            weights[at] = (row[last] - later) / row[at] + error() / row[at].sqrt();
        }
        let explained: f64 = weights.iter().zip(&self.means).map(|(w, mean)| w * mean).sum();
        let intercept = self.means[last] - explained + error() / self.rows.sqrt();
        let unit = if self.response.scale > 0.0 { self.response.scale.recip() } else { 1.0 };
        weights.iter_mut().for_each(|weight| *weight *= unit);
        Linear {
            intercept: self.response.centre + unit * intercept,
            terms: Arc::clone(&self.terms),
            weights,
            deviation: unit * deviation,
        }
    }

    /// The probability that the last term's weight is positive, less that it is negative.
    pub fn sign_of_last(&self) -> f64 {
        let (last, freedom) = (self.terms.len() - 1, self.freedom);
        let row = &self.triangle[last];
        let t = row[last + 1] / (row[last] * self.squares() / freedom).sqrt();
        // The normal deviate that has nearly the same tail as Student's t.
        let z = t * (1.0 - 0.25 / freedom) / (1.0 + t * t / (2.0 * freedom)).sqrt();
        libm::erf(z / SQRT_2)
    }
}
