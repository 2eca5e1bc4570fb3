//! The paper's baseline: association within each pair of binary variables.

use anyhow::{Result, bail};
use bn_score::{Table, Values};

use crate::experiment::networks::all_edges;

pub const NAME: &str = "Log odds ratio";

/// The absolute log odds ratio of each pair. Half a row in each cell keeps it finite.
pub fn log_odds_ratios(table: &Table) -> Result<Vec<f64>> {
    let mut columns = Vec::new();
    for column in table.columns() {
        match &column.values {
            Values::Categorical { levels, codes } if levels.len() == 2 => columns.push(codes),
            _ => bail!("the log odds ratio needs two levels, which {:?} lacks", column.name),
        }
    }
    let ratios = all_edges(columns.len()).map(|edge| {
        let mut cells = [[0.5_f64; 2]; 2];
        for (&x, &y) in columns[edge.from].iter().zip(columns[edge.to]) {
            cells[usize::from(x)][usize::from(y)] += 1.0;
        }
        (cells[0][0] * cells[1][1] / (cells[0][1] * cells[1][0])).ln().abs()
    });
    Ok(ratios.collect())
}
