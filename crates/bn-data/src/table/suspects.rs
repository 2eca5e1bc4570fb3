//! Cells, rows and whole tables that may not be measurements.

use hashbrown::HashMap;

use super::cells::{Cells, Meaning};
use super::description::Description;
use super::levels::{distinct_numbers, identity};
use super::problem::TableProblem;
use super::setting_values::{Kind, Scalar};
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::names::{abridge, fold, shorten};

/// With so many rows for each level, a level of one row stands out.
const ROWS_PER_LEVEL: usize = 10;

pub(super) fn check(
    sheet: &Sheet,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<(), TableProblem> {
    if is_symmetric(sheet) {
        return Err(TableProblem::Symmetric);
    }
    let undeclared = Vec::from_iter(sheet.variables().filter(|column| column.levels.is_none()));
    let real = Vec::from_iter(settings.not_missing.iter().map(Scalar::to_string));
    for &SheetColumn { name, cells, kind, .. } in &undeclared {
        let code = far_number(cells, &real).filter(|_| *kind != Some(Kind::Categorical));
        if let Some(entry) = code.or_else(|| mark(cells, &real)) {
            let place = sheet.places.cell(cells.row_of(entry), name);
            let number = cells.meaning(entry).number().map(|number| number.to_string());
            let value = number.unwrap_or_else(|| format!("{:?}", cells.text(entry)));
            return Err(TableProblem::MayBeMissing { place, value });
        }
    }
    check_lone_values(&undeclared, sheet, description)
}

/// Whether the table is square, and its own mirror image wherever it has both cells.
fn is_symmetric(sheet: &Sheet) -> bool {
    let (columns, size) = (Vec::from_iter(sheet.variables()), sheet.rows());
    let number = |row, column: usize| columns[column].cells.meaning_at(row).number();
    let mirrored = |row, column| match (number(row, column), number(column, row)) {
        (Some(below), Some(above)) => (below - above).abs() <= 1e-9 * below.abs(),
        (below, above) => below.or(above).is_some(),
    };
    size > 2
        && columns.len() == size
        && columns.iter().any(|column| !column.cells.is_whole())
        && (0..size).all(|row| (0..row).all(|column| mirrored(row, column)))
}

/// The entry of a mark such as `*` or `?` among words or numbers.
fn mark(cells: &Cells, real: &[String]) -> Option<usize> {
    let is_mark = |entry: usize| {
        let text = cells.text(entry);
        !text.contains(char::is_alphanumeric)
            || ["n.a.", "n.d.", "missing"].contains(&&*fold(&text))
    };
    let found = cells.words().find(|&at| is_mark(at) && !real.iter().any(|r| *r == cells.text(at)));
    found.filter(|_| cells.numbers().next().is_some() || !cells.words().all(is_mark))
}

/// Whether a number is one of the codes that surveys and instruments use for no value.
fn is_code(number: f64) -> bool {
    const CODES: [u32; 17] =
        [9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 7777, 8888, 9998, 9999, 99_999, 999_999];
    let size = number.abs();
    (f64::from(size as u32) == size && CODES.contains(&(size as u32)))
        || [99.9, 999.9, 9999.9, 99.99, 999.99].contains(&size)
}

/// The entry of a number far outside the rest. A usual code need not be as far out as another,
/// nor recur if it is a long one. 0, 1 and fractions are measurements, however far out.
fn far_number(cells: &Cells, real: &[String]) -> Option<usize> {
    let range = |keep: &dyn Fn(f64) -> bool| {
        let widen = |(low, high): (f64, f64), x: f64| (low.min(x), high.max(x));
        cells.numbers().filter(|&x| keep(x)).fold((f64::INFINITY, f64::NEG_INFINITY), widen)
    };
    let [[lowest, next_lowest], [highest, next_highest]] = extremes(cells);
    let is_far = |&value: &f64| {
        let (low, high) = match value {
            _ if is_code(value) => range(&|x| x != value && !(is_code(x) && x.abs() > 9.0)),
            _ if value == lowest => (next_lowest, highest),
            _ => (lowest, next_highest),
        };
        let ranges_away = (low - value).max(value - high) / (high - low);
        let recurs = || cells.count(|meaning| meaning == Meaning::Number(value)) > 1;
        match is_code(value) {
            _ if value == 0.0 || high <= low || real.contains(&value.to_string()) => false,
            true => {
                (ranges_away > 2.0 || (value < 0.0 && low >= 0.0))
                    && (value.abs() > 99.0 || recurs())
            }
            false if value.fract() != 0.0 || value == 1.0 => false,
            false => ranges_away > 10.0 && recurs() && distinct_numbers(cells).len() > 10,
        }
    };
    let value = [lowest, highest].into_iter().filter(|value| value.is_finite()).find(is_far)?;
    cells.meanings().position(|meaning| meaning == Meaning::Number(value))
}

/// The two lowest different numbers, and the two highest.
fn extremes(cells: &Cells) -> [[f64; 2]; 2] {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    for x in cells.numbers() {
        if x < low[1] && x != low[0] {
            low = [low[0].min(x), low[0].max(x)];
        }
        if x > high[1] && x != high[0] {
            high = [high[0].max(x), high[0].min(x)];
        }
    }
    [low, high]
}

/// Refuses a row of values that occur nowhere else, and warns of such a word.
fn check_lone_values(
    columns: &[&SheetColumn],
    sheet: &Sheet,
    description: &mut Description,
) -> Result<(), TableProblem> {
    let (mut by_row, mut words) = (HashMap::<_, usize>::new(), Vec::new());
    for SheetColumn { name, cells, .. } in columns {
        if ROWS_PER_LEVEL * cells.entry_count() > sheet.rows() || cells.entry_count() > 100 {
            continue;
        }
        for row in cells.lone_rows() {
            let (meaning, text) = (cells.meaning_at(row), cells.text_at(row));
            let is_same = |&entry: &usize| {
                cells.meaning(entry) == meaning
                    && (meaning != Meaning::Text || identity(&cells.text(entry)) == identity(&text))
            };
            if meaning == Meaning::Missing || (0..cells.entry_count()).filter(is_same).count() > 1 {
                continue;
            }
            *by_row.entry(row).or_default() += 1;
            if meaning == Meaning::Text {
                words.push(format!("{:?} ({})", shorten(&text), sheet.places.cell(row, name)));
            }
        }
    }
    let strays = by_row.into_iter().filter(|&(_, lone)| lone > 2 && 2 * lone > columns.len());
    if let Some((row, _)) = strays.min() {
        return Err(TableProblem::StrayRow { place: sheet.places.row(row) });
    }
    if !words.is_empty() {
        let words = abridge(words.into_iter());
        description.warnings.push(format!("levels of one row, which may be slips: {words}"));
    }
    Ok(())
}
