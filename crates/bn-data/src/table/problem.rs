//! What can be wrong with a table.

use bn_score::{MAX_LEVELS, TableError};

use crate::file::{FileError, ReadProblem};
use crate::limits::{MAX_CELLS, MAX_ROWS, MAX_VARIABLES, MAX_VARIED_CELLS};
use crate::names::{UnknownName, count};
use crate::place::{Place, Position};

/// Why files give no [`Dataset`](crate::Dataset).
pub type TableFileError = FileError<TableProblem>;

/// Why a table cannot be used. A `key` is one of `[data]`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TableProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("no table is given; name a file, or set `path` under [data]")]
    NoPath,
    #[error("no file matches this pattern")]
    NoFiles,
    #[error("`path` names this file twice")]
    SameFile,
    #[error("`{key}`: {name}")]
    Unknown { key: &'static str, name: UnknownName },
    #[error("`{key}` needs `{needed}` to name its column")]
    Needs { key: &'static str, needed: &'static str },
    #[error("`{key}` must be {expected}")]
    BadSetting { key: &'static str, expected: &'static str },
    #[error("`header_row` = {line}, but that line is empty or past the end")]
    NoSuchHeader { line: u64 },
    #[error(
        "line {line} looks like data, not names; set `header_row = 0` if the table has no header, or `header_row = {line}` if these are the names"
    )]
    NoHeader { line: u64 },
    #[error(
        "line {line} should have {expected} cells, but has {found}; look for a stray or missing delimiter or quote, or set `delimiter`, `header_row` or `skip_lines`"
    )]
    Ragged { line: u64, found: usize, expected: usize },
    #[error(
        "{0} has values but no name; name it, or set `header_row` to the line of the names, or to a list of lines"
    )]
    Unnamed(Position),
    #[error("{first} and {second} are both named {name:?}; rename one, or `exclude` the name")]
    SameName { name: String, first: Position, second: Position },
    #[error("`{key}` adds a column {name:?}, but the table has one; choose another name")]
    NameTaken { key: &'static str, name: String },
    #[error(
        "it has more than the limit of {MAX_VARIABLES} variables; choose those of interest with `columns = [\"TP53\", \"AKT*\"]` under [data] (and if each line is a variable, set `variables_in_rows = true`)"
    )]
    TooManyVariables,
    #[error(
        "it has more than the limit of {MAX_ROWS} rows, {MAX_CELLS} cells or {MAX_VARIED_CELLS} continuous cells; choose fewer `columns`, or use a sample of the rows"
    )]
    TooLarge,
    #[error(
        "column {column:?} has {levels} levels, and the limit is {MAX_LEVELS}; merge some, or name the column in `exclude` or `row_labels`"
    )]
    TooManyLevels { column: String, levels: usize },
    #[error(
        "{place}: {cell:?} is not a finite number; correct it, or use `missing` (no value), `skip_lines` (a line of units), `categorical` (codes) or `row_labels` (names)"
    )]
    NotANumber { place: Box<Place>, cell: String },
    #[error(
        "{place}: {cell:?} can be read in two ways; set `decimal = \"{thousands}\"` if it is over a thousand, or `decimal = \"{fraction}\"` if it has a fraction"
    )]
    AmbiguousNumber { place: Box<Place>, cell: String, thousands: char, fraction: char },
    #[error(
        "{place}: {value} looks like a mark for a missing value; set `missing = [{value}]` if it is, or `not_missing = [{value}]` if it is real"
    )]
    MayBeMissing { place: Box<Place>, value: String },
    #[error(
        "{place} holds values that occur in no other row, as a line of units or of level counts does; list it in `skip_lines`, or declare the `levels` if it is a sample"
    )]
    StrayRow { place: Box<Place> },
    #[error(
        "each combination of the other columns has one row, so {column:?} may count cases; set `counts = {column:?}` if it does, or `continuous = [{column:?}]` if it is a variable"
    )]
    MayBeCounts { column: String },
    #[error("{place}: {cell:?} is not a count; `counts` needs whole numbers from 0")]
    NotACount { place: Box<Place>, cell: String },
    #[error(
        "it is a symmetric matrix, as of correlations or distances; give the samples that it came from, one to a row"
    )]
    Symmetric,
    #[error("{place}: {level}; correct the cell, or add it to `levels`, `ordered` or `missing`")]
    UndeclaredLevel { place: Box<Place>, level: UnknownName },
    #[error("the levels of {column:?} list {level:?} twice")]
    RepeatedLevel { column: String, level: String },
    #[error("column {0:?} is in `continuous`, and also in `categorical`, `levels` or `ordered`")]
    BothKinds(String),
    #[error("`{key}` names {column:?}, which holds categories")]
    NotMeasured { key: &'static str, column: String },
    #[error("it has {}, and at least 2 are needed", count(*.0, "usable row"))]
    TooFewRows(usize),
    #[error(
        "`missing_cells = \"drop\"` leaves {}, and at least 2 are needed; remove it, or lower `max_missing`", count(*.0, "row")
    )]
    TooFewCompleteRows(usize),
    #[error(
        "no column is a variable that varies: each is constant, mostly missing, holds row labels or is not chosen; check `columns`, `max_missing`, `categorical` and `delimiter`"
    )]
    NoVariables,
    #[error("the table has no rows")]
    NoNewRows,
    #[error("the table has none of the run's variables: {0}")]
    NoKnownVariable(UnknownName),
    #[error("`label_fields` needs closed braces round each name, and text between fields")]
    BadTemplate,
    #[error("{place}: {label:?} does not fit `label_fields`; correct it, or use `exclude_rows`")]
    LabelMismatch { place: Box<Place>, label: String },
    #[error(
        "{place}: {name} (a cell names the forced variables, or is empty, none or 0; or `targets` says what each value forces)"
    )]
    UnknownTarget { place: Box<Place>, name: UnknownName },
    #[error(
        "column {column:?} holds only 0 and 1, which name no variable; say what was forced with `targets = {{ 1 = [\"NAME\"] }}`"
    )]
    Flag { column: String },
    #[error(
        "{place}: {cell:?} is not a time like the others; write numbers, ISO dates, clock times or durations such as 5min throughout, or set `time_format = \"%d/%m/%Y\"`"
    )]
    NotATime { place: Box<Place>, cell: String },
    #[error(
        "{place}: {second:?} and {first:?} are the same number; spell them alike if they are one series, or add a letter if they are two"
    )]
    SameSeries { place: Box<Place>, first: String, second: String },
    #[error(
        "{place} is missing, so the row has no place in a time course; fill it in, or name the column in `shared_baseline` if the row starts several series"
    )]
    NoTime { place: Box<Place> },
    #[error(
        "{first} and {second} are replicates (the same series and time), but the categories of {column:?} cannot be averaged; add the column that tells replicates apart to `series`"
    )]
    ReplicatedCategories { first: Box<Place>, second: Box<Place>, column: String },
    #[error(
        "{first} and {second} are replicates (the same series and time), but {column:?} was forced in only one of them; add the column that tells replicates apart to `series`"
    )]
    ReplicatesForced { first: Box<Place>, second: Box<Place>, column: String },
    #[error("no series has two successive time points; check `time`, `series` and `max_step`")]
    NoTransitions,
    #[error(
        "{place}: {value} has no logarithm; set `floor_zeros = true` for zeros, or list in `log` only the columns that need it"
    )]
    NoLogarithm { place: Box<Place>, value: f64 },
}

