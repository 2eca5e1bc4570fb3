//! The BGe score (Geiger and Heckerman 2002).

use std::sync::Arc;

use bn_graph::{Node, ParentSet};

use super::elimination::Elimination;
use super::{Moments, NormalWishart, numbers};
use crate::{Cost, LocalScore, ScoreError, ScoreKind, Table};

pub(crate) struct Bge {
    prior: NormalWishart,
    /// For each node, from the rows in which it was not forced.
    posteriors: Vec<Arc<Posterior>>,
}

struct Posterior {
    rows: usize,
    /// The scale matrix, row by row.
    scale: Vec<f64>,
}

impl Bge {
    pub fn new(table: &Table, prior: NormalWishart) -> Result<Self, ScoreError> {
        let prepared =
            table.columns().iter().map(|c| prior.prepare(&c.name, numbers(c, ScoreKind::Bge)?));
        let (columns, means): (Vec<_>, Vec<_>) = prepared.collect::<Result<_, _>>()?;
        let width = columns.len();
        let posterior = |moments: &Moments| {
            let entry = |index| {
                let pair = (index / width, index % width);
                prior.posterior(moments.rows, &moments.sums, &means, pair, moments.products[index])
            };
            Arc::new(Posterior {
                rows: moments.rows,
                scale: (0..width * width).map(entry).collect(),
            })
        };
        let all = Moments::of(table.rows(), &columns);
        let shared = posterior(&all);
        let posteriors = table.columns().iter().map(|column| match &column.forced[..] {
            [] => Arc::clone(&shared),
            forced => posterior(&all.without(&Moments::of_rows(forced, &columns))),
        });
        Ok(Self { prior, posteriors: posteriors.collect() })
    }
}

impl LocalScore for Bge {
    fn nodes(&self) -> usize {
        self.posteriors.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let (Posterior { rows, scale }, size) = (&*self.posteriors[node], parents.len());
        let member = |index: usize| parents.get(index).copied().unwrap_or(node);
        let mut family =
            Elimination::new(size + 1, |i, j| scale[member(i) * self.nodes() + member(j)]);
        let log_determinant = (0..size).map(|i| self.prior.condition_on(&mut family, i)).sum();
        self.prior.conditional(*rows, size)(log_determinant, family.residuals[size])
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let (Posterior { rows, scale }, width) = (&*self.posteriors[node], self.nodes());
        let mut all = Elimination::new(width, |i, j| scale[i * width + j]);
        let log_determinant: f64 =
            parents.iter().map(|&p| self.prior.condition_on(&mut all, p)).sum();
        let conditional = self.prior.conditional(*rows, parents.len() + 1);
        let covariances = all.residual_row(node);
        for ((score, residual), covariance) in
            scores.iter_mut().zip(&all.residuals).zip(covariances)
        {
            let pivot = residual.max(self.prior.scale);
            let left = all.residuals[node] - covariance * covariance / pivot;
            *score = conditional(log_determinant + pivot.ln(), left);
        }
    }

    fn cost(&self) -> Cost {
        Cost { single: 250.0, extensions: 250.0 + 12.0 * self.nodes() as f64 }
    }
}
