//! The BGe score (Geiger and Heckerman 2002).

use std::sync::Arc;

use bn_graph::{Node, ParentSet};

use super::elimination::Elimination;
use super::features::Features;
use super::normal_wishart::NormalWishart;
use super::scales::{Scale, scales};
use crate::{Cost, LocalScore, Table};

pub(crate) struct Bge {
    prior: NormalWishart,
    scales: Vec<Arc<Scale>>,
}

impl Bge {
    /// Every column must be one feature.
    pub fn new(table: &Table, features: &Features, prior: NormalWishart) -> Self {
        Self { prior, scales: scales(table, features, &prior) }
    }

    /// The score of `node` with `parents` parents, as a function of the log determinant of the
    /// parents' posterior scale and of the node's residual.
    fn conditional(&self, node: Node, parents: usize) -> impl Fn(f64, f64) -> f64 {
        let Scale { rows, constants, .. } = &*self.scales[node];
        let constant = constants[parents + 1] - constants[parents];
        let (power, floor) = (self.prior.power(*rows, parents + 1), self.prior.scale);
        move |log_determinant, residual| {
            constant - log_determinant / 2.0 + power * residual.max(floor).ln()
        }
    }
}

impl LocalScore for Bge {
    fn nodes(&self) -> usize {
        self.scales.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let (scale, width, size) = (&self.scales[node].matrix, self.nodes(), parents.len());
        let parents = &parents[..];
        let member = |index: usize| parents.get(index).copied().unwrap_or(node);
        let mut family = Elimination::new(size + 1, |i, j| scale[member(i) * width + member(j)]);
        let log_determinant = (0..size).map(|i| self.prior.condition_on(&mut family, i)).sum();
        self.conditional(node, size)(log_determinant, family.residuals[size])
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let (scale, width) = (&self.scales[node].matrix[..], self.nodes());
        let mut all = Elimination::new(width, |i, j| scale[i * width + j]);
        let log_determinant: f64 =
            parents.iter().map(|&p| self.prior.condition_on(&mut all, p)).sum();
        let (conditional, own) = (self.conditional(node, parents.len() + 1), all.residuals[node]);
        scores.copy_from_slice(&all.residual_row(node)[..scores.len()]);
        for (score, residual) in scores.iter_mut().zip(&all.residuals) {
            let (covariance, pivot) = (*score, residual.max(self.prior.scale));
            *score =
                conditional(log_determinant + pivot.ln(), own - covariance * covariance / pivot);
        }
    }

    fn cost(&self) -> Cost {
        Cost { single: 250.0, extensions: 250.0 + 12.0 * self.nodes() as f64 }
    }
}
