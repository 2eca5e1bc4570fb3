//! Tables with missing cells, which a sampler fills in turn with the graph.
//!
//! A filling is drawn from its distribution given the graph and the cells that are present, with
//! the parameters integrated out. That distribution is the score of the filled table, so that
//! alternating the two draws gives the posterior of the graph if cells are missing at random.

mod counts;
mod family;
mod layout;
mod scatter;
mod sweep;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bn_graph::Dag;
use layout::Layout;
use rand::Rng;
use rand::seq::IndexedRandom;
use sweep::Sweep;

use crate::recipe::Recipe;
use crate::{LocalScore, ScoreError, ScoreKind, ScoreSettings, Table, Values};

/// Estimated nanoseconds: to score and to tally one cell of the table, and to redraw a category or
/// a measurement for each family that it is in.
const CELL_WORK: f64 = 8.0;
const CATEGORY_WORK: f64 = 300.0;
const MEASUREMENT_WORK: f64 = 900.0;

/// A score on a table with gaps. A *filling* has a number for each missing cell, on the score's own
/// scale, column by column.
pub struct Incomplete {
    pub(crate) recipe: Recipe,
    /// On the scale of the score.
    table: Table,
    layout: Layout,
}

impl ScoreSettings {
    /// The score of graphs on `table`, for a table with missing cells.
    pub fn incomplete(&self, table: &Table) -> Result<Incomplete, ScoreError> {
        if matches!(self.kind(), ScoreKind::Regression | ScoreKind::NoData) {
            return Err(ScoreError::Gaps);
        }
        let is_empty = |column: &&crate::Column| column.values.gaps().len() == table.rows();
        if let Some(column) = table.columns().iter().find(is_empty) {
            return Err(ScoreError::Empty(column.name.clone()));
        }
        let (recipe, table) = self.recipe(table)?;
        let incomplete =
            Incomplete { layout: Layout::new(&table), table: table.into_owned(), recipe };
        let lowest = vec![0.0; incomplete.cells()];
        incomplete.recipe.score(&incomplete.filled(&lowest))?;
        Ok(incomplete)
    }
}

impl Incomplete {
    /// The number of missing cells.
    pub fn cells(&self) -> usize {
        self.layout.columns.iter().map(|column| column.gaps.len()).sum()
    }

    /// Each missing cell takes the value of a random other cell of its column.
    pub fn first_filling(&self, rng: &mut impl Rng) -> Vec<f64> {
        let mut cells = Vec::new();
        for column in self.layout.columns.iter().filter(|column| !column.gaps.is_empty()) {
            let present = Vec::from_iter(column.values.iter().filter(|value| !value.is_nan()));
            cells.extend(column.gaps.iter().filter_map(|_| present.choose(rng).copied().copied()));
        }
        cells
    }

    /// Draws each of `cells` again, given `graph` and all the others.
    pub fn refill(&self, cells: &mut [f64], graph: &Dag, rng: &mut impl Rng) {
        Sweep::new(&self.recipe, &self.layout, cells, graph).redraw(cells, rng);
    }

    /// The score of the table with its gaps filled by `cells`.
    pub fn score(&self, cells: &[f64]) -> Arc<dyn LocalScore> {
        self.recipe.score(&self.filled(cells)).expect("every filling suits the score if one does")
    }

    /// Estimated nanoseconds for [`Self::refill`] and [`Self::score`], under graphs like `graph`.
    pub fn work(&self, graph: &Dag) -> f64 {
        let mut work = 0.0;
        for node in 0..graph.nodes() {
            let size = graph.parents(node).len() as f64 + 1.0;
            work += CELL_WORK * size * self.table.rows() as f64;
            for &member in graph.parents(node).iter().chain([&node]) {
                let column = &self.layout.columns[member];
                let each = match column.levels {
                    Some(levels) => CATEGORY_WORK * levels as f64 / 3.0,
                    None => MEASUREMENT_WORK * (1.0 + size * size / 30.0),
                };
                work += each * column.gaps.len() as f64;
            }
        }
        work
    }

    /// The table on the scale of the score, with its gaps filled.
    pub(crate) fn filled(&self, cells: &[f64]) -> Table {
        let (mut cells, mut layouts) = (cells.iter(), self.layout.columns.iter());
        self.table.map(|column| {
            let mut column = column.clone();
            let gaps = layouts.next().into_iter().flat_map(|layout| &layout.gaps);
            for (&row, &cell) in gaps.zip(&mut cells) {
                match &mut column.values {
                    Values::Categorical { codes, .. } => codes[row] = cell as u8,
                    Values::Continuous(values) => values[row] = cell,
                }
            }
            column
        })
    }
}
