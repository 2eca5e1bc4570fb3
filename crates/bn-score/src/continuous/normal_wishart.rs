//! The conjugate prior behind the Gaussian scores, and its marginal likelihood as corrected by
//! Kuipers, Moffa and Heckerman (2014).

use std::f64::consts::PI;

use super::elimination::Elimination;
use super::standard::Standard;
use crate::{PriorMean, ScoreError};

/// A normal-Wishart prior whose scale matrix is a multiple of the identity.
#[derive(Clone, Copy)]
pub(crate) struct NormalWishart {
    standardise: bool,
    prior_mean: PriorMean,
    pub alpha_mu: f64,
    /// α_w less the number of variables.
    excess: f64,
    /// The diagonal of the scale matrix, which is also a floor under every posterior residual.
    pub scale: f64,
}

impl NormalWishart {
    pub fn new(standardise: bool, prior_mean: PriorMean, alpha_mu: f64, excess: f64) -> Self {
        let scale = (alpha_mu * (excess - 1.0) / (alpha_mu + 1.0)).max(1e-100);
        Self { standardise, prior_mean, alpha_mu, excess, scale }
    }

    /// The map that puts these values about their mean, and where the prior mean then lies.
    pub(super) fn prepare(
        &self,
        name: &str,
        values: &[f64],
    ) -> Result<(Standard, f64), ScoreError> {
        if self.standardise {
            return Ok((Standard::of(values), 0.0));
        }
        if values.iter().any(|value| value.abs() > 1e30) {
            return Err(ScoreError::TooLarge(name.to_owned()));
        }
        let centring = Standard::centring(values);
        Ok((centring, if self.prior_mean == PriorMean::Zero { -centring.centre } else { 0.0 }))
    }

    /// An entry of the posterior scale matrix on `rows` rows, from the columns' sums and prior means
    /// and the sum of products of columns `i` and `j`.
    pub(super) fn posterior(
        &self,
        rows: usize,
        sums: &[f64],
        means: &[f64],
        (i, j): (usize, usize),
        product: f64,
    ) -> f64 {
        let mean = |column: usize| sums[column] / rows.max(1) as f64;
        let shrinkage = rows as f64 * self.alpha_mu / (rows as f64 + self.alpha_mu);
        let shift = (means[i] - mean(i)) * (means[j] - mean(j));
        product - sums[i] * mean(j) + shrinkage * shift + if i == j { self.scale } else { 0.0 }
    }

    fn constant(&self, rows: usize, parents: usize) -> f64 {
        let (rows, parents) = (rows as f64, parents as f64);
        let half_freedom = (self.excess + parents + 1.0) / 2.0;
        0.5 * (self.alpha_mu / (rows + self.alpha_mu)).ln() - rows / 2.0 * PI.ln()
            + libm::lgamma(half_freedom + rows / 2.0)
            - libm::lgamma(half_freedom)
            + (half_freedom + parents / 2.0) * self.scale.ln()
    }

    /// Eliminates `index`, and returns its term of the log determinant.
    pub fn condition_on(
        &self,
        elimination: &mut Elimination<impl Fn(usize, usize) -> f64>,
        index: usize,
    ) -> f64 {
        let pivot = elimination.residuals[index].max(self.scale);
        elimination.eliminate(index, pivot);
        pivot.ln()
    }

    /// The power of the determinant, in the score of `size` features taken jointly.
    #[inline]
    pub fn power(&self, rows: usize, size: usize) -> f64 {
        -(self.excess + (size + rows) as f64) / 2.0
    }

    /// The rest of that score, for each size up to `most`.
    pub fn constants(&self, rows: usize, most: usize) -> Vec<f64> {
        let mut constants = vec![0.0];
        (0..most).for_each(|size| constants.push(constants[size] + self.constant(rows, size)));
        constants
    }
}
