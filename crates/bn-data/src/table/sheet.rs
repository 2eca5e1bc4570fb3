//! The wanted columns of a file, as text.

use bn_graph::matches_pattern;
use hashbrown::{HashMap, HashSet};

use super::cells::Cells;
use super::footer::Footer;
use super::header::Header;
use super::{
    DataSettings, Description, MAX_CELLS, MAX_ROWS, MAX_VARIABLES, MAX_VARIED_CELLS, TableProblem,
};
use crate::names::{Index, abridge, list};
use crate::records::{Record, Records, clean};
use crate::{ReadProblem, UnknownName};

pub(super) struct TextColumn {
    pub name: String,
    /// Its column in the file or, with variables in rows, its line; from 1.
    pub position: u64,
    /// Whether it is meant as a variable, and not only to choose or arrange rows.
    pub chosen: bool,
    pub cells: Cells,
}

/// Where the rows are in the file.
pub(super) struct Places {
    /// Each row's line or, with variables in rows, its column.
    pub rows: Vec<u64>,
    turned: bool,
}

impl Places {
    /// For a table that was never in a file.
    pub fn numbered(rows: usize) -> Self {
        Self { rows: (1..=rows as u64).collect(), turned: false }
    }

    pub fn row(&self, row: usize) -> String {
        format!("{} {}", if self.turned { "column" } else { "line" }, self.rows[row])
    }

    pub fn cell(&self, row: usize, column: &str) -> String {
        format!("{}, {} {column:?}", self.row(row), if self.turned { "row" } else { "column" })
    }

    fn column(&self, column: &TextColumn) -> String {
        format!("{} {}", if self.turned { "line" } else { "column" }, column.position)
    }

    pub fn keep(&mut self, rows: &[usize]) {
        self.rows = rows.iter().map(|&row| self.rows[row]).collect();
    }
}

pub(super) struct Sheet {
    /// The names of all the file's columns, wanted or not.
    pub names: Vec<String>,
    pub columns: Vec<TextColumn>,
    pub places: Places,
}

impl Sheet {
    pub fn read(
        mut records: Records,
        settings: &DataSettings,
        description: &mut Description,
    ) -> Result<Self, TableProblem> {
        let header = Header::take(&mut records, settings, description)?;
        let places = Places { rows: Vec::new(), turned: settings.variables_in_rows };
        let mut sheet = Self { names: Vec::new(), columns: Vec::new(), places };
        let mut chooser = Chooser::new(settings);
        let (mut footer, mut repeats) = (Footer::default(), Vec::new());
        if settings.variables_in_rows {
            let extent = header.names.iter().rposition(|name| !name.is_empty()).unwrap_or(0);
            sheet.places.rows = (2..=extent as u64 + 1).collect();
            for (row, label) in header.names[1..=extent].iter().enumerate() {
                footer.see_label(row, label);
            }
            let labels = header.names[..=extent].iter().collect();
            let labels = Record { line: header.line, cells: labels };
            if header.line > 0 {
                sheet.push_turned(&labels, &mut chooser)?;
                sheet.columns.iter_mut().for_each(|labels| labels.chosen = false);
            }
        } else {
            for (position, name) in (1..).zip(&header.names) {
                sheet.add_column(name, position, &mut chooser)?;
            }
        }
        records.try_for_each(|record| {
            if settings.skip_lines.contains(&record.line) {
                return Ok(());
            }
            if header.is_repeated_by(record) {
                repeats.push(record.line.to_string());
                return Ok(());
            }
            header.check_width(record)?;
            if settings.variables_in_rows {
                sheet.push_turned(record, &mut chooser)?;
            } else {
                footer.see_record(sheet.rows(), record);
                sheet.push_row(record)?;
            }
            if sheet.is_too_large() { Err(TableProblem::TooLarge) } else { Ok(()) }
        })?;
        if !repeats.is_empty() {
            let lines = abridge(repeats.into_iter());
            description.notes.push(format!("the names recur on line {lines}, and are read once"));
        }
        let statistics = footer.names(sheet.rows());
        if !statistics.is_empty() {
            let samples = sheet.rows() - statistics.len();
            let (place, names) = (sheet.places.row(samples), list(statistics));
            description.notes.push(format!("left out as statistics, from {place} on: {names}"));
            sheet.keep(&Vec::from_iter(0..samples));
        }
        sheet.check_names(settings)?;
        Ok(sheet)
    }

    fn is_too_large(&self) -> bool {
        let cells = self.rows() * self.columns.len();
        let varied = || self.columns.iter().map(|column| column.cells.entry_count()).sum::<usize>();
        self.rows() > MAX_ROWS
            || cells > MAX_CELLS
            || (cells > MAX_VARIED_CELLS && varied() > MAX_VARIED_CELLS)
    }

