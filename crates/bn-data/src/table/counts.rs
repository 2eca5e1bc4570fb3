//! Tables in which a row stands for a number of cases.

use hashbrown::HashSet;

use super::cells::Meaning;
use super::description::Description;
use super::problem::TableProblem;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::limits::MAX_VARIED_CELLS;
use crate::names::{count, fold, shorten};

/// Repeats each row as often as `counts` says.
pub(super) fn repeat_rows(
    sheet: &mut Sheet,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<(), TableProblem> {
    let Some(name) = &settings.counts else {
        return match undeclared_counts(sheet).filter(|_| settings.time.is_none()) {
            Some(column) => Err(TableProblem::MayBeCounts { column: column.name.clone() }),
            None => Ok(()),
        };
    };
    let cells = &sheet.column("counts", name)?.cells;
    let cases = |row: usize| match cells.meaning_at(row).number() {
        Some(cases) if cases >= 0.0 && cases.fract() == 0.0 => Ok(cases as usize),
        _ => {
            let (place, cell) = (sheet.places.cell(row, name), shorten(&cells.text_at(row)));
            Err(TableProblem::NotACount { place, cell })
        }
    };
    let cases = (0..sheet.rows()).map(cases).collect::<Result<Vec<_>, _>>()?;
    let total = cases.iter().copied().fold(0, usize::saturating_add);
    sheet.check_size(total)?;
    if total * sheet.variables().filter(|c| !c.cells.is_whole()).count() > MAX_VARIED_CELLS {
        return Err(TableProblem::TooLarge);
    }
    let (rows, stood_for) = (count(sheet.rows(), "row"), count(total, "case"));
    description.notes.push(format!("{rows} stand for {stood_for}"));
    let rows = cases.iter().enumerate().flat_map(|(row, &cases)| std::iter::repeat_n(row, cases));
    sheet.select(&Vec::from_iter(rows));
    Ok(())
}

/// The column of whole numbers beside which no combination of the other variables recurs, where
/// its name says that it counts, or samples would hardly all differ.
fn undeclared_counts(sheet: &Sheet) -> Option<&SheetColumn> {
    let may_count = |column: &&SheetColumn| {
        let is_count = |meaning: Meaning| meaning.number() >= Some(0.0);
        column.kind.is_none() && column.cells.is_whole() && column.cells.meanings().all(is_count)
    };
    let is_named = |column: &&SheetColumn| {
        ["freq", "frequency", "count", "counts", "n"].contains(&&*fold(&column.name))
    };
    let named = sheet.variables().filter(may_count).find(is_named);
    let most_varied = || sheet.variables().max_by_key(|column| column.cells.entry_count());
    let candidate = named.or_else(|| most_varied().filter(may_count))?;
    let others = Vec::from_iter(sheet.variables().filter(|other| other.name != candidate.name));
    let combinations: f64 = others.iter().map(|other| other.cells.entry_count() as f64).product();
    let rows = sheet.rows() as f64;
    // The chance that so many samples all differ, if the combinations are equally likely.
    let by_chance = (-rows * (rows - 1.0) / (2.0 * combinations - rows).max(1.0)).exp();
    let are_categories = others.iter().all(|other| 2 * other.cells.entry_count() <= sheet.rows());
    let is_telling = by_chance < 0.01 || (named.is_some() && by_chance < 0.5);
    if !(are_categories && is_telling && rows <= combinations) {
        return None;
    }
    let combination = |row| Vec::from_iter(others.iter().map(|other| other.cells.entry_of(row)));
    let mut seen = HashSet::new();
    (0..sheet.rows()).all(|row| seen.insert(combination(row))).then_some(candidate)
}
