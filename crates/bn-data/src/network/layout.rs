//! What the reader of each format does.

use super::links::Network;
use super::problem::NetworkProblem;
use super::settings::Numbers;
use crate::names::shorten;
use crate::number::{Notation, is_missing};

/// A line's number and cells.
pub(super) type Row = (u64, Vec<String>);

/// Reads the lines of one format.
pub(super) trait Layout {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem>;

    /// Says what the format tells of the numbers that were read.
    fn finish(&self, network: &mut Network) -> Result<Evidence, NetworkProblem>;
}

/// What a format tells of a file's numbers.
pub(super) enum Evidence {
    /// The edges have none.
    NoNumbers,
    /// Their meaning is documented.
    Known(Numbers),
    /// Nothing but, perhaps, the name of their column.
    Unknown(Option<String>),
}

/// The number in a cell, with 1 and 0 for true and false, and NaN for none.
pub(super) fn parse(cell: &str, notation: Notation) -> Option<f64> {
    let truth = || ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word));
    let number = notation.parse(cell).or_else(|| truth().map(|truth| truth as f64));
    number.or_else(|| is_missing(cell).then_some(f64::NAN))
}

/// The number in a cell that must have one.
pub(super) fn number(
    (line, cells): &Row,
    at: usize,
    notation: Notation,
) -> Result<f64, NetworkProblem> {
    let cell = cells.get(at).map_or("", String::as_str);
    let problem =
        || NetworkProblem::NotANumber { line: *line, column: at + 1, cell: shorten(cell) };
    parse(cell, notation).filter(|number| !number.is_nan()).ok_or_else(problem)
}

/// A column's name in lower case and without punctuation.
pub(super) fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
