//! The categorical part of the default score: a set of variables scores as its members do apart,
//! plus the evidence that they are associated.

use std::sync::Arc;

use bn_graph::{Node, ParentSet};

use super::cells::Cells;
use super::counting::Counter;
use super::evidence::{CellTerms, Margins, Solo};
use crate::local_score::score_one_by_one;
use crate::{Column, Cost, LocalScore, SetScore};

pub(crate) struct Association {
    counter: Counter,
    ess: f64,
    all_rows: Arc<Margins>,
    /// For each node, on the rows in which it was not forced.
    margins: Vec<Arc<Margins>>,
}

impl Association {
    /// Every column must be categorical.
    pub fn new(columns: &[&Column], ess: f64) -> Self {
        let counter = Counter::new(columns).expect("the caller chose the categories");
        let margins = |weights: &[u8]| {
            let rows = weights.iter().copied().map(u32::from).sum();
            let one = |node| {
                Solo::new(counter.levels(node), rows, ess)
                    .members(&counter.rows.level_counts(node, weights))
            };
            Arc::new(Margins::new((0..columns.len()).map(one).collect(), rows, ess))
        };
        let all_rows = margins(counter.rows.weights());
        let own = |node| match counter.rows.is_ever_forced(node) {
            true => margins(counter.rows.weights_for(node)),
            false => Arc::clone(&all_rows),
        };
        let margins = (0..columns.len()).map(own).collect();
        Self { counter, ess, all_rows, margins }
    }

    fn sums(&self, cells: &mut Cells, weights: &[u8]) -> [f64; 2] {
        let terms = CellTerms::new(self.ess / cells.possible());
        let add = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a + c, b + d];
        cells.counts(weights).into_iter().map(|count| terms.at(count)).fold([0.0; 2], add)
    }
}

impl LocalScore for Association {
    fn nodes(&self) -> usize {
        self.margins.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let (margins, weights) = (&self.margins[node], self.counter.rows.weights_for(node));
        let mut cells = self.counter.cells(parents);
        let margin = self.sums(&mut cells, weights);
        cells.split(self.counter.rows.factor(node));
        margins.conditional(
            margins.members[node],
            margins.of(parents),
            [self.sums(&mut cells, weights), margin],
        )
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let levels = self.counter.levels(node) as f64;
        let terms = |cells: f64| {
            [cells * levels, cells]
                .map(|cells| CellTerms::new(self.ess / cells))
                .map(|terms| move |count| terms.at(count))
        };
        let Some(sums) = self.counter.extension_sums(node, parents, terms, scores.len()) else {
            return score_one_by_one(self, node, parents, scores);
        };
        let margins = &self.margins[node];
        let parents = margins.of(parents);
        for ((score, sums), &extra) in scores.iter_mut().zip(sums).zip(&margins.members) {
            *score = margins.conditional(margins.members[node], parents.and(extra), sums);
        }
    }

    fn shared_set_score(&self, node: Node) -> Option<&dyn SetScore> {
        (!self.counter.rows.is_ever_forced(node)).then_some(self)
    }

    fn cost(&self) -> Cost {
        let Cost { single, extensions } = self.counter.cost();
        Cost { single: single + 50.0, extensions: 1.1 * extensions + 20.0 * self.nodes() as f64 }
    }
}

impl SetScore for Association {
    fn set_score(&self, set: &ParentSet) -> f64 {
        let members = self.all_rows.of(set);
        let sums = self.sums(&mut self.counter.cells(set), self.counter.rows.weights());
        members.log_evidence + self.all_rows.evidence(members, sums)
    }
}
