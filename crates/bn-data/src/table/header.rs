//! Finding the line of names.

use std::collections::BTreeSet;

use super::description::Description;
use super::labels::all_different;
use super::problem::TableProblem;
use super::settings::DataSettings;
use crate::names::count;
use crate::number::Notation;
use crate::records::{Record, Records, clean};

/// The names of a file's columns.
pub(super) struct Header {
    /// The last line before the data.
    pub line: u64,
    /// One name per cell of a row. That of R's row names is empty.
    pub names: Vec<String>,
}

impl Header {
    /// Finds the header, and leaves only rows below it in the sample.
    pub fn take(
        records: &mut Records,
        settings: &DataSettings,
        description: &mut Description,
    ) -> Result<Self, TableProblem> {
        records.sample.retain(|record| !settings.skip_lines.contains(&record.line));
        let (line, mut names) = match settings.header_row.as_ref().map(|lines| lines.as_slice()) {
            Some([] | [0]) => {
                let width = records.sample.iter().map(Record::extent).max().unwrap_or(0);
                let names = (1..=width).map(|at| format!("V{at}")).collect();
                return Ok(Self { line: 0, names });
            }
            Some(lines) => take_lines(records, lines)?,
            None => take_below_titles(records, description)?,
        };
        let body = &records.sample;
        let one_longer = body.iter().all(|record| record.cells.len() == names.len() + 1);
        if one_longer && body.iter().any(|record| record.extent() > names.len()) {
            names.insert(0, String::new());
        }
        let header = Self { line, names };
        if settings.header_row.is_none() {
            header.check_is_not_data(body, description)?;
        }
        Ok(header)
    }

    /// Numbers can be names, such as gene identifiers or rising wavelengths. Names that recur
    /// in their own columns, and fractions in no order, are data.
    fn check_is_not_data(
        &self,
        body: &[Record],
        description: &mut Description,
    ) -> Result<(), TableProblem> {
        let named = || self.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let number = |name: &str| Notation::PLAIN.parse(&name.replace(',', "."));
        let numbers: Vec<_> = named().filter_map(|(_, name)| number(name)).collect();
        let rising = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
        let like_data = |(at, name): (usize, &String)| {
            number(name).is_some_and(|number| number.fract() != 0.0 || number < 0.0)
                || body
                    .iter()
                    .any(|record| record.lossy(at) == *name && !self.is_repeated_by(record))
        };
        let beside_a_label = usize::from(numbers.len() > 1);
        let mut cells = named().skip(beside_a_label).peekable();
        if !rising && cells.peek().is_some() && cells.all(like_data) {
            return Err(TableProblem::NoHeader { line: self.line });
        }
        if !numbers.is_empty() && numbers.len() + beside_a_label >= named().count() {
            description.warnings.push(format!(
                "the numbers on line {} are taken as names; if they are data, set `header_row = 0`",
                self.line
            ));
        }
        Ok(())
    }

    /// Whether a row holds the names again, as where two files were joined. Numbers, and a lone
    /// name, could as well be values.
    pub fn is_repeated_by(&self, record: &Record) -> bool {
        let same = |(cell, name): (&[u8], &String)| {
            clean(cell)
                .is_some_and(|cell| cell.trim_start_matches('\u{feff}').trim_matches('"') == name)
        };
        record.cells.len() == self.names.len()
            && record.cells.iter().zip(&self.names).all(same)
            && self.names.iter().filter(|name| name.contains(char::is_alphabetic)).count() > 1
            && all_different(self.names.iter().filter(|name| !name.is_empty()))
    }

    /// Checks that a row has a cell under each name, and nothing beyond the header.
    pub fn check_width(&self, record: &Record) -> Result<(), TableProblem> {
        let (found, expected) = (record.cells.len(), self.names.len());
        let fits = match self.names.get(found..) {
            Some(absent) => absent.iter().all(String::is_empty),
            None => record.extent() <= expected,
        };
        if fits { Ok(()) } else { Err(TableProblem::Ragged { line: record.line, found, expected }) }
    }
}

/// The first line that is no title, and its cells.
fn take_below_titles(
    records: &mut Records,
    description: &mut Description,
) -> Result<(u64, Vec<String>), TableProblem> {
    let width = records.width();
    let at = records.sample.iter().position(|record| !record.is_title(width)).unwrap_or(0);
    let header = records.sample.drain(..records.sample.len().min(at + 1)).next_back();
    let header = header.ok_or(TableProblem::TooFewRows(0))?;
    if at > 0 {
        let (line, titles) = (header.line, count(at, "line"));
        description.notes.push(format!("the names are on line {line}; {titles} above it not read"));
    }
    Ok((header.line, header.texts()?))
}

/// The last of `lines`, and the names. A column takes its name from the last line that gives one.
/// Where names recur, as below the headings of groups, those of the lines above go in front.
fn take_lines(records: &mut Records, lines: &[u64]) -> Result<(u64, Vec<String>), TableProblem> {
    let (mut last, mut names, mut joined) = (0, Vec::<String>::new(), Vec::<String>::new());
    for line in BTreeSet::from_iter(lines.iter().copied()) {
        records.skip_to(line)?;
        if records.sample.first().is_none_or(|record| record.line != line) {
            return Err(TableProblem::NoSuchHeader { line });
        }
        let cells = records.sample.remove(0).texts()?;
        names.resize(names.len().max(cells.len()), String::new());
        joined.resize(names.len(), String::new());
        for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if names[at] != cell {
                joined[at] = format!("{} {cell}", joined[at]).trim().into();
                names[at] = cell;
            }
        }
        last = line;
    }
    let differ = all_different(names.iter().filter(|name| !name.is_empty()));
    Ok((last, if differ { names } else { joined }))
}
