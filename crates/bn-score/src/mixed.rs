//! A conditional Gaussian score for tables with both kinds of column.
//!
//! A set of variables scores as BDeu on its categorical members plus BGe on its continuous
//! members within each combination of categories. A node scores as its family less its parents,
//! as in Andrews, Ramsey and Cooper (2018), so an edge may join any two kinds of variable and
//! equivalent graphs score alike.

use bn_graph::{Node, ParentSet};

use crate::categorical::{Cells, Factor, Rising};
use crate::continuous::{Moments, NormalWishart};
use crate::{Cost, LocalScore, ScoreError, SetScore, Table, Values};

pub(crate) struct Mixed {
    ess: f64,
    prior: NormalWishart,
    rows: usize,
    columns: Vec<Prepared>,
    /// For each node that was ever forced, whether each row counts towards its score.
    observed: Vec<Option<Vec<bool>>>,
}

enum Prepared {
    Categories { levels: usize, codes: Vec<u8> },
    Numbers { values: Vec<f64>, prior_mean: f64 },
}

impl Mixed {
    pub fn new(table: &Table, ess: f64, prior: NormalWishart) -> Result<Self, ScoreError> {
        let (mut columns, mut observed) = (Vec::new(), Vec::new());
        for column in table.columns() {
            observed.push((!column.forced.is_empty()).then(|| column.observed()));
            columns.push(match &column.values {
                Values::Categorical { levels, codes } => {
                    Prepared::Categories { levels: levels.len(), codes: codes.clone() }
                }
                Values::Continuous(values) => {
                    let (values, prior_mean) = prior.prepare(&column.name, values)?;
                    Prepared::Numbers { values, prior_mean }
                }
            });
        }
        Ok(Self { ess, prior, rows: table.rows(), columns, observed })
    }

    fn joint(&self, set: &ParentSet, observed: Option<&[bool]>) -> f64 {
        let (mut factors, mut numbers, mut means) = (Vec::new(), Vec::new(), Vec::new());
        for &node in set.iter() {
            match &self.columns[node] {
                Prepared::Categories { levels, codes } => {
                    factors.push(Factor { levels: *levels, codes })
                }
                Prepared::Numbers { values, prior_mean } => {
                    numbers.push(values);
                    means.push(*prior_mean);
                }
            }
        }
        let mut cells = Cells::of(self.rows, factors);
        let rising = Rising::from(self.ess / cells.possible());
        let (indices, bound) = cells.indices();
        let mut members = vec![Vec::new(); bound];
        for row in (0..self.rows).filter(|&row| observed.is_none_or(|observed| observed[row])) {
            members[indices[row] as usize].push(row);
        }
        let cell_score = |rows: &Vec<usize>| {
            let moments = Moments::of_rows(rows, &numbers);
            rising.at(rows.len() as u32) + self.prior.conditionals(&moments, &means).sum::<f64>()
        };
        members.iter().filter(|rows| !rows.is_empty()).map(cell_score).sum()
    }
}

impl LocalScore for Mixed {
    fn nodes(&self) -> usize {
        self.columns.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let observed = self.observed[node].as_deref();
        self.joint(&parents.with(node), observed) - self.joint(parents, observed)
    }

    fn shared_set_score(&self, node: Node) -> Option<&dyn SetScore> {
        self.observed[node].is_none().then_some(self)
    }

    fn cost(&self) -> Cost {
        Cost::one_by_one(4000.0 + 10.0 * self.rows as f64, self.nodes())
    }
}

impl SetScore for Mixed {
    fn set_score(&self, set: &ParentSet) -> f64 {
        self.joint(set, None)
    }
}
