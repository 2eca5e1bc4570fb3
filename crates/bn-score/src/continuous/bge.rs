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
}

impl LocalScore for Bge {
    fn nodes(&self) -> usize {
        self.scales.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let (Scale { rows, matrix: scale, .. }, size) = (&*self.scales[node], parents.len());
        let member = |index: usize| parents.get(index).copied().unwrap_or(node);
        let mut family =
            Elimination::new(size + 1, |i, j| scale[member(i) * self.nodes() + member(j)]);
        let log_determinant = (0..size).map(|i| self.prior.condition_on(&mut family, i)).sum();
        self.prior.conditional(*rows, size)(log_determinant, family.residuals[size])
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let (Scale { rows, matrix: scale, .. }, width) = (&*self.scales[node], self.nodes());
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
