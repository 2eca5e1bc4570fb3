//! Filling a sheet from one file or several.

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};

use super::cells::Cells;
use super::chooser::Chooser;
use super::description::{Dataset, Description};
use super::header::Header;
use super::prepare::prepare;
use super::problem::{TableFileError, TableProblem};
use super::setting_values::Paths;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::file::{FileError, ReadProblem};
use crate::names::{abridge, count, fold, list};
use crate::place::Position;
use crate::records::{Dialect, Record, Records, clean};

/// Reads the table at `settings.path`.
///
/// A caller whose user asked for a score of one kind sets [`DataSettings::integers`] first.
pub fn read_table(settings: &DataSettings) -> Result<Dataset, TableFileError> {
    let paths = settings.path.as_ref().filter(|paths| !paths.as_slice().is_empty());
    let paths = paths.ok_or(TableProblem::NoPath).map_err(FileError::at(Path::new("[data]")))?;
    let mut reader = Reader::new(settings);
    for path in files(paths)? {
        reader.read(&path).map_err(FileError::at(&path))?;
    }
    let dataset = reader.finish().and_then(|(sheet, read)| prepare(sheet, settings, read, None));
    dataset.map_err(FileError::at(paths.first()))
}

/// The cells of one file, and the notes on reading it.
pub(super) fn read_sheet(
    path: &Path,
    settings: &DataSettings,
) -> Result<(Sheet, Description), TableProblem> {
    let mut reader = Reader::new(settings);
    reader.read(path)?;
    reader.finish()
}

/// The paths, each pattern replaced by its files in alphabetical order.
fn files(paths: &Paths) -> Result<Vec<PathBuf>, TableFileError> {
    let mut files = Vec::new();
    for path in paths.as_slice() {
        let text = path.to_string_lossy();
        if !text.contains('*') || path.exists() {
            files.push(path.clone());
            continue;
        }
        let pattern = Vec::from_iter(text.split('*').map(glob::Pattern::escape)).join("*");
        let visible = glob::MatchOptions { require_literal_leading_dot: true, ..<_>::default() };
        let found = glob::glob_with(&pattern, visible).into_iter().flatten().flatten();
        let before = files.len();
        files.extend(found.filter(|path| path.is_file()));
        if files.len() == before {
            return Err(FileError::at(path)(TableProblem::NoFiles));
        }
    }
    let mut seen = HashSet::new();
    match files.iter().find(|&path| !seen.insert(path)) {
        Some(path) => Err(FileError::at(path)(TableProblem::SameFile)),
        None => Ok(files.clone()),
    }
}

