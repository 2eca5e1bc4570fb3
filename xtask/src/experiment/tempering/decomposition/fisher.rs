//! Fisher's z test of a partial correlation.

use std::f64::consts::SQRT_2;

use anyhow::{Result, bail};
use bn_graph::Node;
use bn_score::{Table, Values};

use crate::experiment::statistics::correlation;

/// The correlations of a table of continuous columns.
pub struct PartialCorrelations {
    matrix: Vec<Vec<f64>>,
    rows: usize,
}

impl PartialCorrelations {
    pub fn new(table: &Table) -> Result<Self> {
        let mut columns = Vec::new();
        for column in table.columns() {
            let Values::Continuous(values) = &column.values else {
                bail!("recursive decomposition needs numbers, but {:?} is categorical", column.name)
            };
            columns.push(values);
        }
        let with_all = |x: &&Vec<f64>| columns.iter().map(|y| correlation(x, y)).collect();
        Ok(Self { matrix: columns.iter().map(with_all).collect(), rows: table.rows() })
    }

    /// The two-sided p-value of no partial correlation between `u` and `v`.
    pub fn p_value(&self, u: Node, v: Node, given: &[Node]) -> f64 {
        let nodes = [&[u, v], given].concat();
        let row = |&from: &Node| Vec::from_iter(nodes.iter().map(|&to| self.matrix[from][to]));
        let mut block = Vec::from_iter(nodes.iter().map(row));
        // Regress the given variables out, the last first.
        for last in (2..nodes.len()).rev() {
            let pivot = block.swap_remove(last);
            for row in &mut block {
                let slope = row[last] / pivot[last];
                row.iter_mut().zip(&pivot).for_each(|(entry, part)| *entry -= slope * part);
            }
        }
        let partial = block[0][1] / (block[0][0] * block[1][1]).sqrt();
        let freedom = self.rows.saturating_sub(given.len() + 3) as f64;
        libm::erfc(partial.abs().atanh() * freedom.sqrt() / SQRT_2)
    }
}
