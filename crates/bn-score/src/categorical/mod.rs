//! Scores of categorical columns: multinomials with Dirichlet priors.
//!
//! Both are a sum of log rising factorials over the cells of the parents and the child, less the
//! same sum over the cells of the parents (Heckerman, Geiger and Chickering 1995).

mod cells;
mod one_hot;
mod rising;
mod rows;

use std::sync::OnceLock;

use bn_graph::{Node, ParentSet};
pub(crate) use cells::{Cells, Factor, MAX_ROWS};
use one_hot::OneHot;
pub(crate) use rising::Rising;
use rows::DistinctRows;

use crate::local_score::score_one_by_one;
use crate::{Cost, LocalScore, ScoreError, ScoreKind, SetScore, Table};

/// The prior count in each cell.
#[derive(Clone, Copy)]
pub(crate) enum Pseudocounts {
    /// BDeu: this total, spread evenly.
    Spread(f64),
    /// K2.
    One,
}

impl Pseudocounts {
    fn per_cell(self, cells: f64) -> f64 {
        match self {
            Self::Spread(total) => total / cells,
            Self::One => 1.0,
        }
    }
}

/// BDeu or K2.
pub(crate) struct Dirichlet {
    rows: DistinctRows,
    pseudocounts: Pseudocounts,
    /// Built when first needed; `None` if it would be too large.
    one_hot: OnceLock<Option<OneHot>>,
}

impl Dirichlet {
    pub fn new(table: &Table, pseudocounts: Pseudocounts) -> Result<Self, ScoreError> {
        let kind = match pseudocounts {
            Pseudocounts::Spread(_) => ScoreKind::Bdeu,
            Pseudocounts::One => ScoreKind::K2,
        };
        let rows =
            DistinctRows::new(table).map_err(|name| ScoreError::NeedsCategories(kind, name))?;
        Ok(Self { rows, pseudocounts, one_hot: OnceLock::new() })
    }

    fn cells(&self, set: &[Node]) -> Cells {
        Cells::of(self.rows.len(), set.iter().map(|&node| self.rows.factor(node)))
    }

    /// The rising factorials for the cells of a family and for the cells of its parents.
    fn risings(&self, parent_cells: f64, node: Node) -> [Rising; 2] {
        let levels = self.rows.factor(node).levels as f64;
        let pseudocount = self.pseudocounts.per_cell(parent_cells * levels);
        [Rising::from(pseudocount), Rising::from(pseudocount * levels)]
    }
}

impl LocalScore for Dirichlet {
    fn nodes(&self) -> usize {
        self.rows.variables()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let weights = self.rows.weights_for(node);
        let mut cells = self.cells(parents);
        let [family, margin] = self.risings(cells.possible(), node);
        let below = margin.sum(&cells.counts(weights));
        cells.split(self.rows.factor(node));
        family.sum(&cells.counts(weights)) - below
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let Some(one_hot) = self.one_hot.get_or_init(|| OneHot::new(&self.rows)) else {
            return score_one_by_one(self, node, parents, scores);
        };
        let cells = self.cells(parents);
        let parent_cells = cells.possible();
        let groups = cells.group(self.rows.factor(node), self.rows.weights_for(node));
        one_hot.score(&groups, |levels| self.risings(parent_cells * levels as f64, node), scores);
    }

    fn shared_set_score(&self, node: Node) -> Option<&dyn SetScore> {
        let is_bdeu = matches!(self.pseudocounts, Pseudocounts::Spread(_));
        (is_bdeu && !self.rows.is_ever_forced(node)).then_some(self)
    }

    fn cost(&self) -> Cost {
        let rows = self.rows.len() as f64;
        let single = 200.0 + 1.5 * rows;
        let Some(width) = OneHot::width(&self.rows) else {
            return Cost::one_by_one(single, self.nodes());
        };
        let mean_levels = self.rows.total_levels() as f64 / self.nodes().max(1) as f64;
        let cells = mean_levels.powi(3).min(rows);
        Cost {
            single,
            extensions: 500.0 + 2.0 * rows + width as f64 * (0.015 * rows + 0.7 * cells),
        }
    }
}

impl SetScore for Dirichlet {
    fn set_score(&self, set: &ParentSet) -> f64 {
        let mut cells = self.cells(set);
        let rising = Rising::from(self.pseudocounts.per_cell(cells.possible()));
        rising.sum(&cells.counts(self.rows.weights()))
    }
}
