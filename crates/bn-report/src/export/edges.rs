//! The tables with an entry for every pair of variables.
//!
//! They reach a million rows, so each name is encoded once and the rows are assembled as bytes.

use std::io::{self, Write};

use super::table::CsvWriter;
use crate::estimates::EdgeEstimates;

/// Writes `from,to,probability,mcse,adjacent,compelled` for every possible edge, and then any
/// further columns. A number that is not known is empty. `out` needs no buffer.
pub fn write_edges(mut out: impl Write, edges: &EdgeEstimates, decimals: usize) -> io::Result<()> {
    const BUFFER: usize = 1 << 16;
    let (names, format) = (encoded(edges.names)?, Decimals::new(decimals));
    let further = Vec::from_iter(edges.further_columns());
    let mut buffer = Vec::with_capacity(2 * BUFFER);
    buffer.extend_from_slice(b"from,to,probability,mcse,adjacent,compelled");
    further.iter().try_for_each(|(name, _)| write!(buffer, ",{name}"))?;
    buffer.push(b'\n');

    // Most rows have the same numbers as the row before, and reuse its text.
    let (mut numbers, mut last, mut text) = (Vec::new(), Vec::new(), Vec::new());
    for (from, to) in edges.pairs() {
        let index = edges.index(from, to);
        let compelled = edges.compelled.map_or(f64::NAN, |matrix| matrix[index]);
        let first =
            [edges.probability[index], edges.mcse[index], edges.adjacent(from, to), compelled];
        numbers.clear();
        numbers.extend(first.map(f64::to_bits));
        numbers.extend(further.iter().map(|(_, matrix)| matrix[index].to_bits()));
        if numbers != last {
            text.clear();
            format.push_row(&mut text, numbers.iter().copied().map(f64::from_bits));
            std::mem::swap(&mut numbers, &mut last);
        }
        buffer.extend_from_slice(&names[from]);
        buffer.extend_from_slice(&names[to]);
        buffer.extend_from_slice(&text);
        if buffer.len() >= BUFFER {
            out.write_all(&buffer)?;
            buffer.clear();
        }
    }
    out.write_all(&buffer)?;
    out.flush()
}

/// Writes a row-major matrix with the header `from,NAME,…` and a row for each parent.
pub fn write_matrix(
    mut out: impl Write,
    names: &[String],
    matrix: &[f64],
    decimals: usize,
) -> io::Result<()> {
    let mut header = CsvWriter::new(&mut out);
    header.row(std::iter::once("from").chain(names.iter().map(String::as_str)))?;
    header.finish()?;
    let format = Decimals::new(decimals);
    for (mut line, values) in encoded(names)?.into_iter().zip(matrix.chunks(names.len().max(1))) {
        format.push_row(&mut line, values.iter().copied());
        out.write_all(&line)?;
    }
    out.flush()
}

/// Each name as a CSV field followed by a comma.
pub fn encoded(names: &[String]) -> io::Result<Vec<Vec<u8>>> {
    let encode = |name: &String| {
        let mut bytes = Vec::new();
        let mut csv = CsvWriter::new(&mut bytes);
        csv.row([name, ""])?;
        csv.finish()?;
        bytes.pop();
        Ok(bytes)
    };
    names.iter().map(encode).collect()
}

/// Formats probabilities with a fixed number of decimals, in integer arithmetic.
struct Decimals {
    count: usize,
    scale: f64,
}

impl Decimals {
    fn new(count: usize) -> Self {
        Self { count, scale: 10f64.powi(count as i32) }
    }

    fn rounds_to_zero(&self, value: f64) -> bool {
        value.abs() * self.scale < 0.5
    }

    /// Ends a line with these fields.
    fn push_row(&self, buffer: &mut Vec<u8>, values: impl Iterator<Item = f64>) {
        for value in values {
            if !value.is_nan() {
                self.push(buffer, value);
            }
            buffer.push(b',');
        }
        buffer.pop();
        buffer.push(b'\n');
    }

    fn push(&self, buffer: &mut Vec<u8>, value: f64) {
        let usual = (0.0..9.0).contains(&value) || self.rounds_to_zero(value);
        if !usual || !(1..=15).contains(&self.count) {
            return buffer.extend_from_slice(format!("{value:.*}", self.count).as_bytes());
        }
        let mut digits = *b"0.000000000000000";
        let mut rest = (value * self.scale + 0.5) as u64;
        for digit in digits[2..2 + self.count].iter_mut().rev() {
            *digit += (rest % 10) as u8;
            rest /= 10;
        }
        digits[0] += rest as u8;
        buffer.extend_from_slice(&digits[..2 + self.count]);
    }
}
