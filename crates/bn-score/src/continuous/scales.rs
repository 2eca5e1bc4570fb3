//! The posterior scale matrix of the features, for each variable as a child.

use std::sync::Arc;

use hashbrown::HashMap;

use super::features::Features;
use super::moments::Moments;
use super::normal_wishart::NormalWishart;
use crate::Table;

/// On the rows in which some variable was not forced.
pub(crate) struct Scale {
    pub rows: usize,
    pub width: usize,
    /// Of each feature.
    pub sums: Vec<f64>,
    /// Row by row.
    pub matrix: Vec<f64>,
    /// The part of the score of a set of features that depends on its size alone.
    pub constants: Vec<f64>,
}

/// One for each column. Columns that were forced in the same rows share theirs.
pub(crate) fn scales(table: &Table, features: &Features, prior: &NormalWishart) -> Vec<Arc<Scale>> {
    let width = features.all.len();
    let moments = |rows: &[usize]| {
        Moments::in_blocks(rows, width, |block| {
            features
                .all
                .iter()
                .map(|feature| feature.values(table, block.iter().copied()))
                .collect()
        })
    };
    let all = moments(&Vec::from_iter(0..table.rows()));
    let means = Vec::from_iter(features.all.iter().map(|feature| feature.prior_mean));
    let mut known = HashMap::new();
    let mut scales = Vec::new();
    for column in table.columns() {
        let scale = known.entry(&column.forced).or_insert_with(|| {
            let mut own = all.without(&moments(&column.forced));
            // Subtracting is quick, but loses every digit where the forced values are far out.
            if (0..width).any(|i| own.products[i * width + i] < 1e-6 * all.products[i * width + i])
            {
                let observed = column.observed();
                own = moments(&Vec::from_iter((0..table.rows()).filter(|&row| observed[row])));
            }
            let entry = |index: usize| {
                let (i, j) = (index / width, index % width);
                let ridge = if i == j { features.all[i].ridge } else { 0.0 };
                prior.posterior(own.rows, &own.sums, &means, (i, j), own.products[index]) + ridge
            };
            Arc::new(Scale {
                rows: own.rows,
                width,
                sums: own.sums.clone(),
                matrix: (0..width * width).map(entry).collect(),
                // A candidate that is in the set already counts twice, and nobody reads its score.
                constants: prior.constants(own.rows, 2 * width + 1),
            })
        });
        scales.push(Arc::clone(scale));
    }
    scales
}
