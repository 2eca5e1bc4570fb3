//! From a user's table to typed columns.

mod cells;
mod description;
mod finish;
mod footer;
mod header;
mod integers;
mod interventions;
mod labels;
mod levels;
mod lexicon;
mod problem;
mod redundancy;
mod rows;
mod settings;
mod sheet;
mod time;
mod typing;
mod write;

use std::path::Path;

use bn_score::{Table, Tabulated};
use serde::{Deserialize, Serialize};

pub use description::{Description, LeftOut, Variable};
pub use problem::TableProblem;
pub use settings::{DataSettings, Kind, Scalar};
pub use write::write_table;

use super::FileError;
use super::number::{DecimalMark, Notation};
use super::records::{Dialect, Records};
use interventions::Interventions;
use lexicon::Lexicon;
use sheet::{Places, Sheet};
use time::Timeline;

/// The most variables, after choosing columns.
pub const MAX_VARIABLES: usize = 2_000;
/// The most rows of a file.
pub const MAX_ROWS: usize = 10_000_000;
/// The most cells in the chosen columns.
pub const MAX_CELLS: usize = 400_000_000;
/// The most cells in columns of many different values, which take some 30 bytes each to read.
const MAX_VARIED_CELLS: usize = 60_000_000;

/// Why a file gives no [`Dataset`].
pub type TableFileError = FileError<TableProblem>;

/// A table that is ready to be scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    /// The variables that are not constant, in file order. There is at least one.
    pub table: Table,
    /// What was read and what was left out.
    pub description: Description,
    /// Scores that were computed elsewhere. The table then has names and no rows.
    pub scores: Option<Tabulated>,
}

/// Reads the table at `settings.path`.
///
/// A caller whose user asked for a score of one kind sets [`DataSettings::integers`] first.
pub fn read_table(settings: &DataSettings) -> Result<Dataset, TableFileError> {
    let no_path = || FileError { path: "[data]".into(), problem: TableProblem::NoPath };
    let path = settings.path.as_deref().ok_or_else(no_path)?;
    read(path, settings).map_err(FileError::at(path))
}

/// Applies the preprocessing in `settings` to a table in memory, and describes it as
/// [`read_table`] would. The settings that concern a file are ignored.
pub fn prepare_table(table: &Table, settings: &DataSettings) -> Result<Dataset, TableProblem> {
    let rows = table.rows();
    let description = Description { rows_read: rows, rows, ..Default::default() };
    let transitions = table.transitions().map(<[_]>::to_vec);
    finish::dataset(
        table.columns().to_vec(),
        transitions,
        settings,
        &Places::numbered(rows),
        description,
    )
}

fn read(path: &Path, settings: &DataSettings) -> Result<Dataset, TableProblem> {
    let mut description = Description::default();
    let (mut sheet, notation) = chosen_cells(path, settings, &mut description)?;
    let lexicon = Lexicon::new(settings, notation);
    let interventions = Interventions::read(&sheet, settings, &lexicon)?;
    let timeline = Timeline::read(&sheet, settings, &lexicon)?;

    let mut readings = typing::variables(&mut sheet, settings, &lexicon, &mut description)?;
    if readings.len() > MAX_VARIABLES {
        return Err(TableProblem::TooManyVariables);
    }
    let complete = rows::complete(&readings, sheet.rows(), &mut description)?;
    if complete.len() < 2 {
        return Err(TableProblem::TooFewRows(complete.len()));
    }
    description.rows = complete.len();
    readings.iter_mut().for_each(|reading| reading.keep(&complete));
    let mut places = sheet.places;
    places.keep(&complete);

    let mut columns = typing::columns(readings, settings, &places, &mut description)?;
    interventions.mark(&mut columns, &complete);
    let transitions = timeline
        .map(|timeline| timeline.arrange(&mut columns, &complete, &mut places, &mut description))
        .transpose()?;
    finish::dataset(columns, transitions, settings, &places, description)
}

/// The chosen rows and columns as text, and how they write numbers.
fn chosen_cells(
    path: &Path,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<(Sheet, Notation), TableProblem> {
    let (encoding, sheet) = (settings.encoding.as_deref(), settings.sheet.as_deref());
    let records = Records::open(
        path,
        Dialect { delimiter: settings.delimiter, encoding, sheet, ragged: false },
    )?;
    let delimiter = records.delimiter;
    let mut sheet = Sheet::read(records, settings, description)?;
    description.rows_read = sheet.rows();
    if sheet.rows() < 2 {
        return Err(TableProblem::TooFewRows(sheet.rows()));
    }
    if let Some(name) = &settings.row_labels {
        sheet.column("row_labels", name)?;
    }
    rows::choose_by_label(&mut sheet, settings)?;
    labels::add_fields(&mut sheet, settings)?;

    let with_commas = sheet.columns.iter().filter(|column| {
        column.cells.contains(',') && settings.interventions.as_ref() != Some(&column.name)
    });
    let notation = Notation::of(
        settings.decimal,
        delimiter,
        with_commas.flat_map(|column| column.cells.entries()),
    );
    if settings.decimal.is_none() && notation.mark == DecimalMark::Comma {
        description.notes.push("commas are read as decimal marks (`decimal` overrides)".into());
    }
    rows::choose_by_value(&mut sheet, settings, notation)?;
    description.rows_not_chosen = description.rows_read - sheet.rows();
    Ok((sheet, notation))
}
