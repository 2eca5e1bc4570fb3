//! The tables with an entry for every pair of variables.
//!
//! They reach a million rows, so each name is encoded once and the rows are assembled as bytes.

use std::io::{self, Write};

use super::CsvWriter;

/// What a run found about every edge. Each matrix is row-major, with a row for each parent.
#[derive(Clone, Copy, Debug, Default)]
pub struct EdgeEstimates<'a> {
    /// The names of the variables.
    pub names: &'a [String],
    /// Whether edges run from one time point to the next, so that self-edges exist.
    pub dynamic: bool,
    /// The posterior probability of each edge.
    pub probability: &'a [f64],
    /// Its Monte Carlo standard error.
    pub mcse: &'a [f64],
    /// The probability that the edge is present and its equivalence class compels its direction.
    pub compelled: Option<&'a [f64]>,
    /// Its probability under the prior alone.
    pub prior: Option<&'a [f64]>,
}

impl EdgeEstimates<'_> {
    /// Every possible edge as parent and child, row by row.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (count, dynamic) = (self.names.len(), self.dynamic);
        let pairs = (0..count).flat_map(move |from| (0..count).map(move |to| (from, to)));
        pairs.filter(move |(from, to)| dynamic || from != to)
    }

    /// The place of an edge in the matrices.
    pub fn index(&self, from: usize, to: usize) -> usize {
        from * self.names.len() + to
    }

    /// The probability of an edge either way. In a dynamic network the edge the other way joins
    /// another pair of time points, so this is the edge's own probability.
    pub fn adjacent(&self, from: usize, to: usize) -> f64 {
        let backward = if self.dynamic { 0.0 } else { self.probability[self.index(to, from)] };
        (self.probability[self.index(from, to)] + backward).clamp(0.0, 1.0)
    }
}

/// Writes `from,to,probability,mcse,adjacent,compelled` for every possible edge, and `prior` if it
/// is known. `compelled` is empty if it is not. `out` needs no buffer.
pub fn write_edges(mut out: impl Write, edges: &EdgeEstimates, decimals: usize) -> io::Result<()> {
    const BUFFER: usize = 1 << 16;
    let names = encoded(edges.names)?;
    let format = Decimals::new(decimals);
    let push_numbers =
        |buffer: &mut Vec<u8>, [probability, mcse, adjacent, compelled, prior]: [f64; 5]| {
            for value in [probability, mcse, adjacent] {
                format.push(buffer, value);
                buffer.push(b',');
            }
            if edges.compelled.is_some() {
                format.push(buffer, compelled);
            }
            if edges.prior.is_some() {
                buffer.push(b',');
                format.push(buffer, prior);
            }
            buffer.push(b'\n');
        };
    // Most rows have the same numbers as the row before.
    let (mut last, mut text) = ([f64::NAN; 5], Vec::new());

    let mut buffer = Vec::with_capacity(2 * BUFFER);
    buffer.extend_from_slice(b"from,to,probability,mcse,adjacent,compelled");
    buffer.extend_from_slice(if edges.prior.is_some() { b",prior\n" } else { b"\n" });
    for (from, to) in edges.pairs() {
        let index = edges.index(from, to);
        let entry = |matrix: Option<&[f64]>| matrix.map_or(0.0, |matrix| matrix[index]);
        let (probability, mcse) = (edges.probability[index], edges.mcse[index]);
        let numbers = [
            probability,
            mcse,
            edges.adjacent(from, to),
            entry(edges.compelled),
            entry(edges.prior),
        ];
        buffer.extend_from_slice(&names[from]);
        buffer.extend_from_slice(&names[to]);
        if numbers != last {
            text.clear();
            push_numbers(&mut text, numbers);
            last = numbers;
        }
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
        for &value in values {
            format.push(&mut line, value);
            line.push(b',');
        }
        line.pop();
        line.push(b'\n');
        out.write_all(&line)?;
    }
    out.flush()
}

/// Each name as a CSV field followed by a comma.
pub(crate) fn encoded(names: &[String]) -> io::Result<Vec<Vec<u8>>> {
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
