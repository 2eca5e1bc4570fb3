//! The tables of a run as typed columns. They are read from the text of their CSV files, so that a
//! frame cannot differ from its file.

use std::collections::HashMap;

use bn_graph::unprotect;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};

/// A named column.
pub struct Column(String, Cells);

enum Cells {
    /// The distinct texts, and each row's.
    Text(Vec<String>, Vec<usize>),
    /// A NumPy type, and the bytes of an array of it.
    Array(&'static str, Vec<u8>),
}

/// The columns that `is_text` picks by name stay text, even if they look like numbers.
pub fn columns(csv: &[u8], is_text: impl Fn(&str) -> bool) -> Vec<Column> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv);
    // Each column's cells end to end, and where each ends: a table may have millions of rows.
    let (mut read, mut record) = (Vec::<(String, Vec<usize>)>::new(), csv::StringRecord::new());
    while reader.read_record(&mut record).expect("the table was written as CSV") {
        read.resize_with(record.len(), || (String::new(), vec![0]));
        for ((text, ends), cell) in read.iter_mut().zip(&record) {
            text.push_str(unprotect(cell));
            ends.push(text.len());
        }
    }
    let column = |(text, ends): (String, Vec<usize>)| {
        let cells = Vec::from_iter(ends.windows(2).map(|ends| &text[ends[0]..ends[1]]));
        let (name, cells) = (cells[0], &cells[1..]);
        let array = if is_text(name) { None } else { array(cells) };
        Column(name.into(), array.unwrap_or_else(|| texts(cells)))
    };
    read.into_iter().map(column).collect()
}

pub fn numbers(name: &str, numbers: impl Iterator<Item = f64>) -> Column {
    Column(name.into(), Cells::Array("float64", numbers.flat_map(f64::to_ne_bytes).collect()))
}

/// The cells as the first type that takes them all.
fn array(cells: &[&str]) -> Option<Cells> {
    fn parsed<const N: usize>(
        dtype: &'static str,
        cells: &[&str],
        parse: impl Fn(&str) -> Option<[u8; N]>,
    ) -> Option<Cells> {
        let values = cells.iter().map(|cell| parse(cell)).collect::<Option<Vec<_>>>()?;
        Some(Cells::Array(dtype, values.into_flattened()))
    }
    let number = |cell: &str| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
    if cells.is_empty() {
        return Some(Cells::Array("float64", Vec::new()));
    }
    parsed("int64", cells, |cell| cell.parse().ok().map(i64::to_ne_bytes))
        .or_else(|| parsed("float64", cells, |cell| number(cell).map(f64::to_ne_bytes)))
        .or_else(|| parsed("bool", cells, |cell| Some([u8::from(cell.parse::<bool>().ok()?)])))
}

fn texts(cells: &[&str]) -> Cells {
    let (mut distinct, mut codes) = (Vec::new(), HashMap::new());
    let code = |&cell| {
        *codes.entry(cell).or_insert_with(|| {
            distinct.push(String::from(cell));
            distinct.len() - 1
        })
    };
    let rows = cells.iter().map(code).collect();
    Cells::Text(distinct, rows)
}

/// The name, the type, and a list of text with `None` for an empty cell, or else an array's bytes.
impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let (dtype, cells) = match self.1 {
            Cells::Array(dtype, bytes) => (dtype, PyByteArray::new(py, &bytes).into_any()),
            Cells::Text(distinct, rows) => {
                let object = |text: &String| (!text.is_empty()).then(|| PyString::new(py, text));
                let objects = Vec::from_iter(distinct.iter().map(object));
                let cells = Vec::from_iter(rows.iter().map(|&code| objects[code].as_ref()));
                ("str", cells.into_pyobject(py)?)
            }
        };
        Ok((self.0, dtype, cells).into_pyobject(py)?.into_any())
    }
}
