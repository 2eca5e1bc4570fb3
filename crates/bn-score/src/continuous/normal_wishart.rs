//! The conjugate prior behind the Gaussian scores, and its marginal likelihood as corrected by
//! Kuipers, Moffa and Heckerman (2014).

use std::f64::consts::PI;

use super::elimination::Elimination;
use super::{Moments, centre, standardised};
use crate::{PriorMean, ScoreError, ScoreSettings};

/// A normal-Wishart prior whose scale matrix is a multiple of the identity.
#[derive(Clone, Copy)]
pub(crate) struct NormalWishart {
    standardise: bool,
    prior_mean: PriorMean,
    alpha_mu: f64,
    /// α_w less the number of variables.
    excess: f64,
    /// The diagonal of the scale matrix, which is also a floor under every posterior residual.
    pub(super) scale: f64,
}

impl NormalWishart {
    pub fn new(settings: &ScoreSettings, excess: f64) -> Self {
        let &ScoreSettings { standardise, prior_mean, alpha_mu, .. } = settings;
        let scale = (alpha_mu * (excess - 1.0) / (alpha_mu + 1.0)).max(1e-100);
        Self { standardise, prior_mean, alpha_mu, excess, scale }
    }

    /// The column about its mean, and where the prior mean then lies.
    pub fn prepare(&self, name: &str, values: &[f64]) -> Result<(Vec<f64>, f64), ScoreError> {
        if self.standardise {
            return Ok((standardised(values.iter().copied()), 0.0));
        }
        if values.iter().any(|value| value.abs() > 1e30) {
            return Err(ScoreError::TooLarge(name.to_owned()));
        }
        let mut values = values.to_vec();
        let mean = centre(&mut values);
        Ok((values, if self.prior_mean == PriorMean::Zero { -mean } else { 0.0 }))
    }

    /// An entry of the posterior scale matrix.
    pub(super) fn posterior(&self, moments: &Moments, means: &[f64], i: usize, j: usize) -> f64 {
        let rows = moments.rows as f64;
        let shrinkage = rows * self.alpha_mu / (rows + self.alpha_mu);
        let shift = (means[i] - moments.mean(i)) * (means[j] - moments.mean(j));
        moments.scatter(i, j) + shrinkage * shift + if i == j { self.scale } else { 0.0 }
    }

    /// The score of a child with `parents` parents, as a function of the log determinant of the
    /// parents' posterior scale and of the child's residual.
    pub(super) fn conditional(&self, rows: usize, parents: usize) -> impl Fn(f64, f64) -> f64 {
        let (rows, parents, floor) = (rows as f64, parents as f64, self.scale);
        let half_freedom = (self.excess + parents + 1.0) / 2.0;
        let constant = 0.5 * (self.alpha_mu / (rows + self.alpha_mu)).ln() - rows / 2.0 * PI.ln()
            + libm::lgamma(half_freedom + rows / 2.0)
            - libm::lgamma(half_freedom)
            + (half_freedom + parents / 2.0) * self.scale.ln();
        move |log_determinant, residual| {
            constant
                - log_determinant / 2.0
                - (half_freedom + rows / 2.0) * residual.max(floor).ln()
        }
    }

    /// Eliminates `index`, and returns its term of the log determinant.
    pub(super) fn condition_on(
        &self,
        elimination: &mut Elimination<impl Fn(usize, usize) -> f64>,
        index: usize,
    ) -> f64 {
        let pivot = elimination.residuals[index].max(self.scale);
        elimination.eliminate(index, pivot);
        pivot.ln()
    }

    /// The log marginal likelihood of each column given those before it.
    pub fn conditionals(&self, moments: &Moments, means: &[f64]) -> impl Iterator<Item = f64> {
        let mut elimination =
            Elimination::new(means.len(), |i, j| self.posterior(moments, means, i, j));
        let mut log_determinant = 0.0;
        (0..means.len()).map(move |index| {
            let residual = elimination.residuals[index];
            let score = self.conditional(moments.rows, index)(log_determinant, residual);
            log_determinant += self.condition_on(&mut elimination, index);
            score
        })
    }
}
