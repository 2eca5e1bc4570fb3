//! Filling the gaps of new rows, and the likelihood of their other cells.

mod filter;
mod tally;

use bn_graph::{Dag, Node};
use rand::Rng;
pub use tally::{Fill, Guess, Tally};

use super::{Parameters, Units};
use crate::{Table, Values};

/// A cell of a new table to which the model gives no chance at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are the cell's place")]
pub struct Unpredictable {
    pub row: usize,
    pub node: Node,
}

/// New rows, ready to be predicted under many graphs.
pub struct Predictor {
    columns: Vec<NewColumn>,
    /// For each row, the row of its parents: itself, an earlier one, or none at the first time.
    sources: Vec<Option<usize>>,
    /// The row and the variable of each missing cell.
    gaps: Vec<(usize, Node)>,
    /// For each row, what takes its likelihood from the working scales to the user's.
    log_slopes: Vec<f64>,
}

struct NewColumn {
    units: Units,
    is_category: bool,
    is_logged: bool,
    /// Zero in a gap.
    working: Vec<f64>,
    /// For each row, the number of its gap.
    gaps: Vec<Option<usize>>,
    /// For each row, whether the variable follows from its parents there.
    is_modelled: Vec<bool>,
}

impl Predictor {
    /// `table` has the model's columns, and its transitions lead to later rows. Those of `logged` hold
    /// the logarithms of the user's values, in which the results are given.
    pub fn new(table: &Table, units: &[Units], logged: &[Node]) -> Result<Self, Unpredictable> {
        let mut sources = Vec::from_iter((0..table.rows()).map(Some));
        if let Some(steps) = table.transitions() {
            sources.fill(None);
            for step in steps.iter().filter(|step| step.before < step.after) {
                sources[step.after] = Some(step.before);
            }
        }
        let (mut columns, mut all_gaps) = (Vec::new(), Vec::new());
        let mut log_slopes = vec![0.0; table.rows()];
        for (node, (column, units)) in table.columns().iter().zip(units).enumerate() {
            let (mut working, mut is_modelled) = (column.values.as_numbers(), column.observed());
            let (mut gaps, is_logged) = (vec![None; table.rows()], logged.contains(&node));
            for (row, value) in working.iter_mut().enumerate() {
                is_modelled[row] &= sources[row].is_some();
                if value.is_nan() {
                    (gaps[row], *value) = (Some(all_gaps.len()), 0.0);
                    all_gaps.push((row, node));
                    continue;
                }
                if is_modelled[row] && !units.is_discrete() {
                    log_slopes[row] +=
                        units.log_slope(*value) - if is_logged { *value } else { 0.0 };
                }
                *value = units.working(*value).ok_or(Unpredictable { row, node })?;
            }
            let (units, is_category) =
                (units.clone(), matches!(column.values, Values::Categorical { .. }));
            columns.push(NewColumn { units, is_category, is_logged, working, gaps, is_modelled });
        }
        Ok(Self { columns, sources, gaps: all_gaps, log_slopes })
    }

    /// The cells that count towards the likelihood: those present, unless they were forced or start
    /// a time course.
    pub fn scored_cells(&self) -> usize {
        let cells = self.columns.iter().flat_map(|c| c.gaps.iter().zip(&c.is_modelled));
        cells.filter(|(gap, is_modelled)| gap.is_none() && **is_modelled).count()
    }

    /// The predictions of one graph.
    pub fn given(&self, parameters: &dyn Parameters, graph: &Dag, rng: &mut impl Rng) -> Tally {
        filter::predict(self, parameters, graph, rng)
    }
}