impl TableProblem {
    /// The row or the cell that is at fault, if one is.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::NotANumber { place, .. }
            | Self::AmbiguousNumber { place, .. }
            | Self::MayBeMissing { place, .. }
            | Self::StrayRow { place }
            | Self::NotACount { place, .. }
            | Self::UndeclaredLevel { place, .. }
            | Self::LabelMismatch { place, .. }
            | Self::UnknownTarget { place, .. }
            | Self::NotATime { place, .. }
            | Self::SameSeries { place, .. }
            | Self::NoTime { place }
            | Self::ReplicatedCategories { second: place, .. }
            | Self::ReplicatesForced { second: place, .. }
            | Self::NoLogarithm { place, .. } => Some((**place).clone()),
            &(Self::NoHeader { line }
            | Self::Ragged { line, .. }
            | Self::Read(ReadProblem::NotText(line) | ReadProblem::OpenQuote(line))) => {
                Some(Place { file: None, row: Position::Line(line), column: None })
            }
            _ => None,
        }
    }

    /// The key of `[data]` that is at fault, if one is.
    pub fn key(&self) -> Option<&'static str> {
        match self {
            Self::Unknown { key, .. }
            | Self::Needs { key, .. }
            | Self::BadSetting { key, .. }
            | Self::NameTaken { key, .. }
            | Self::NotMeasured { key, .. } => Some(key),
            _ => None,
        }
    }

    /// Blames a name on the config key that holds it.
    pub(super) fn in_key(key: &'static str) -> impl Fn(UnknownName) -> Self {
        move |name| Self::Unknown { key, name }
    }
}
