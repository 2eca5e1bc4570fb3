//! The totals, means and spreads that people add below a table.

use crate::number::Notation;
use crate::records::Record;

const STATISTICS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "avg",
    "median",
    "stdev",
    "std dev",
];
/// These could also name a sample or a category, so they count only beside one of the above.
const COMPANIONS: [&str; 13] = [
    "sd", "s.d.", "std", "se", "sem", "s.e.m.", "cv", "variance", "min", "max", "n", "count",
    "range",
];

/// The rows that look like statistics of the others.
#[derive(Default)]
pub(super) struct Footer(Vec<(usize, &'static str)>);

impl Footer {
    /// Notes a row that has a statistic's name, followed by nothing but numbers.
    pub fn see_record(&mut self, row: usize, record: &Record) {
        let number = |at| {
            let cell = record.lossy(at).replace(',', ".");
            cell.is_empty() || Notation::PLAIN.parse(&cell).is_some()
        };
        let word = word(&record.cells[0]).filter(|_| (1..record.cells.len()).all(number));
        self.0.extend(word.map(|word| (row, word)));
    }

    pub fn see_label(&mut self, row: usize, label: &str) {
        self.0.extend(word(label.as_bytes()).map(|word| (row, word)));
    }

    /// The names of the statistics that end a table of so many `rows`. A name that recurs is a category.
    pub fn names(&self, rows: usize) -> Vec<&'static str> {
        let is_single = |name| self.0.iter().filter(|&&(_, other)| other == name).count() == 1;
        let last = self.0.iter().rev().zip((2..rows).rev());
        let last = last.take_while(|&(&(row, name), place)| row == place && is_single(name));
        let mut names = Vec::from_iter(last.map(|(&(_, name), _)| name));
        names.reverse();
        if names.iter().any(|name| STATISTICS.contains(name)) { names } else { Vec::new() }
    }
}

fn word(label: &[u8]) -> Option<&'static str> {
    let label = label.trim_ascii();
    let label = label.strip_suffix(b":").unwrap_or(label);
    STATISTICS
        .into_iter()
        .chain(COMPANIONS)
        .find(|word| label.eq_ignore_ascii_case(word.as_bytes()))
}
