//! The wanted columns of a table, wherever they came from.

use hashbrown::HashMap;

use super::cells::Cells;
use super::problem::TableProblem;
use super::setting_values::Kind;
use super::settings::DataSettings;
use crate::limits::{MAX_CELLS, MAX_ROWS, MAX_VARIED_CELLS};
use crate::names::{Index, UnknownName};
use crate::place::{Places, Position};

pub(super) struct SheetColumn {
    pub name: String,
    pub position: Position,
    /// Whether it is meant as a variable, and not only to choose or arrange rows.
    pub is_variable: bool,
    pub cells: Cells,
    /// What it is declared to hold.
    pub kind: Option<Kind>,
    pub levels: Option<Vec<String>>,
    pub ordered: bool,
}

impl SheetColumn {
    pub fn new(name: &str, position: Position, is_variable: bool, cells: Cells) -> Self {
        let name = name.to_owned();
        Self { name, position, is_variable, cells, kind: None, levels: None, ordered: false }
    }
}

pub(super) struct Sheet {
    /// The names of all the table's columns, wanted or not.
    pub names: Vec<String>,
    pub columns: Vec<SheetColumn>,
    pub places: Places,
    /// The mark between the cells of a text file, which hints at how it writes numbers.
    pub delimiter: Option<u8>,
}

impl Sheet {
    /// An empty sheet, whose rows will be at such positions.
    pub fn new(rows: fn(u64) -> Position) -> Self {
        Self { names: Vec::new(), columns: Vec::new(), places: Places::new(rows), delimiter: None }
    }

    pub fn rows(&self) -> usize {
        self.places.len()
    }

    pub fn variables(&self) -> impl Iterator<Item = &SheetColumn> {
        self.columns.iter().filter(|column| column.is_variable)
    }

    /// The column that a config key names.
    pub fn column(&self, key: &'static str, name: &str) -> Result<&SheetColumn, TableProblem> {
        self.columns.iter().find(|column| column.name == name).ok_or_else(|| {
            let known = self.names.iter().map(String::as_str);
            TableProblem::Unknown { key, name: UnknownName::new(name, known) }
        })
    }

    /// Takes a name for a column that `key` adds, and returns its position.
    pub fn add_name(&mut self, key: &'static str, name: &str) -> Result<Position, TableProblem> {
        if self.names.iter().any(|taken| taken == name) {
            return Err(TableProblem::NameTaken { key, name: name.into() });
        }
        self.names.push(name.into());
        Ok(Position::Column(self.names.len() as u64))
    }

    /// Refuses the sheet if it is past the limits with so many `rows`.
    pub fn check_size(&self, rows: usize) -> Result<(), TableProblem> {
        let cells = rows.saturating_mul(self.columns.len());
        let varied = || self.columns.iter().map(|column| column.cells.entry_count()).sum::<usize>();
        let too_large = rows > MAX_ROWS
            || cells > MAX_CELLS
            || (cells > MAX_VARIED_CELLS && varied() > MAX_VARIED_CELLS);
        if too_large { Err(TableProblem::TooLarge) } else { Ok(()) }
    }

    /// Drops blank columns. Only the first column that is left, of row labels, may lack a name.
    pub fn check_names(&mut self) -> Result<(), TableProblem> {
        let blank = |cells: &Cells| (0..cells.entry_count()).all(|at| cells.text(at).is_empty());
        self.columns.retain(|column| !(column.name.is_empty() && blank(&column.cells)));
        let mut seen = HashMap::new();
        for (at, SheetColumn { name, position, .. }) in self.columns.iter().enumerate() {
            if name.is_empty() && at > 0 {
                return Err(TableProblem::Unnamed(*position));
            }
            if let Some(first) = seen.insert(name, *position) {
                return Err(TableProblem::SameName {
                    name: name.clone(),
                    first,
                    second: *position,
                });
            }
        }
        Ok(())
    }

    /// Refuses a name or pattern of the config that matches no column.
    pub fn check_patterns(&self, settings: &DataSettings) -> Result<(), TableProblem> {
        let patterns = settings.column_patterns();
        if !patterns.is_empty() {
            let index = Index::new(self.names.iter().map(String::as_str));
            for (key, pattern) in patterns {
                index.matching(pattern).map_err(TableProblem::in_key(key))?;
            }
        }
        Ok(())
    }

    /// Leaves these rows, in this order.
    pub fn select(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| column.cells = column.cells.select(rows));
        self.places.keep(rows);
    }

    /// Keeps the rows whose flag is set.
    pub fn keep(&mut self, flags: &[bool]) {
        if flags.contains(&false) {
            self.select(&flagged(flags));
        }
    }
}

/// The rows whose flag is set.
pub(super) fn flagged(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&row| flags[row]).collect()
}
