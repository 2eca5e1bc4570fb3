//! BDeu and K2: multinomials with Dirichlet priors.
//!
//! Both are a sum of log rising factorials over the cells of the parents and the child, less the
//! same sum over the cells of the parents (Heckerman, Geiger and Chickering 1995).

use bn_graph::{Node, ParentSet};

use super::counting::Counter;
use super::rising::Rising;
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
    pub fn per_cell(self, cells: f64) -> f64 {
        match self {
            Self::Spread(total) => total / cells,
            Self::One => 1.0,
        }
    }
}

/// BDeu or K2.
pub(crate) struct Dirichlet {
    counter: Counter,
    pseudocounts: Pseudocounts,
}

impl Dirichlet {
    pub fn new(table: &Table, pseudocounts: Pseudocounts) -> Result<Self, ScoreError> {
        let kind = match pseudocounts {
            Pseudocounts::Spread(_) => ScoreKind::Bdeu,
            Pseudocounts::One => ScoreKind::K2,
        };
        let counter = Counter::new(&Vec::from_iter(table.columns()));
        let counter = counter.map_err(|name| ScoreError::NeedsCategories(kind, name))?;
        Ok(Self { counter, pseudocounts })
    }

    /// The rising factorials for the cells of a family and for the cells of its parents.
    fn risings(&self, parent_cells: f64, node: Node) -> [Rising; 2] {
        let levels = self.counter.levels(node) as f64;
        let pseudocount = self.pseudocounts.per_cell(parent_cells * levels);
        [Rising::from(pseudocount), Rising::from(pseudocount * levels)]
    }
}

impl LocalScore for Dirichlet {
    fn nodes(&self) -> usize {
        self.counter.rows.variables()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let weights = self.counter.rows.weights_for(node);
        let mut cells = self.counter.cells(parents);
        let [family, margin] = self.risings(cells.possible(), node);
        let below = margin.sum(&cells.counts(weights));
        cells.split(self.counter.rows.factor(node));
        family.sum(&cells.counts(weights)) - below
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let terms = |cells| self.risings(cells, node).map(|rising| move |count| [rising.at(count)]);
        let Some(sums) = self.counter.extension_sums(node, parents, terms, scores.len()) else {
            return score_one_by_one(self, node, parents, scores);
        };
        for (score, [[family], [margin]]) in scores.iter_mut().zip(sums) {
            *score = family - margin;
        }
    }

    fn shared_set_score(&self, node: Node) -> Option<&dyn SetScore> {
        let is_bdeu = matches!(self.pseudocounts, Pseudocounts::Spread(_));
        (is_bdeu && !self.counter.rows.is_ever_forced(node)).then_some(self)
    }

    fn cost(&self) -> Cost {
        self.counter.cost()
    }
}

impl SetScore for Dirichlet {
    fn set_score(&self, set: &ParentSet) -> f64 {
        let mut cells = self.counter.cells(set);
        let rising = Rising::from(self.pseudocounts.per_cell(cells.possible()));
        rising.sum(&cells.counts(self.counter.rows.weights()))
    }
}
