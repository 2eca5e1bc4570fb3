//! Reading the oracle files, whose values were computed by other programs.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::collections::BTreeSet;
use std::path::PathBuf;

use bn_score::{Column, Table, Values};

pub fn oracle(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/oracles", name].iter().collect()
}

pub fn records(name: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_path(oracle(name)).unwrap().records().map(Result::unwrap).collect()
}

/// Columns with a decimal point are continuous, and `intervened` names each row's forced column.
pub fn table(name: &str) -> Table {
    let header = csv::Reader::from_path(oracle(name)).unwrap().headers().unwrap().clone();
    let rows = records(name);
    let target = header.iter().position(|name| name == "intervened");
    let column = |(index, name): (usize, &str)| {
        let cells = || rows.iter().map(|row| &row[index]);
        let values = if cells().any(|cell| cell.contains('.')) {
            Values::Continuous(cells().map(|cell| cell.parse().unwrap()).collect())
        } else {
            let levels = Vec::from_iter(BTreeSet::from_iter(cells()));
            let codes = cells().map(|cell| levels.binary_search(&cell).unwrap() as u8).collect();
            Values::coded(levels.len(), codes)
        };
        let forced = (0..rows.len()).filter(|&row| target.is_some_and(|t| &rows[row][t] == name));
        Column { forced: forced.collect(), ..Column::new(name, values) }
    };
    let variables = header.iter().enumerate().filter(|&(index, _)| Some(index) != target);
    Table::new(variables.map(column).collect()).unwrap()
}
