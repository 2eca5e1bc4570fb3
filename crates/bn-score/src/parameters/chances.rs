//! A category's chances for each configuration of other categories, and their posterior.

use std::sync::Arc;

use bn_graph::Node;
use libm::lgamma;
use rand::{Rng, RngExt};
use rand_distr::{Exp1, Gamma};

use super::normalise_logs;
use crate::{ScoreKind, Table, Values};

/// With more configurations than this, only those that occur get a row of their own.
const MOST_DENSE: f64 = 1024.0;
/// The rows behind the prior that is centred on the margin, for each level. Jeffreys' has as many.
const ROWS_PER_LEVEL: f64 = 0.5;

/// Finds each case's row of a table.
pub(super) struct Grid {
    /// The categories among the inputs, each with its number of levels. The last varies fastest.
    pub inputs: Vec<(usize, usize)>,
    /// If only some configurations have a row: those, ascending. One more row serves the rest.
    pub listed: Option<Vec<u64>>,
    pub levels: usize,
}

impl Grid {
    fn rows<T: Copy>(&self, inputs: &[&[T]], cases: usize, code: impl Fn(T) -> u8) -> Vec<u64> {
        let mut keys = vec![0_u64; cases];
        for &(input, levels) in &self.inputs {
            for (key, &value) in keys.iter_mut().zip(inputs[input]) {
                *key = key.wrapping_mul(levels as u64).wrapping_add(code(value).into());
            }
        }
        if let Some(listed) = &self.listed {
            let row = |key: &u64| listed.binary_search(key).unwrap_or(listed.len());
            keys.iter_mut().for_each(|key| *key = row(key) as u64);
        }
        keys
    }
}

pub(super) struct Chances {
    pub grid: Arc<Grid>,
    /// Row by row.
    pub values: Vec<f64>,
}

impl Chances {
    /// Each case's chances.
    pub fn of(&self, inputs: &[&[f64]], cases: usize) -> impl Iterator<Item = &[f64]> + use<'_> {
        let (rows, levels) = (self.grid.rows(inputs, cases, |code| code as u8), self.grid.levels);
        rows.into_iter().map(move |row| &self.values[row as usize * levels..][..levels])
    }
}

/// A Dirichlet distribution for each row.
pub(super) struct ChancesPosterior {
    grid: Arc<Grid>,
    weights: Vec<f64>,
}

impl ChancesPosterior {
    /// Of the category `child`, given the categories among `parents`.
    pub fn new(table: &Table, child: Node, parents: &[Node], kind: ScoreKind, ess: f64) -> Self {
        let category = |node: Node| match &table.columns()[node].values {
            Values::Categorical { levels, codes } => (levels.len(), &codes[..]),
            Values::Continuous(_) => (0, &[][..]),
        };
        let (sizes, columns): (Vec<_>, Vec<_>) = parents.iter().copied().map(category).unzip();
        let inputs = Vec::from_iter(sizes.into_iter().enumerate().filter(|&(_, size)| size > 0));
        let configurations: f64 = inputs.iter().map(|&(_, size)| size as f64).product();
        let (levels, codes) = category(child);
        let mut grid = Grid { inputs, listed: None, levels };
        if configurations > MOST_DENSE {
            let mut keys = grid.rows(&columns, codes.len(), |code| code);
            keys.sort_unstable();
            keys.dedup();
            grid.listed = Some(keys);
        }

        let height = grid.listed.as_ref().map_or(configurations as usize, |keys| keys.len() + 1);
        let mut weights = vec![0.0; height * levels];
        let rows = grid.rows(&columns, codes.len(), |code| code);
        let cell = |row: usize| rows[row] as usize * levels + usize::from(codes[row]);
        (0..rows.len()).for_each(|row| weights[cell(row)] += 1.0);
        table.columns()[child].forced.iter().for_each(|&row| weights[cell(row)] -= 1.0);

        let spread = vec![(ess / configurations / levels as f64).max(1e-100); levels];
        let prior = match kind {
            ScoreKind::K2 => vec![1.0; levels],
            ScoreKind::Mixed if height > 1 => better_prior(&weights, spread),
            _ => spread,
        };
        weights.iter_mut().zip(prior.iter().cycle()).for_each(|(weight, prior)| *weight += prior);
        Self { grid: Arc::new(grid), weights }
    }

    pub fn draw(&self, rng: &mut dyn Rng) -> Chances {
        // In logarithms, because a gamma variate of a tiny shape underflows.
        let log_gamma = |&shape: &f64| {
            let above = Gamma::new(shape + 1.0, 1.0).expect("the shape is positive");
            rng.sample(above).ln() - rng.sample::<f64, _>(Exp1) / shape
        };
        let mut values = Vec::from_iter(self.weights.iter().map(log_gamma));
        values.chunks_mut(self.grid.levels).for_each(|row| _ = normalise_logs(row));
        Chances { grid: Arc::clone(&self.grid), values }
    }

    pub fn predictive(&self) -> Chances {
        let mut values = self.weights.clone();
        for row in values.chunks_mut(self.grid.levels) {
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|value| *value /= total);
        }
        Chances { grid: Arc::clone(&self.grid), values }
    }
}

/// As the default score does, takes the better of two accounts of the counts: BDeu's, which suits
/// nearly deterministic dependence, and one that expects each row to resemble the margin.
fn better_prior(counts: &[f64], spread: Vec<f64>) -> Vec<f64> {
    let levels = spread.len();
    let mut margin = vec![ROWS_PER_LEVEL; levels];
    counts.iter().enumerate().for_each(|(cell, count)| margin[cell % levels] += count);
    let scale = ROWS_PER_LEVEL * levels as f64 / margin.iter().sum::<f64>();
    margin.iter_mut().for_each(|weight| *weight *= scale);

    let rising = |from: f64, by: f64| if by > 0.0 { lgamma(from + by) - lgamma(from) } else { 0.0 };
    let evidence = |prior: &[f64]| -> f64 {
        let of_row = |row: &[f64]| {
            let cells = prior.iter().zip(row).map(|(&prior, &count)| rising(prior, count));
            cells.sum::<f64>() - rising(prior.iter().sum(), row.iter().sum())
        };
        counts.chunks(levels).map(of_row).sum()
    };
    if evidence(&margin) > evidence(&spread) { margin } else { spread }
}
