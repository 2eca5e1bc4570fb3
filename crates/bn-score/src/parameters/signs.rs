//! Whether a parent raises or lowers its child.

use bn_graph::{Node, ParentSet};

use super::gaussian::Gaussian;
use super::rising_levels;
use crate::continuous::NormalWishart;
use crate::{Column, PriorMean, Table, Values};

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
        let numbers = table.map(|column| {
            let Some(codes) = rising_levels(column) else { return column.clone() };
            let mut places = vec![0.0; codes.len()];
            codes.iter().zip(0..).for_each(|(&code, place)| places[code] = f64::from(place));
            let values = column.values.as_numbers().into_iter().map(|code| places[code as usize]);
            Column { values: Values::Continuous(values.collect()), ..column.clone() }
        });
        let has_order = numbers.columns().iter().map(|column| column.numbers().is_some()).collect();
        let rows = numbers.two_slices().unwrap_or(numbers);
        let prior = NormalWishart::new(true, PriorMean::Zero, 1.0, 2.0);
        Self {
            gaussian: Gaussian::new(&rows, prior)
                .expect("standardised columns are never too large"),
            has_order,
            offset: rows.columns().len() - table.columns().len(),
        }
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
