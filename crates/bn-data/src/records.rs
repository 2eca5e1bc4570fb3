//! The rows of a delimited text file or of a workbook's sheet.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use csv::ByteRecord;

use crate::file::{self, ReadProblem};
use crate::workbook::{self, SheetRow};

/// How many rows the guesses look at.
const SAMPLE_ROWS: usize = 40;

/// The overrides that any file of rows can need.
#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    pub delimiter: Option<char>,
    pub encoding: Option<&'a str>,
    pub sheet: Option<&'a str>,
    /// Whether rows differ in length by design, so that their lengths say nothing of the delimiter.
    pub ragged: bool,
}

/// A row that is not blank.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// Its line, or row of the sheet, from 1.
    pub line: u64,
    pub cells: ByteRecord,
    /// How many cells only repeat a merged cell to their left.
    merged: usize,
}

impl Record {
    pub fn new(line: u64, cells: &[String]) -> Self {
        Self { line, cells: cells.iter().collect(), merged: 0 }
    }

    pub fn texts(&self) -> Result<Vec<String>, ReadProblem> {
        let text = |cell| clean(cell).map(str::to_owned).ok_or(ReadProblem::NotText(self.line));
        self.cells.iter().map(text).collect()
    }

    /// The number of cells up to the last one that is not blank.
    pub fn extent(&self) -> usize {
        (0..self.cells.len()).rfind(|&at| !is_blank(&self.cells[at])).map_or(0, |at| at + 1)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !is_blank(cell)).count()
    }

    /// One cell, for a guess that can do without valid text.
    pub fn lossy(&self, at: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.cells.get(at).unwrap_or_default().trim_ascii())
    }

    /// Whether this stands above the header of a table of `width` columns, as a title or comment.
    pub fn is_title(&self, width: usize) -> bool {
        let (first, filled) = (self.lossy(0), self.filled().saturating_sub(self.merged));
        let comment = first.starts_with('#') && filled < width;
        let names_beside_row_labels = first.is_empty() && filled + 1 >= width;
        comment || (2 * filled <= width && !names_beside_row_labels)
    }
}

fn is_blank(cell: &[u8]) -> bool {
    cell.trim_ascii().is_empty()
}

/// Whether a quoted cell holds a line shaped like a whole row, as after a stray quote.
fn swallows_rows(cells: &ByteRecord, delimiter: u8) -> bool {
    let mut later_lines = cells.iter().flat_map(|cell| cell.split(|&byte| byte == b'\n').skip(1));
    cells.len() > 1
        && later_lines.any(|line| line.split(|&byte| byte == delimiter).count() == cells.len())
}

/// A cell's text without stray spaces, quotes that follow a space, or the apostrophe that keeps
/// it from being a formula.
pub(super) fn clean(cell: &[u8]) -> Option<&str> {
    let raw = str::from_utf8(cell).ok()?;
    if let [b'-'..=b'z', .., b'-'..=b'z'] = cell {
        return Some(raw);
    }
    let text = raw.trim();
    let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let text = quoted.filter(|_| raw.starts_with(' ')).unwrap_or(text);
    Some(bn_graph::unprotect(text))
}

enum Source {
    Text { reader: Box<csv::Reader<Box<dyn Read>>>, delimiter: u8 },
    Cells(Box<dyn Iterator<Item = Record>>),
}

impl Source {
    fn text(text: impl Read + 'static, delimiter: u8, line_end: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .terminator(csv::Terminator::Any(line_end))
            .from_reader(Box::new(text) as Box<dyn Read>);
        Self::Text { reader: Box::new(reader), delimiter }
    }

    /// Reads the next row that is not blank, if there is one.
    fn read(&mut self, record: &mut Record) -> Result<bool, ReadProblem> {
        loop {
            match self {
                Self::Text { reader, delimiter } => {
                    let start = reader.position().clone();
                    if !reader.read_byte_record(&mut record.cells)? {
                        return Ok(false);
                    }
                    // The reader skips empty lines, and counts none that a lone CR ends.
                    let end = reader.position();
                    record.line = start.line().max(end.line() - 1).max(end.record());
                    if record.line > start.line() && swallows_rows(&record.cells, *delimiter) {
                        let breaks = record
                            .cells
                            .as_slice()
                            .trim_ascii_end()
                            .iter()
                            .filter(|&&byte| byte == b'\n');
                        return Err(ReadProblem::OpenQuote(record.line - breaks.count() as u64));
                    }
                    if *delimiter == b' ' {
                        if record.cells.get(0) == Some(b"#") {
                            continue;
                        }
                        record.cells = record.cells.iter().filter(|cell| !is_blank(cell)).collect();
                    }
                }
                Self::Cells(records) => match records.next() {
                    Some(next) => *record = next,
                    None => return Ok(false),
                },
            }
            if record.extent() > 0 {
                return Ok(true);
            }
        }
    }

    fn sample(&mut self) -> Result<Vec<Record>, ReadProblem> {
        let (mut sample, mut record) = (Vec::new(), Record::default());
        while sample.len() < SAMPLE_ROWS && self.read(&mut record)? {
            // Nothing follows the mark on Excel's "sep=;" line.
            if record.line > 1 || !record.lossy(0).starts_with("sep=") {
                sample.push(record.clone());
            }
        }
        Ok(sample)
    }
}

