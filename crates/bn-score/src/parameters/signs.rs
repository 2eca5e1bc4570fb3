//! Whether a parent raises or lowers its child.

use bn_graph::{Node, ParentSet};

use super::gaussian::Gaussian;
use super::rising_levels;
use crate::continuous::{Feature, Features, Map, NormalWishart};
use crate::{PriorMean, Table};

/// The trend of a child in one parent, with its other parents held fixed. It is the sign of the
/// slope in a linear regression, in which levels that rise count as their places.
pub struct Signs {
    gaussian: Gaussian,
    has_order: Vec<bool>,
    /// How far a variable's column as a child is from its column as a parent.
    offset: usize,
}

impl Signs {
    /// `table` is that of [`Parameters::table`](super::Parameters::table).
    pub fn new(table: &Table) -> Self {
        let slices = table.two_slices();
        let rows = slices.as_ref().unwrap_or(table);
        let prior = NormalWishart::new(true, PriorMean::Zero, 1.0, 2.0);
        let usual = Features::new(rows, &prior).expect("standardised columns are never too large");
        let mut features = Features { all: Vec::new(), spans: Vec::new() };
        let (mut unused, mut has_order) = (usual.all.into_iter(), Vec::new());
        for (at, (column, span)) in rows.columns().iter().zip(usual.spans).enumerate() {
            let mut own = Vec::from_iter(unused.by_ref().take(span.len()));
            let rising = rising_levels(column);
            has_order.push(rising.is_some() || column.numbers().is_some());
            if let Some(codes) = rising {
                let map = Map::Levels(places(&codes));
                own = vec![Feature { column: at, map, prior_mean: 0.0, ridge: 0.0 }];
            }
            features.spans.push(features.all.len()..features.all.len() + own.len());
            features.all.extend(own);
        }
        let offset = rows.columns().len() - table.columns().len();
        Self { gaussian: Gaussian::new(rows, features, prior), has_order, offset }
    }

    /// The probability that `parent`, one of `parents`, raises `child`, less that it lowers it.
    /// `None` if either has no order.
    pub fn of(&self, parent: Node, child: Node, parents: &ParentSet) -> Option<f64> {
        if !(self.has_order[parent] && self.has_order[child]) {
            return None;
        }
        let child = child + self.offset;
        let columns = [&parents.without(parent)[..], &[parent, child]].concat();
        let last = columns.len() - 1;
        Some(self.gaussian.regress(child, &columns, &Vec::from_iter(0..last), last).sign_of_last())
    }
}

/// For each level, its place among the rising `codes`, from the middle.
fn places(codes: &[usize]) -> Vec<f64> {
    let mut places = vec![0.0; codes.len()];
    for (place, &code) in codes.iter().enumerate() {
        places[code] = (2 * place + 1) as f64 - codes.len() as f64;
    }
    places
}
