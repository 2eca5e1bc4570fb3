//! The kinds of value that the keys of `[data]` take.

use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::names::covers;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Categories.
    Categorical,
    /// Measurements.
    Continuous,
}

/// What becomes of a row that has a missing cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MissingCells {
    /// It is kept, and its missing cells are integrated out.
    #[default]
    Integrate,
    /// It is left out.
    Drop,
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

/// The columns that a step of preprocessing applies to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false or a list of columns")]
pub enum Columns {
    /// All columns of numbers, or none.
    All(bool),
    /// These, as names or `*` patterns.
    Listed(Vec<String>),
}

impl Columns {
    pub(super) fn listed(&self) -> &[String] {
        if let Self::Listed(patterns) = self { patterns } else { &[] }
    }

    /// Whether the column of this name is among them.
    pub fn has(&self, name: &str) -> bool {
        *self == Self::All(true) || covers(self.listed(), name)
    }
}

impl Default for Columns {
    fn default() -> Self {
        Self::All(false)
    }
}

impl From<bool> for Columns {
    fn from(all: bool) -> Self {
        Self::All(all)
    }
}

/// A value, or a list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected one value of this key's kind, or a list of them")]
#[schemars(inline)]
pub enum OneOrMany<T> {
    /// One value.
    One(T),
    /// A list.
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    /// The values.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }

    /// The values, to change.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        match self {
            Self::One(value) => std::slice::from_mut(value),
            Self::Many(values) => values,
        }
    }
}

impl From<u64> for OneOrMany<u64> {
    fn from(number: u64) -> Self {
        Self::One(number)
    }
}

/// The files of a table: paths, in which `*` stands for any text.
pub type Paths = OneOrMany<PathBuf>;

impl<P: AsRef<Path>> From<P> for Paths {
    fn from(path: P) -> Self {
        Self::One(path.as_ref().into())
    }
}

impl Paths {
    /// The first path, which stands for the table in titles and messages.
    pub fn first(&self) -> &Path {
        self.as_slice().first().map_or(Path::new("[data]"), PathBuf::as_path)
    }
}
