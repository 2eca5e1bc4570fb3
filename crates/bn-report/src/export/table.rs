//! CSV in which text stays text when a spreadsheet opens it.

use std::fmt::Display;
use std::io::{self, Write};

use bn_graph::protect;

/// Writes CSV, passing every field through [`protect`].
///
/// ```
/// use bn_report::export::CsvWriter;
///
/// let mut bytes = Vec::new();
/// let mut csv = CsvWriter::new(&mut bytes);
/// csv.row(["name", "value"])?;
/// csv.mixed_row(&[&"=1+1", &-0.5])?;
/// csv.finish()?;
/// assert_eq!(bytes, b"name,value\n'=1+1,-0.5\n");
/// # std::io::Result::Ok(())
/// ```
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Starts a table. The output is buffered.
    pub fn new(out: W) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    /// Writes the header or a row. Fails if its length differs from the first.
    pub fn row(&mut self, fields: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
        for field in fields {
            self.0.write_field(protect(&field.to_string()).as_bytes())?;
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    /// Writes a row whose fields differ in type.
    pub fn mixed_row(&mut self, fields: &[&dyn Display]) -> io::Result<()> {
        self.row(fields)
    }

    /// Flushes the table. Dropping the writer also does, but hides a failure.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
