//! Where in a table something is.

use std::fmt;
use std::path::PathBuf;

/// A line or a column, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// A line of a file, or a row of a sheet.
    Line(u64),
    /// A column.
    Column(u64),
    /// A row of columns in memory.
    Row(u64),
}

/// A row of a table, or one of its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, if the table has several.
    pub file: Option<PathBuf>,
    /// Where the row is. With `variables_in_rows` that is a column of the file.
    pub row: Position,
    /// For a cell, the name of its column.
    pub column: Option<String>,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Column(column) => write!(f, "column {column}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.row.fmt(f)?;
        if let Some(file) = &self.file {
            write!(f, " of {}", file.display())?;
        }
        match (&self.column, self.row) {
            (Some(name), Position::Column(_)) => write!(f, ", row {name:?}"),
            (Some(name), _) => write!(f, ", column {name:?}"),
            (None, _) => Ok(()),
        }
    }
}

/// Where each row of a table came from.
pub(crate) struct Places {
    /// Each row's index into `files`, and its number there.
    rows: Vec<(u32, u32)>,
    pub files: Vec<PathBuf>,
    position: fn(u64) -> Position,
}

impl Places {
    pub fn new(position: fn(u64) -> Position) -> Self {
        Self { rows: Vec::new(), files: Vec::new(), position }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Adds a row of the last file.
    pub fn push(&mut self, number: u64) {
        self.rows.push((self.files.len().saturating_sub(1) as u32, number as u32));
    }

    pub fn file_of(&self, row: usize) -> usize {
        self.rows[row].0 as usize
    }

    pub fn number_of(&self, row: usize) -> usize {
        self.rows[row].1 as usize
    }

    pub fn row(&self, row: usize) -> Box<Place> {
        let file = (self.files.len() > 1).then(|| self.files[self.file_of(row)].clone());
        Box::new(Place { file, row: (self.position)(self.rows[row].1.into()), column: None })
    }

    pub fn cell(&self, row: usize, column: &str) -> Box<Place> {
        Box::new(Place { column: Some(column.into()), ..*self.row(row) })
    }

    pub fn keep(&mut self, rows: &[usize]) {
        self.rows = rows.iter().map(|&row| self.rows[row]).collect();
    }
}
