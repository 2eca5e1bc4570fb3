//! The config's `[data]` table.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DecimalMark;

/// Where the measurements are, and how to read and prepare them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DataSettings {
    /// The table: delimited text, gzipped or not, or a workbook. "-" is standard input.
    pub path: Option<PathBuf>,
    /// The mark between cells. Default: guessed.
    pub delimiter: Option<char>,
    /// The decimal mark. Default: guessed.
    pub decimal: Option<DecimalMark>,
    /// The encoding of the text, such as "windows-1252". Default: UTF-8, or the byte-order mark's.
    pub encoding: Option<String>,
    /// The sheet of a workbook. Default: the only one that holds a table.
    pub sheet: Option<String>,
    /// The line of the names, from 1; 0 if there is none. Default: the first below any titles.
    pub header_row: Option<u64>,
    /// Lines to pass over, such as one of units.
    pub skip_lines: Vec<u64>,
    /// Whether each line is a variable, named in its first cell. The other keys then speak of
    /// the table turned round.
    pub variables_in_rows: bool,

    /// The variables, as names or `*` patterns. Default: all.
    pub columns: Vec<String>,
    /// Columns to leave out, as names or `*` patterns.
    pub exclude: Vec<String>,
    /// The column that names the rows. Default: the first, where labels are needed.
    pub row_labels: Option<String>,
    /// The rows to use, as labels or `*` patterns. Default: all.
    pub rows: Vec<String>,
    /// Rows to leave out, as labels or `*` patterns.
    pub exclude_rows: Vec<String>,
    /// Use only the rows that have one of these values or `*` patterns in each of these columns.
    #[serde(rename = "where")]
    pub rows_where: BTreeMap<String, Vec<Scalar>>,
    /// Takes fields out of the row labels, as in "{dose}ng ({minutes} min)*", for use in `time`,
    /// `series`, `interventions` and `where`.
    pub label_fields: Option<String>,

    /// Columns that hold categories, as names or `*` patterns.
    pub categorical: Vec<String>,
    /// Columns that hold measurements, as names or `*` patterns.
    pub continuous: Vec<String>,
    /// What other columns of integers hold. Default: what the chosen score needs, or else a guess.
    pub integers: Option<Kind>,
    /// All the levels of a column (a name or `*` pattern), including any that no row takes.
    pub levels: BTreeMap<String, Vec<Scalar>>,
    /// Marks of a missing value, besides an empty cell, NA, NaN, N/A, #N/A and NULL.
    pub missing: Vec<Scalar>,

    /// The column that names the variables that were forced in each row.
    pub interventions: Option<String>,
    /// The column of times. It makes the network dynamic.
    pub time: Option<String>,
    /// The columns that tell one time course from another.
    pub series: Vec<String>,

    /// Raise each zero to 1/100 of its column's smallest positive value.
    pub floor_zeros: bool,
    /// Take natural logarithms.
    pub log: bool,
    /// Code values above their column's median as "high", and the rest as "low".
    pub median_split: bool,
}

impl DataSettings {
    /// Whether numbers go through any preprocessing.
    pub fn transforms(&self) -> bool {
        self.floor_zeros || self.log || self.median_split
    }

    /// Whether anything is chosen by, or taken from, the row labels.
    pub(super) fn needs_labels(&self) -> bool {
        !self.rows.is_empty() || !self.exclude_rows.is_empty() || self.label_fields.is_some()
    }

    /// The columns that describe the experiment, and so are not variables, each with its key.
    pub(super) fn design_columns(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let row_labels = self.row_labels.iter().map(|name| ("row_labels", name));
        let interventions = self.interventions.iter().map(|name| ("interventions", name));
        let time = self.time.iter().map(|name| ("time", name));
        let series = self.series.iter().map(|name| ("series", name));
        row_labels.chain(interventions).chain(time).chain(series)
    }
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Categories.
    Categorical,
    /// Measurements.
    Continuous,
}

/// The content of a cell, as written in a config.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a number")]
pub enum Scalar {
    /// Text.
    Text(String),
    /// A number.
    Number(f64),
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}
