//! What can be wrong with a table.

use bn_score::{MAX_LEVELS, TableError};

use super::{MAX_CELLS, MAX_ROWS, MAX_VARIABLES, MAX_VARIED_CELLS};
use crate::{ReadProblem, UnknownName};

/// Why a table cannot be used. A `place` names a line and a column.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TableProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("no table is given; name a file, or set `path` under [data]")]
    NoPath,
    #[error("`{key}`: {name}")]
    Unknown { key: &'static str, name: UnknownName },
    #[error("`header_row` = {0}, but that line is empty or past the end")]
    NoSuchHeader(u64),
    #[error(
        "line {0} looks like data, not names; set `header_row = 0` if the table has no header, or `header_row = {0}` if these are the names"
    )]
    NoHeader(u64),
    #[error(
        "line {line} should have {expected} cells, but has {found}; look for a stray or missing delimiter or quote, or set `delimiter`, `header_row` or `skip_lines`"
    )]
    Ragged { line: u64, found: usize, expected: usize },
    #[error("{0} has values but no name; name it, or set `header_row` to the line of the names")]
    Unnamed(String),
    #[error("{first} and {second} are both named {name:?}; rename one, or `exclude` the name")]
    SameName { name: String, first: String, second: String },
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
        "{place}: {cell:?} is not a finite number; correct it, or use `missing` (no value), `decimal` (1,234), `skip_lines` (a line of units), `categorical` (codes) or `row_labels` (names)"
    )]
    NotANumber { place: String, cell: String },
    #[error("{place}: {level}; correct the cell, or add it to `levels` or `missing`")]
    UndeclaredLevel { place: String, level: UnknownName },
    #[error("`levels` of {column:?} lists {level:?} twice")]
    RepeatedLevel { column: String, level: String },
    #[error("column {0:?} is in `continuous`, and also in `categorical` or `levels`")]
    BothKinds(String),
    #[error(
        "{lost} of {rows} rows have a missing value, most of them in {columns}; fill those columns in, or list them in `exclude`"
    )]
    MostlyMissing { lost: usize, rows: usize, columns: String },
    #[error("it has {}, and at least 2 are needed", crate::names::count(*.0, "usable row"))]
    TooFewRows(usize),
    #[error(
        "no column is a variable that varies: each is constant, holds row labels or is not chosen; check `columns`, `categorical` and `delimiter`"
    )]
    NoVariables,
    #[error("`label_fields` needs closed braces round each name, and text between fields")]
    BadTemplate,
    #[error("{place}: {label:?} does not fit `label_fields`; correct it, or use `exclude_rows`")]
    LabelMismatch { place: String, label: String },
    #[error("{place}: {name} (a cell names the forced variables, or is empty, none or 0)")]
    UnknownTarget { place: String, name: UnknownName },
    #[error("{place}: {cell:?} is not a time; write a plain number, without a unit or prefix")]
    NotATime { place: String, cell: String },
    #[error(
        "{place}: {second:?} and {first:?} are the same number; spell them alike if they are one series, or add a letter if they are two"
    )]
    SameSeries { place: String, first: String, second: String },
    #[error("`series` needs `time`, the column of times")]
    SeriesWithoutTime,
    #[error(
        "{0} is missing, so the row has no place in a time course; fill it in or delete the row"
    )]
    NoTime(String),
    #[error(
        "{first} and {second} are replicates (the same series and time), but {reason}; add the column that tells replicates apart to `series`"
    )]
    Replicates { first: String, second: String, reason: String },
    #[error("no series has two successive time points; check `time` and `series`")]
    NoTransitions,
    #[error(
        "{place}: {value} has no logarithm; set `floor_zeros = true` for zeros, or drop `log` if the values are logs already"
    )]
    NoLogarithm { place: String, value: f64 },
}

impl TableProblem {
    /// Blames a name on the config key that holds it.
    pub(super) fn in_key(key: &'static str) -> impl Fn(UnknownName) -> Self {
        move |name| Self::Unknown { key, name }
    }
}
