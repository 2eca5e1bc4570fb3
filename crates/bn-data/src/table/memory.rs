//! Filling a sheet from columns in memory.

use bn_score::{MISSING_CODE, Table, TableError, Values};

use super::cells::Cells;
use super::chooser::Chooser;
use super::description::{Dataset, Description};
use super::prepare::prepare;
use super::problem::TableProblem;
use super::setting_values::Kind;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::input::{InputCells, InputColumn};
use crate::place::Position;

/// Reads columns as [`read_table`](crate::read_table) reads their CSV file. The settings that
/// find and split a file, from `path` to `variables_in_rows`, play no part.
pub fn read_columns(
    columns: &[InputColumn],
    settings: &DataSettings,
) -> Result<Dataset, TableProblem> {
    prepare(sheet_of(columns, settings)?, settings, Description::default(), None)
}

pub(super) fn sheet_of(
    columns: &[InputColumn],
    settings: &DataSettings,
) -> Result<Sheet, TableProblem> {
    let rows = columns.first().map_or(0, |column| column.cells.rows());
    let names = columns.iter().map(|column| column.name.as_str());
    sheet(names, rows, settings, |at, column| fill(column, &columns[at].cells))
}

/// [`read_columns`] for a table whose columns have their kinds already. Its forced rows and its
/// transitions stay.
pub fn prepare_table(table: &Table, settings: &DataSettings) -> Result<Dataset, TableProblem> {
    let names = table.columns().iter().map(|column| column.name.as_str());
    let sheet = sheet(names, table.rows(), settings, |at, column| {
        let given = &table.columns()[at];
        match &given.values {
            Values::Categorical { levels, codes } => {
                let codes = codes.iter().map(|&code| (code != MISSING_CODE).then_some(code.into()));
                fill_categories(column, levels, codes, given.ordered);
            }
            Values::Continuous(values) => {
                column.cells = Cells::of_numbers(values.iter().copied());
                column.kind = Some(Kind::Continuous);
            }
        }
        Ok(())
    })?;
    prepare(sheet, settings, Description::default(), Some(table))
}

/// A sheet of the wanted columns, each of which `fill` is given with its index.
fn sheet<'a>(
    names: impl Iterator<Item = &'a str>,
    rows: usize,
    settings: &DataSettings,
    fill: impl Fn(usize, &mut SheetColumn) -> Result<(), TableError>,
) -> Result<Sheet, TableProblem> {
    let (mut sheet, mut chooser) = (Sheet::new(Position::Row), Chooser::new(settings));
    for (at, name) in names.map(str::trim).enumerate() {
        sheet.names.push(name.into());
        if chooser.wants(name)? {
            sheet.check_size(rows)?;
            let (position, cells) = (Position::Column(at as u64 + 1), Cells::new());
            let mut column = SheetColumn::new(name, position, chooser.is_variable(name), cells);
            fill(at, &mut column)?;
            if column.cells.rows() != rows {
                return Err(TableError::Ragged(name.into()).into());
            }
            sheet.columns.push(column);
        }
    }
    sheet.check_size(rows)?;
    (1..=rows as u64).for_each(|row| sheet.places.push(row));
    Ok(sheet)
}

fn fill(column: &mut SheetColumn, cells: &InputCells) -> Result<(), TableError> {
    match cells {
        InputCells::Numbers(cells) => column.cells = Cells::of_numbers(cells.iter().copied()),
        InputCells::Integers(cells) => {
            let numbers = cells.iter().map(|cell| cell.map_or(f64::NAN, |whole| whole as f64));
            column.cells = Cells::of_numbers(numbers);
        }
        InputCells::Booleans(cells) => {
            let codes = cells.iter().map(|cell| cell.map_or(2, usize::from));
            column.cells = Cells::of_codes(&["false", "true", ""], codes);
        }
        InputCells::Text(cells) => {
            column.cells = cells.iter().map(|cell| cell.unwrap_or_default()).collect();
        }
        InputCells::Categories { levels, codes, ordered } => {
            if codes.iter().flatten().any(|&code| code as usize >= levels.len()) {
                return Err(TableError::BadLevels(column.name.clone()));
            }
            let codes = codes.iter().map(|code| code.map(|code| code as usize));
            fill_categories(column, levels, codes, *ordered);
        }
    }
    Ok(())
}

fn fill_categories(
    column: &mut SheetColumn,
    levels: &[String],
    codes: impl Iterator<Item = Option<usize>>,
    ordered: bool,
) {
    let texts = Vec::from_iter(levels.iter().map(String::as_str).chain([""]));
    column.cells = Cells::of_codes(&texts, codes.map(|code| code.unwrap_or(levels.len())));
    // An empty text is a missing cell here as in a file.
    column.levels = Some(levels.iter().filter(|level| !level.is_empty()).cloned().collect());
    (column.kind, column.ordered) = (Some(Kind::Categorical), ordered);
}
