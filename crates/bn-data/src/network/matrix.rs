//! Adjacency matrices: the names in the header, and one row per parent.

use super::{Layout, Network, NetworkProblem, Row, number};
use crate::number::Notation;

/// Whether the second column holds numbers, where a list has the names of children. A list of
/// edges between numbered nodes looks the same, but is longer than it is wide.
pub(super) fn fits(sample: &[Row], notation: Notation) -> bool {
    let numeric = |cell: &String| cell.is_empty() || notation.parse(cell).is_some();
    let numbers = sample[1..].iter().filter(|(_, cells)| cells.get(1).is_some_and(numeric));
    sample.len() <= sample[0].1.len() + 1 && 2 * numbers.count() >= sample.len()
}

pub(super) struct Matrix {
    header: u64,
    names: Vec<String>,
    /// 1 if each row starts with its name.
    offset: usize,
    notation: Notation,
    rows: usize,
}

impl Matrix {
    pub fn new(sample: &[Row], notation: Notation) -> Self {
        let (header, mut names) = sample[0].clone();
        let is_name = |cell: &String| !cell.is_empty() && notation.parse(cell).is_none();
        let short_header = sample.get(1).is_some_and(|(_, cells)| cells.len() > names.len());
        let named =
            names[0].is_empty() || short_header || sample[1..].iter().any(|row| is_name(&row.1[0]));
        if named && !short_header {
            names.remove(0);
        }
        while names.pop_if(|name| name.is_empty()).is_some() {}
        Self { header, names, offset: named.into(), notation, rows: 0 }
    }
}

impl Layout for Matrix {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, cells) = (row.0, &row.1);
        if line == self.header {
            return Ok(());
        }
        let beyond = cells.get(self.offset + self.names.len()..);
        let fits = beyond.is_some_and(|cells| cells.iter().all(String::is_empty));
        let parent = if self.offset == 0 { self.names.get(self.rows) } else { cells.first() };
        let parent = parent.filter(|_| fits).ok_or(NetworkProblem::NotSquare(line))?;
        // R numbers the rows of a matrix that has only column names.
        let numbered = *parent == (self.rows + 1).to_string() && !self.names.contains(parent);
        let parent = self.names.get(self.rows).filter(|_| numbered).unwrap_or(parent);
        for (at, child) in (self.offset..).zip(&self.names).filter(|&(at, _)| !cells[at].is_empty())
        {
            let weight = number(row, at, self.notation)?;
            if weight != 0.0 {
                network.add(parent, child, weight, false)?;
            }
        }
        self.rows += 1;
        Ok(())
    }

    fn finish(&self, network: &mut Network) -> Result<(), NetworkProblem> {
        network.drop_signs();
        network.rescale();
        let square = self.offset == 1 || self.rows == self.names.len();
        if square { Ok(()) } else { Err(NetworkProblem::NotSquare(self.header)) }
    }
}
