//! Counting the cells of a set of variables, or of all its extensions at once.

use std::sync::OnceLock;

use bn_graph::{Node, ParentSet};

use super::cells::Cells;
use super::one_hot::OneHot;
use super::rows::DistinctRows;
use crate::{Column, Cost};

pub(super) struct Counter {
    pub rows: DistinctRows,
    /// Built when first needed; `None` if it would be too large.
    one_hot: OnceLock<Option<OneHot>>,
}

impl Counter {
    /// Fails with the name of a column that is not categorical.
    pub fn new(columns: &[&Column]) -> Result<Self, String> {
        Ok(Self { rows: DistinctRows::new(columns)?, one_hot: OnceLock::new() })
    }

    pub fn levels(&self, node: Node) -> usize {
        self.rows.factor(node).levels
    }

    pub fn cells(&self, set: &[Node]) -> Cells {
        Cells::of(self.rows.len(), set.iter().map(|&node| self.rows.factor(node)))
    }

    /// For each of the first `variables` as one more parent of `node`, sums over the cells of the family and over
    /// those of the parents. `terms` maps the number of cells of the parents to what a count adds to
    /// each. `None` if the table is too large for one pass.
    pub fn extension_sums<const N: usize, F: Fn(u32) -> [f64; N]>(
        &self,
        node: Node,
        parents: &ParentSet,
        terms: impl Fn(f64) -> [F; 2],
        variables: usize,
    ) -> Option<Vec<[[f64; N]; 2]>> {
        let one_hot = self.one_hot.get_or_init(|| OneHot::new(&self.rows)).as_ref()?;
        let cells = self.cells(parents);
        let parent_cells = cells.possible();
        let groups = cells.group(self.rows.factor(node), self.rows.weights_for(node));
        Some(one_hot.add_up(&groups, |levels| terms(parent_cells * levels as f64), variables))
    }

    pub fn cost(&self) -> Cost {
        let (rows, nodes) = (self.rows.len() as f64, self.rows.variables());
        let single = 200.0 + 1.5 * rows;
        let Some(width) = OneHot::width(&self.rows) else {
            return Cost::one_by_one(single, nodes);
        };
        let mean_levels = self.rows.total_levels() as f64 / nodes.max(1) as f64;
        let cells = mean_levels.powi(3).min(rows);
        let extensions = 500.0 + 1.5 * rows + width as f64 * (0.015 * rows + cells);
        Cost { single, extensions }
    }
}