    /// Returns whether the column is wanted.
    fn add_column(
        &mut self,
        name: &str,
        position: u64,
        chooser: &mut Chooser,
    ) -> Result<bool, TableProblem> {
        let first = self.names.iter().all(String::is_empty);
        self.names.push(name.to_owned());
        let chosen = chooser.chooses(name)?;
        let wanted = chosen || chooser.needs(name, first);
        if wanted {
            self.columns.push(TextColumn {
                name: name.into(),
                position,
                chosen,
                cells: Cells::new(),
            });
        }
        Ok(wanted)
    }

    fn push_row(&mut self, record: &Record) -> Result<(), ReadProblem> {
        self.places.rows.push(record.line);
        for column in &mut self.columns {
            let cell = record.cells.get(column.position as usize - 1).unwrap_or_default();
            if !column.cells.push(cell) {
                return Err(ReadProblem::NotText(record.line));
            }
        }
        Ok(())
    }

    fn push_turned(&mut self, record: &Record, chooser: &mut Chooser) -> Result<(), TableProblem> {
        let name = clean(&record.cells[0]);
        if self.add_column(name.ok_or(ReadProblem::NotText(record.line))?, record.line, chooser)? {
            let (texts, last) = (record.texts()?, self.columns.len() - 1);
            self.columns[last].cells = texts[1..=self.rows()].iter().map(String::as_str).collect();
        }
        Ok(())
    }

    /// Drops blank columns. Only the first column that is left, of row labels, may lack a name.
    fn check_names(&mut self, settings: &DataSettings) -> Result<(), TableProblem> {
        let index = Index::new(self.names.iter().map(String::as_str));
        index.mask(&settings.columns).map_err(TableProblem::in_key("columns"))?;
        index.mask(&settings.exclude).map_err(TableProblem::in_key("exclude"))?;
        let blank = |column: &TextColumn| column.cells.entries().all(str::is_empty);
        self.columns.retain(|column| !(column.name.is_empty() && blank(column)));
        let mut seen = HashMap::new();
        for (at, column) in self.columns.iter().enumerate() {
            if column.name.is_empty() && at > 0 {
                return Err(TableProblem::Unnamed(self.places.column(column)));
            }
            if let Some(first) = seen.insert(&column.name, column) {
                let [first, second] = [first, column].map(|column| self.places.column(column));
                return Err(TableProblem::SameName { name: column.name.clone(), first, second });
            }
        }
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.places.rows.len()
    }

    /// The column that a config key names.
    pub fn column(&self, key: &'static str, name: &str) -> Result<&TextColumn, TableProblem> {
        self.columns.iter().find(|column| column.name == name).ok_or_else(|| {
            let known = self.names.iter().map(String::as_str);
            TableProblem::Unknown { key, name: UnknownName::new(name, known) }
        })
    }

    /// Keeps only these rows, which ascend.
    pub fn keep(&mut self, rows: &[usize]) {
        if rows.len() < self.rows() {
            self.columns.iter_mut().for_each(|column| column.cells = column.cells.select(rows));
            self.places.keep(rows);
        }
    }
}

/// Names and patterns, to test one name at a time.
struct Choice<'a> {
    names: HashSet<&'a str>,
    patterns: Vec<&'a String>,
}

impl<'a> Choice<'a> {
    fn new(entries: &'a [String]) -> Self {
        let patterns = entries.iter().filter(|entry| entry.contains('*'));
        Self { names: entries.iter().map(String::as_str).collect(), patterns: patterns.collect() }
    }

    fn covers(&self, name: &str) -> bool {
        self.names.contains(name)
            || self.patterns.iter().any(|pattern| matches_pattern(pattern, name))
    }
}

/// Decides from its name whether to keep a column, so that the rest of a wide file costs nothing.
struct Chooser<'a> {
    settings: &'a DataSettings,
    columns: Choice<'a>,
    exclude: Choice<'a>,
    chosen: usize,
}

impl<'a> Chooser<'a> {
    fn new(settings: &'a DataSettings) -> Self {
        let (columns, exclude) = (Choice::new(&settings.columns), Choice::new(&settings.exclude));
        Self { settings, columns, exclude, chosen: 0 }
    }

    fn chooses(&mut self, name: &str) -> Result<bool, TableProblem> {
        let chosen = (self.settings.columns.is_empty() || self.columns.covers(name))
            && !self.exclude.covers(name)
            && !self.describes_design(name);
        self.chosen += usize::from(chosen && !name.is_empty());
        // One more may yet prove to hold row labels.
        if self.chosen > MAX_VARIABLES + 1 {
            Err(TableProblem::TooManyVariables)
        } else {
            Ok(chosen)
        }
    }

    fn describes_design(&self, name: &str) -> bool {
        self.settings.design_columns().any(|(_, column)| column == name)
    }

    fn needs(&self, name: &str, first: bool) -> bool {
        self.describes_design(name)
            || self.settings.rows_where.contains_key(name)
            || (first && self.settings.needs_labels())
    }
}
