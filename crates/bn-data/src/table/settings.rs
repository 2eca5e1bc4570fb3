//! The config's `[data]` table.

use std::collections::BTreeMap;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::setting_values::{Columns, Kind, MissingCells, OneOrMany, Paths, Scalar};
use crate::number::DecimalMark;

/// Where the measurements are, and how to read and prepare them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(prefix = "with_")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DataSettings {
    /// The table: delimited text, gzipped or not, or a workbook. "-" is standard input.
    /// A list or a `*` pattern gives several files, whose columns are matched by name.
    pub path: Option<Paths>,
    /// The name of a further column, which holds each row's file name.
    pub file_column: Option<String>,
    /// The mark between cells. Default: guessed.
    pub delimiter: Option<char>,
    /// The decimal mark. Default: guessed.
    pub decimal: Option<DecimalMark>,
    /// The encoding of the text, such as "windows-1252". Default: UTF-8, or the byte-order mark's.
    pub encoding: Option<String>,
    /// The sheet of a workbook. Default: the only one that holds a table.
    pub sheet: Option<String>,
    /// The line of the names, from 1; 0 if there is none. Default: the first below any titles.
    /// Of a list of lines, the last that names a column counts.
    pub header_row: Option<OneOrMany<u64>>,
    /// Lines to pass over, such as one of units.
    pub skip_lines: Vec<u64>,
    /// Whether rows that hold the sums or means of other rows are samples all the same.
    pub keep_summaries: bool,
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
    /// Makes columns of fields in the row labels, as in "{dose}ng ({minutes} min)*".
    pub label_fields: Option<String>,
    /// The column that says how many cases each row stands for.
    pub counts: Option<String>,

    /// Columns that hold categories, as names or `*` patterns.
    pub categorical: Vec<String>,
    /// Columns that hold measurements, as names or `*` patterns.
    pub continuous: Vec<String>,
    /// What other columns of integers hold. Default: what the chosen score needs, or else a guess.
    pub integers: Option<Kind>,
    /// All the levels of a column (a name or `*` pattern), including any that no row takes.
    pub levels: BTreeMap<String, Vec<Scalar>>,
    /// The same for levels that rise, from the lowest to the highest.
    pub ordered: BTreeMap<String, Vec<Scalar>>,
    /// Marks of a missing value, besides an empty cell, NA, NaN, N/A, NULL and spreadsheet errors.
    pub missing: Vec<Scalar>,
    /// Values that look like such marks, but are real.
    pub not_missing: Vec<Scalar>,
    /// What becomes of a row that has a missing cell.
    pub missing_cells: MissingCells,
    /// A column with a greater share of missing cells is left out. Default: 0.5.
    pub max_missing: Option<f64>,

    /// The column that names the variables that were forced in each row.
    pub interventions: Option<String>,
    /// For a value of that column, the variables that it forces. Both can be `*` patterns.
    pub targets: BTreeMap<String, Vec<String>>,
    /// The column of times. It makes the network dynamic.
    pub time: Option<String>,
    /// The columns that tell one time course from another.
    pub series: Vec<String>,
    /// The form of dates that are not ISO 8601, such as "%d/%m/%Y".
    pub time_format: Option<String>,
    /// The longest time between the rows of a transition. Default: one step of a regular course.
    pub max_step: Option<Scalar>,
    /// The columns of `series` across which the rows of the earliest time are shared.
    pub shared_baseline: Vec<String>,

    /// Raise each zero to 1/100 of its column's smallest positive value.
    pub floor_zeros: Columns,
    /// Take natural logarithms.
    pub log: Columns,
    /// Code values above their column's median as "high", and the rest as "low".
    pub median_split: Columns,

    /// Columns that are variables although `columns` omits them or they describe the experiment.
    /// No config sets this: an analysis lists those that it adjusts for.
    #[serde(skip)]
    pub covariates: Vec<String>,
}

impl DataSettings {
    /// Whether the numbers of a column go through any preprocessing.
    pub(super) fn transforms(&self, column: &str) -> bool {
        self.transform_keys().iter().any(|(_, columns)| columns.has(column))
    }

    pub(super) fn transform_keys(&self) -> [(&'static str, &Columns); 3] {
        let Self { floor_zeros, log, median_split, .. } = self;
        [("floor_zeros", floor_zeros), ("log", log), ("median_split", median_split)]
    }

    /// Whether anything is chosen by, or taken from, the row labels.
    pub(super) fn needs_labels(&self) -> bool {
        !self.rows.is_empty() || !self.exclude_rows.is_empty() || self.label_fields.is_some()
    }

    /// The columns that describe the experiment, and so are not variables, each with its key.
    pub(super) fn design_columns(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let single = [
            ("row_labels", &self.row_labels),
            ("counts", &self.counts),
            ("interventions", &self.interventions),
            ("time", &self.time),
        ];
        let single = single.into_iter().filter_map(|(key, name)| Some((key, name.as_ref()?)));
        single.chain(self.series.iter().map(|name| ("series", name)))
    }

    /// The key that makes a column describe the experiment.
    pub(super) fn design_key(&self, column: &str) -> Option<&'static str> {
        self.design_columns().find(|(_, name)| *name == column).map(|(key, _)| key)
    }

    /// The names and patterns that must each match a column, with their keys.
    pub(super) fn column_patterns(&self) -> Vec<(&'static str, &String)> {
        let lists = [
            ("columns", &self.columns[..]),
            ("exclude", &self.exclude),
            ("categorical", &self.categorical),
            ("continuous", &self.continuous),
        ];
        let transforms = self.transform_keys().map(|(key, columns)| (key, columns.listed()));
        let mut patterns = Vec::new();
        for (key, list) in lists.into_iter().chain(transforms) {
            patterns.extend(list.iter().map(|pattern| (key, pattern)));
        }
        patterns.extend(self.levels.keys().map(|pattern| ("levels", pattern)));
        patterns.extend(self.ordered.keys().map(|pattern| ("ordered", pattern)));
        patterns.extend(self.targets.values().flatten().map(|pattern| ("targets", pattern)));
        patterns
    }

    /// A key that is set, and the key without which it means nothing.
    pub(super) fn unmet_need(&self) -> Option<(&'static str, &'static str)> {
        let no_time = self.time.is_none();
        let outside_series = self.shared_baseline.iter().any(|name| !self.series.contains(name));
        let needs = [
            ("series", "time", no_time && !self.series.is_empty()),
            ("max_step", "time", no_time && self.max_step.is_some()),
            ("shared_baseline", "series", outside_series),
            ("targets", "interventions", self.interventions.is_none() && !self.targets.is_empty()),
        ];
        needs.into_iter().find(|need| need.2).map(|(key, needed, _)| (key, needed))
    }
}
