//! Telling variables from labels, remarks and dates, and categories from numbers with a typo.

use hashbrown::HashSet;

use super::cells::{Cells, Meaning};
use super::description::Description;
use super::labels::{self, all_different};
use super::levels::{distinct_numbers, identity};
use super::problem::TableProblem;
use super::setting_values::Kind;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::calendar::is_date_or_time;
use crate::limits::MAX_VARIABLES;
use crate::names::{list, shorten};
use crate::number::{Notation, Quantity};
use crate::place::Places;

/// More different values than this are no codes for categories, without further evidence.
const FEW_LEVELS: usize = 10;

const TURN_ROUND: &str = "each line is read as a sample; if each is a gene or another variable, \
    set `variables_in_rows = true` and choose some with `columns`";

/// Leaves as variables only the columns that are.
pub(super) fn assign(
    sheet: &mut Sheet,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<(), TableProblem> {
    for (key, name) in settings.design_columns() {
        sheet.column(key, name)?;
    }
    let (rows, mut dates) = (sheet.rows(), Vec::new());
    for (order, column) in sheet.columns.iter_mut().enumerate() {
        let (name, is_guessed) = (&column.name, column.kind.is_none());
        let reason = if !column.is_variable {
            let Some(key) = settings.design_key(name) else { continue };
            key.replace('_', " ")
        } else if is_guessed && holds_dates(&column.cells) {
            dates.push(name.clone());
            "dates or times".into()
        } else if name.is_empty() || holds_labels(column, order == 0, &sheet.places)? {
            let is_long = name.is_empty() && rows > MAX_VARIABLES;
            if !settings.variables_in_rows && (is_long || labels::names_variables(name)) {
                description.warnings.push(TURN_ROUND.into());
            }
            if order > 0 && column.cells.has_gaps() { "remarks" } else { "row labels" }.into()
        } else {
            continue;
        };
        description.leave_out(name, &reason);
        column.is_variable = false;
    }
    if !dates.is_empty() {
        let names = list(dates);
        let note = format!(
            "to use dates or times, name them in `time`, `continuous` or `categorical`: {names}"
        );
        description.notes.push(note);
    }
    let dated = list(sheet.variables().map(|c| &c.name).filter(|name| is_date_or_time(name)));
    if !dated.is_empty() {
        description.warnings.push(format!(
            "variables named by a date or a time, as a spreadsheet makes of the gene SEPT2: {dated}"
        ));
    }
    sheet.columns.retain(|c| c.is_variable || settings.design_key(&c.name).is_some());
    match sheet.variables().count() > MAX_VARIABLES {
        true => Err(TableProblem::TooManyVariables),
        false => Ok(()),
    }
}

fn holds_dates(cells: &Cells) -> bool {
    cells.numbers().next().is_none()
        && cells.words().next().is_some()
        && cells.words().all(|entry| is_date_or_time(&cells.text(entry)))
}

/// Whether a column names the rows or remarks on them. Fails for stray text among numbers.
fn holds_labels(column: &SheetColumn, first: bool, places: &Places) -> Result<bool, TableProblem> {
    let (cells, is_guessed) = (&column.cells, column.kind.is_none());
    if is_guessed && holds_row_numbers(column, first) {
        return Ok(true);
    }
    let Some(word) = cells.words().next() else { return Ok(false) };
    if column.kind == Some(Kind::Continuous) || (is_guessed && is_meant_as_numbers(cells, first)) {
        let (place, cell) = (places.cell(cells.row_of(word), &column.name), cells.text(word));
        let digits = Quantity::of(&cell).map_or(&*cell, |quantity| quantity.digits);
        return Err(match (Notation::ambiguous_mark(digits), shorten(&cell)) {
            (Some((fraction, thousands)), cell) => {
                TableProblem::AmbiguousNumber { place, cell, thousands, fraction }
            }
            (None, cell) => TableProblem::NotANumber { place, cell },
        });
    }
    let present = cells.count(|meaning| meaning != Meaning::Missing);
    let different = different_values(cells);
    Ok(is_guessed && (different == present || (different > FEW_LEVELS && 2 * different > present)))
}

fn different_values(cells: &Cells) -> usize {
    let present = (0..cells.entry_count()).filter(|&at| cells.meaning(at) != Meaning::Missing);
    let texts = present.map(|entry| cells.text(entry));
    match cells.entry_count() <= bn_score::MAX_LEVELS {
        true => HashSet::<_>::from_iter(texts.map(|text| identity(&text))).len(),
        false => HashSet::<_>::from_iter(texts).len(),
    }
}

/// Different whole numbers under a name such as "id", or a first column that runs 1, 2, 3 or
/// 0, 1, 2 for longer than codes for categories would.
fn holds_row_numbers(SheetColumn { name, cells, .. }: &SheetColumn, first: bool) -> bool {
    let counts_from =
        |start: u32| cells.meanings().zip(start..).all(|(is, n)| is == Meaning::Number(n.into()));
    let is_counter = first
        && cells.entry_count() == cells.rows().max(FEW_LEVELS + 1)
        && (counts_from(0) || counts_from(1));
    is_counter
        || (labels::is_identifier(name)
            && cells.is_whole()
            && different_values(cells) == cells.count(|meaning| meaning != Meaning::Missing))
}

/// Whether the text in a column is a fault, and not a level like the "3+" in 1, 2, 3+.
fn is_meant_as_numbers(cells: &Cells, first: bool) -> bool {
    let words = || cells.words().map(|entry| cells.text(entry));
    let is_varied = cells.entry_count() > (2 * FEW_LEVELS).min(cells.rows() / 2);
    let is_quantity = |cell: &str| is_number_like(cell) && (!first || cell.contains(['.', ',']));
    if is_varied && words().all(|word| is_quantity(&word)) {
        return true;
    }
    let numbers = distinct_numbers(cells);
    if numbers.is_empty() {
        return false;
    }
    let number_rows = cells.count(|meaning| meaning.number().is_some());
    let word_rows = cells.count(|meaning| meaning == Meaning::Text);
    let is_measured = numbers.len() > FEW_LEVELS || !cells.is_whole();
    let no_word_recurs = word_rows == cells.words().count() && all_different(words());
    let is_one_mark = words().all(|word| Some(word) == words().next());
    (number_rows >= word_rows && (is_measured || no_word_recurs)) || (is_measured && is_one_mark)
}

/// Whether text is a number with a unit, a bound or separators, as in "5 mg", "<0.1" or "1,234".
fn is_number_like(cell: &str) -> bool {
    let number = Quantity::of(cell).filter(|quantity| quantity.unit[1].is_empty());
    let number = number.map_or(cell, |quantity| quantity.digits);
    let number = number.trim_start_matches(['<', '>', '$', '€', '£', '-', '(', ' ']);
    let number = number.trim_end_matches(|c: char| c.is_alphabetic() || "%/°€-) ".contains(c));
    !number.is_empty() && number.chars().all(|c| c.is_numeric() || ".,．".contains(c))
}