struct Reader<'a> {
    settings: &'a DataSettings,
    chooser: Chooser<'a>,
    sheet: Sheet,
    description: Description,
    /// For each of the sheet's names, its column if it is wanted.
    columns: Vec<Option<usize>>,
    /// For each folded name of earlier files, those of the sheet's names that this file has not met.
    unmet: HashMap<String, Vec<usize>>,
    /// For each column, the number of files that have it.
    files_by_column: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn new(settings: &'a DataSettings) -> Self {
        Self {
            settings,
            chooser: Chooser::new(settings),
            sheet: Sheet::new(match settings.variables_in_rows {
                true => Position::Column,
                false => Position::Line,
            }),
            description: Description::default(),
            columns: Vec::new(),
            unmet: HashMap::new(),
            files_by_column: Vec::new(),
        }
    }

    /// Adds the rows of a file.
    fn read(&mut self, path: &Path) -> Result<(), TableProblem> {
        let settings = self.settings;
        let (encoding, sheet) = (settings.encoding.as_deref(), settings.sheet.as_deref());
        let dialect = Dialect { delimiter: settings.delimiter, encoding, sheet, ragged: false };
        let mut records = Records::open(path, dialect)?;
        let header = Header::take(&mut records, settings, &mut self.description)?;
        self.sheet.delimiter = records.delimiter;
        self.sheet.places.files.push(path.into());
        self.unmet.clear();
        for (at, name) in self.sheet.names.iter().enumerate() {
            self.unmet.entry(fold(name)).or_default().push(at);
        }
        match settings.variables_in_rows {
            true => self.read_turned(records, &header)?,
            false => self.read_rows(records, &header)?,
        }
        let rows = self.sheet.rows();
        self.sheet.columns.iter_mut().for_each(|column| column.cells.pad(rows));
        Ok(())
    }

    fn read_rows(&mut self, records: Records, header: &Header) -> Result<(), TableProblem> {
        let (start, mut cells) = (self.sheet.rows(), Vec::new());
        for (cell, name) in header.names.iter().enumerate() {
            let column = self.column(name, Position::Column(cell as u64 + 1), start)?;
            // A column that this file lacks takes a cell past the end, which is empty.
            cells.resize(self.sheet.columns.len(), usize::MAX);
            column.into_iter().for_each(|column| cells[column] = cell);
        }
        self.each_line(records, header, |reader, record| {
            reader.sheet.places.push(record.line);
            Ok(push_row(&mut reader.sheet.columns, &cells, record)?)
        })
    }

    /// Each line is a column, and the header is the one of row labels.
    fn read_turned(&mut self, records: Records, header: &Header) -> Result<(), TableProblem> {
        let start = self.sheet.rows();
        let samples = header.names.iter().rposition(|name| !name.is_empty()).unwrap_or(0);
        (2..=samples as u64 + 1).for_each(|column| self.sheet.places.push(column));
        let add = |reader: &mut Self, record: &Record| {
            let not_text = || ReadProblem::NotText(record.line);
            let name = clean(record.cells.get(0).unwrap_or_default()).ok_or_else(not_text)?;
            let Some(column) = reader.column(name, Position::Line(record.line), start)? else {
                return Ok(());
            };
            let column = &mut reader.sheet.columns[column];
            column.is_variable &= record.line != header.line;
            let mut cells = record.cells.iter().skip(1).take(samples);
            if cells.all(|cell| column.cells.push(cell)) { Ok(()) } else { Err(not_text().into()) }
        };
        if header.line > 0 {
            add(self, &Record::new(header.line, &header.names))?;
        }
        self.each_line(records, header, add)
    }

    /// Visits the lines of data.
    fn each_line(
        &mut self,
        records: Records,
        header: &Header,
        visit: impl Fn(&mut Self, &Record) -> Result<(), TableProblem>,
    ) -> Result<(), TableProblem> {
        let mut repeats = Vec::new();
        records.try_for_each(|record| {
            if self.settings.skip_lines.contains(&record.line) {
                return Ok(());
            }
            if header.is_repeated_by(record) {
                repeats.push(record.line.to_string());
                return Ok(());
            }
            header.check_width(record)?;
            visit(self, record)?;
            self.sheet.check_size(self.sheet.rows())
        })?;
        if !repeats.is_empty() {
            let lines = abridge(repeats.into_iter());
            let note = format!("the names recur on line {lines}, and are read once");
            self.description.notes.push(note);
        }
        Ok(())
    }

    /// The column that takes this file's cells under a name, from row `start` on, if it is wanted.
    /// An earlier file may have spelled the name in another case.
    fn column(
        &mut self,
        name: &str,
        position: Position,
        start: usize,
    ) -> Result<Option<usize>, TableProblem> {
        let unmet = if self.unmet.is_empty() { None } else { self.unmet.get_mut(&fold(name)) };
        let column = if let Some(alike) = unmet.filter(|alike| !alike.is_empty()) {
            let exact = alike.iter().position(|&at| self.sheet.names[at] == name);
            self.columns[alike.remove(exact.unwrap_or(0))]
        } else {
            let column = self.chooser.wants(name)?.then_some(self.sheet.columns.len());
            if column.is_some() {
                let mut cells = Cells::new();
                cells.pad(start);
                let is_variable = self.chooser.is_variable(name);
                self.sheet.columns.push(SheetColumn::new(name, position, is_variable, cells));
                self.files_by_column.push(0);
            }
            self.sheet.names.push(name.into());
            self.columns.push(column);
            column
        };
        Ok(column.inspect(|&column| self.files_by_column[column] += 1))
    }

    fn finish(self) -> Result<(Sheet, Description), TableProblem> {
        let Self { settings, chooser, mut sheet, mut description, files_by_column, .. } = self;
        let files = sheet.places.files.len();
        if files > 1 {
            let mut seen = HashSet::new();
            description.notes.retain(|note| seen.insert(note.clone()));
            description.notes.push(format!("{} read as one table", count(files, "file")));
        }
        let partial = sheet.columns.iter().zip(files_by_column).filter(|&(_, found)| found < files);
        let partial = list(partial.map(|(column, _)| &column.name).filter(|n| !n.is_empty()));
        if !partial.is_empty() {
            let warning = format!("not in every file, and missing in the others: {partial}");
            description.warnings.push(warning);
        }
        if let Some(name) = &settings.file_column {
            let position = sheet.add_name("file_column", name)?;
            let names = file_names(&sheet.places.files);
            let rows = (0..sheet.rows()).map(|row| sheet.places.file_of(row));
            let cells = Cells::of_codes(&Vec::from_iter(names.iter().map(String::as_str)), rows);
            sheet.columns.push(SheetColumn::new(name, position, chooser.is_variable(name), cells));
        }
        Ok((sheet, description))
    }
}

/// Gives each column its cell of a record. Most of the time to read a table is spent here.
#[inline(never)]
fn push_row(
    columns: &mut [SheetColumn],
    cells: &[usize],
    record: &Record,
) -> Result<(), ReadProblem> {
    for (column, &cell) in columns.iter_mut().zip(cells) {
        if !column.cells.push(record.cells.get(cell).unwrap_or_default()) {
            return Err(ReadProblem::NotText(record.line));
        }
    }
    Ok(())
}

/// The files' names, with as many of their folders as tell them apart.
fn file_names(files: &[PathBuf]) -> Vec<String> {
    let end = |path: &PathBuf, parts: usize| {
        let all = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        all[all.len().saturating_sub(parts)..].join("/")
    };
    let ends = |parts| Vec::from_iter(files.iter().map(|path| end(path, parts)));
    let deepest = files.iter().map(|path| path.iter().count()).max().unwrap_or(1);
    let differ = |names: &Vec<String>| HashSet::<_>::from_iter(names).len() == names.len();
    (1..deepest).map(ends).find(differ).unwrap_or_else(|| ends(deepest))
}
