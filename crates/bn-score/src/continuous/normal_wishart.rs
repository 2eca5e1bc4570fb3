//! The conjugate prior behind the Gaussian scores, and its marginal likelihood as corrected by
//! Kuipers, Moffa and Heckerman (2014).

use std::f64::consts::PI;

use super::elimination::Elimination;
use super::moments::dot;
use super::{centre, standardised};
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

    /// On the listed rows: the log marginal likelihood of the `given` columns together, and that of
    /// each other column given them.
    pub fn marginals(
        &self,
        rows: &[usize],
        columns: &[&[f64]],
        means: &[f64],
        given: &[usize],
    ) -> (f64, impl Iterator<Item = f64>) {
        let count = rows.len();
        let gathered =
            Vec::from_iter(columns.iter().flat_map(|column| rows.iter().map(|&row| column[row])));
        let column = |index: usize| &gathered[index * count..][..count];
        let sums =
            Vec::from_iter((0..columns.len()).map(|index| column(index).iter().sum::<f64>()));
        let entry = |i, j| self.posterior(count, &sums, means, (i, j), dot(column(i), column(j)));
        let mut elimination = Elimination::new(columns.len(), entry);
        let (mut joint, mut log_determinant) = (0.0, 0.0);
        for (earlier, &index) in given.iter().enumerate() {
            joint +=
                self.conditional(count, earlier)(log_determinant, elimination.residuals[index]);
            log_determinant += self.condition_on(&mut elimination, index);
        }
        let conditional = self.conditional(count, given.len());
        (
            joint,
            elimination
                .residuals
                .into_iter()
                .map(move |residual| conditional(log_determinant, residual)),
        )
    }
}
