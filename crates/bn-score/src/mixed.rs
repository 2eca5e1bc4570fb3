//! A conditional Gaussian score for tables with both kinds of column.
//!
//! A set of variables scores as BDeu on its categorical members plus BGe on its continuous
//! members within each combination of categories. A node scores as its family less its parents,
//! as in Andrews, Ramsey and Cooper (2018), so an edge may join any two kinds of variable and
//! equivalent graphs score alike.

use bn_graph::{Node, ParentSet};

use crate::categorical::{Cells, Factor, Rising};
use crate::continuous::NormalWishart;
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

    fn numbers(&self, node: Node) -> Option<(&[f64], f64)> {
        match &self.columns[node] {
            Prepared::Numbers { values, prior_mean } => Some((values, *prior_mean)),
            Prepared::Categories { .. } => None,
        }
    }

    fn factor(&self, node: Node) -> Option<Factor<'_>> {
        match &self.columns[node] {
            Prepared::Categories { levels, codes } => Some(Factor { levels: *levels, codes }),
            Prepared::Numbers { .. } => None,
        }
    }

    /// The score of `set`, and what each of the continuous `extras` would add to it.
    fn joint(
        &self,
        set: &ParentSet,
        extras: &[Node],
        observed: Option<&[bool]>,
    ) -> (f64, Vec<f64>) {
        let (numbers, means): (Vec<_>, Vec<_>) =
            extras.iter().chain(set.iter()).filter_map(|&node| self.numbers(node)).unzip();
        let given = Vec::from_iter(extras.len()..numbers.len());
        let mut cells = Cells::of(self.rows, set.iter().filter_map(|&node| self.factor(node)));
        let rising = Rising::from(self.ess / cells.possible());
        let (indices, bound) = cells.indices();
        let mut members = vec![Vec::new(); bound];
        for row in (0..self.rows).filter(|&row| observed.is_none_or(|observed| observed[row])) {
            members[indices[row] as usize].push(row);
        }
        let (mut total, mut gains) = (0.0, vec![0.0; extras.len()]);
        for rows in members.iter().filter(|rows| !rows.is_empty()) {
            let (joint, conditionals) = self.prior.marginals(rows, &numbers, &means, &given);
            total += rising.at(rows.len() as u32) + joint;
            gains.iter_mut().zip(conditionals).for_each(|(gain, conditional)| *gain += conditional);
        }
        (total, gains)
    }
}

impl LocalScore for Mixed {
    fn nodes(&self) -> usize {
        self.columns.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let observed = self.observed[node].as_deref();
        self.joint(&parents.with(node), &[], observed).0 - self.joint(parents, &[], observed).0
    }

    /// A continuous parent leaves the cells as they are, so all of them take one pass.
    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let (family, observed) = (parents.with(node), self.observed[node].as_deref());
        let others = (0..scores.len()).filter(|other| !family.contains(other));
        let (continuous, categorical): (Vec<_>, Vec<_>) =
            others.partition(|&other| self.numbers(other).is_some());
        let (above, below) = (
            self.joint(&family, &continuous, observed),
            self.joint(parents, &continuous, observed),
        );
        for (index, &extra) in continuous.iter().enumerate() {
            scores[extra] = (above.0 + above.1[index]) - (below.0 + below.1[index]);
        }
        categorical
            .into_iter()
            .for_each(|extra| scores[extra] = self.score(node, &parents.with(extra)));
    }

    fn shared_set_score(&self, node: Node) -> Option<&dyn SetScore> {
        self.observed[node].is_none().then_some(self)
    }

    fn cost(&self) -> Cost {
        // A typical family has two categorical members and four continuous ones.
        let levels = Vec::from_iter(
            (0..self.nodes()).filter_map(|node| Some(self.factor(node)?.levels as f64)),
        );
        let mean_levels = levels.iter().sum::<f64>() / levels.len().max(1) as f64;
        let rows = self.rows as f64;
        let single = 2000.0 * mean_levels.powi(2).clamp(1.0, rows.max(1.0)) + 25.0 * rows;
        let passes = 1.0 + levels.len() as f64 + (self.nodes() - levels.len()) as f64 / 6.0;
        Cost { single, extensions: single * passes }
    }
}

impl SetScore for Mixed {
    fn set_score(&self, set: &ParentSet) -> f64 {
        self.joint(set, &[], None).0
    }
}
