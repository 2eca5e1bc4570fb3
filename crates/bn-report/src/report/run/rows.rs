//! What the tables about edges have in common.

use crate::estimates::EdgeEstimates;
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

/// The most rows in a list of edges, other than the table of all edges.
const MAX_LISTED: usize = 500;

/// The cells under "From" and "To".
pub(super) fn ends(edges: &EdgeEstimates, (from, to): (usize, usize)) -> Vec<Cell> {
    vec![edges.names[from].as_str().into(), edges.names[to].as_str().into()]
}

/// The cells under "From", "To", "Probability" and "MCSE".
pub(super) fn estimated(edges: &EdgeEstimates, (from, to): (usize, usize)) -> Vec<Cell> {
    let estimate = edges.estimate(from, to);
    let numbers = vec![Cell::Probability(estimate.value), Cell::Number(estimate.mcse, 4)];
    [ends(edges, (from, to)), numbers].concat()
}

/// Adds what the rows mean and a table of the first of them, or else says that there are none.
pub(super) fn with_list(
    section: Section,
    meaning: &str,
    header: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> Section {
    let mut rows = Vec::from_iter(rows);
    if rows.is_empty() {
        return section.prose("None.");
    }
    let mut section = section.prose(meaning);
    if rows.len() > MAX_LISTED {
        section = section.prose(&format!("The first {MAX_LISTED} of {} are listed.", rows.len()));
        rows.truncate(MAX_LISTED);
    }
    section.table(Table::new(header.iter().copied()).rows(rows))
}
