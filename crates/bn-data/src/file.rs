//! Opening a file, whatever it holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::limits::{MAX_BYTES, MAX_LINE_BYTES, MAX_VARIED_CELLS};
use crate::names::{UnknownName, list};

/// A problem, and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", if path == Path::new("-") { Path::new("standard input") } else { path }.display())]
pub struct FileError<P> {
    /// The file, or "-" for standard input.
    pub path: PathBuf,
    /// What is wrong, where, and how to fix it.
    pub problem: P,
}

impl<P> FileError<P> {
    pub(super) fn at(path: &Path) -> impl FnOnce(P) -> Self {
        move |problem| Self { path: path.to_owned(), problem }
    }
}

/// Why a file gives no text or no cells.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ReadProblem {
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    #[error("cannot read it: {0}")]
    Csv(#[from] csv::Error),
    #[error("cannot read it as a workbook: {0}")]
    Workbook(Box<calamine::Error>),
    #[error("it is empty")]
    Empty,
    #[error(
        "line {0} is not UTF-8 text; save the file as UTF-8, or set `encoding` (to \"windows-1252\", say)"
    )]
    NotText(u64),
    #[error("line {0} opens a quote that runs on over other rows; close or remove it")]
    OpenQuote(u64),
    #[error("`encoding` = {0:?} is unknown; examples are \"windows-1252\" and \"shift_jis\"")]
    Encoding(String),
    #[error("`delimiter` = {0:?} is not an ASCII character")]
    Delimiter(char),
    #[error("`sheet`: {0}")]
    Sheet(UnknownName),
    #[error("several sheets hold a table ({}); choose one with `sheet`", list(.0))]
    SeveralSheets(Vec<String>),
    #[error("a sheet holds more than the limit of {MAX_VARIED_CELLS} cells; save it as CSV")]
    SheetTooLarge,
}

impl From<calamine::Error> for ReadProblem {
    fn from(error: calamine::Error) -> Self {
        Self::Workbook(Box::new(error))
    }
}

/// Fails at the limits, where `Read::take` would pass off a part as the whole.
struct Limited<R> {
    bytes: io::Take<R>,
    /// The bytes since the last line end.
    line: usize,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.limit() == 0 {
            return Err(io::Error::other("it holds more than the limit of 4 GB"));
        }
        let read = self.bytes.read(buffer)?;
        let since_end = buffer[..read].iter().rev().position(|&b| b == b'\n' || b == b'\r');
        self.line = since_end.unwrap_or(self.line + read);
        if self.line > MAX_LINE_BYTES {
            return Err(io::Error::other("a line is longer than the limit of 100 MB"));
        }
        Ok(read)
    }
}

/// The bytes of a file or, for "-", of standard input, with gzip undone.
pub(super) fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let raw: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut raw = BufReader::new(raw);
    let gzip = raw.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    let plain: Box<dyn Read> =
        if gzip { Box::new(MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    Ok(BufReader::new(Limited { bytes: plain.take(MAX_BYTES), line: 0 }))
}

/// Turns bytes in the given encoding, or in that of their byte-order mark, into UTF-8.
pub(super) fn decode<R: Read>(
    bytes: R,
    encoding: Option<&str>,
) -> Result<impl Read + use<R>, ReadProblem> {
    let named = |label: &str| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| ReadProblem::Encoding(label.into()))
    };
    let encoding = encoding.map(named).transpose()?;
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(bytes))
}

/// The whole text of a file.
pub fn read_text(path: &Path) -> Result<String, ReadProblem> {
    Ok(io::read_to_string(decode(open(path)?, None)?)?)
}