/// A file's rows, the first of which can be looked at beforehand.
pub(super) struct Records {
    /// The first rows.
    pub sample: Vec<Record>,
    /// None for a workbook.
    pub delimiter: Option<u8>,
    rest: Source,
}

impl Records {
    pub fn open(path: &Path, dialect: Dialect) -> Result<Self, ReadProblem> {
        let mut bytes = file::open(path)?;
        let start = bytes.fill_buf()?;
        let workbook = start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0");
        Self::start(if workbook {
            open_sheet(bytes, dialect.sheet)?
        } else {
            open_text(bytes, dialect)?
        })
    }

    pub fn of(records: Vec<Record>) -> Result<Self, ReadProblem> {
        Self::start(Source::Cells(Box::new(records.into_iter())))
    }

    fn start(mut rest: Source) -> Result<Self, ReadProblem> {
        let delimiter = match rest {
            Source::Text { delimiter, .. } => Some(delimiter),
            Source::Cells(_) => None,
        };
        let sample = rest.sample()?;
        if sample.is_empty() {
            Err(ReadProblem::Empty)
        } else {
            Ok(Self { sample, delimiter, rest })
        }
    }

    /// The number of columns in use near the top.
    pub fn width(&self) -> usize {
        self.sample.iter().map(Record::filled).max().unwrap_or(0).min(self.usual_cells())
    }

    fn usual_cells(&self) -> usize {
        mode(self.sample.iter().map(|record| record.cells.len())).0
    }

    /// Drops the rows above a line, so that the sample starts there.
    pub fn skip_to(&mut self, line: u64) -> Result<(), ReadProblem> {
        loop {
            self.sample.retain(|record| record.line >= line);
            let more = if self.sample.len() < 2 { self.rest.sample()? } else { Vec::new() };
            if more.is_empty() {
                return Ok(());
            }
            self.sample.extend(more);
        }
    }

    /// Visits every row, those of the sample included.
    pub fn try_for_each<E: From<ReadProblem>>(
        mut self,
        mut visit: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.sample.iter().try_for_each(&mut visit)?;
        let mut record = Record::default();
        while self.rest.read(&mut record)? {
            visit(&record)?;
        }
        Ok(())
    }
}

/// The commonest value (the largest, in a tie) and how often it occurs.
fn mode(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let runs = values.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len())).max_by_key(|run| run.1).unwrap_or_default()
}

fn open_text(bytes: impl Read + 'static, dialect: Dialect) -> Result<Source, ReadProblem> {
    let mut text = BufReader::new(file::decode(bytes, dialect.encoding)?);
    let mut start = Vec::new();
    for _ in 0..SAMPLE_ROWS {
        text.read_until(b'\n', &mut start)?;
    }
    let line_end = if start.trim_ascii_end().contains(&b'\n') || !start.contains(&b'\r') {
        b'\n'
    } else {
        b'\r'
    };
    let delimiter = match dialect.delimiter {
        Some(mark) if mark.is_ascii() => mark as u8,
        Some(mark) => return Err(ReadProblem::Delimiter(mark)),
        None if dialect.ragged && start.contains(&b'\t') => b'\t',
        None if dialect.ragged => {
            // A name can hold a comma, but not most names.
            let lines =
                |mark: u8| start.split(|&b| b == line_end).filter(|l| l.contains(&mark)).count();
            *b" ,;".iter().max_by_key(|&&mark| lines(mark)).unwrap_or(&b' ')
        }
        None => guess_delimiter(&start, line_end),
    };
    Ok(Source::text(Cursor::new(start).chain(text), delimiter, line_end))
}

/// The mark that cuts the most rows into one same number of cells. Commas also occur in numbers,
/// so they lose a tie; spaces also occur in text, so they are the last resort.
fn guess_delimiter(start: &[u8], line_end: u8) -> u8 {
    let (mut best, mut most) = (b',', 0);
    let marks: Vec<_> = b"\t;,| ".iter().copied().filter(|mark| start.contains(mark)).collect();
    if marks == [best] {
        return best;
    }
    for mark in marks {
        let Ok(sample) = Source::text(Cursor::new(start.to_vec()), mark, line_end).sample() else {
            return mark;
        };
        let widths = || sample.iter().map(|record| record.cells.len()).filter(|&width| width > 1);
        let agreeing = mode(widths()).1;
        let plausible = 2 * widths().count() >= sample.len();
        if plausible && agreeing > most && (mark != b' ' || 2 * most <= sample.len()) {
            (best, most) = (mark, agreeing);
        }
    }
    best
}

/// Each row is as wide as the first rows, or reaches to its last cell.
fn open_sheet(bytes: impl Read, wanted: Option<&str>) -> Result<Source, ReadProblem> {
    let rows = workbook::read(bytes, wanted)?;
    let left = rows.values().filter_map(|row| Some(row.cells.first()?.0)).min().unwrap_or(0);
    let right = rows.values().take(SAMPLE_ROWS).filter_map(|row| Some(row.cells.last()?.0)).max();
    let record = move |(number, row): (u32, SheetRow)| {
        let end = right.max(row.cells.last().map(|cell| cell.0)).unwrap_or(left);
        let mut texts = vec![""; (end - left) as usize + 1];
        row.cells.iter().for_each(|(column, text)| texts[(column - left) as usize] = text);
        Record { line: u64::from(number) + 1, cells: texts.into(), merged: row.merged }
    };
    Ok(Source::Cells(Box::new(rows.into_iter().map(record))))
}
