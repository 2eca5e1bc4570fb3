//! Adjacency matrices: the names in the header, and one row per parent.

use super::layout::{Evidence, Layout, Row, number, parse};
use super::links::Network;
use super::problem::NetworkProblem;
use super::settings::{NetworkSettings, Numbers};
use crate::number::{Notation, is_missing};

/// Whether the second column holds numbers, where a list has the names of children. A list of
/// edges between numbered nodes looks the same, but is longer than it is wide.
pub(super) fn fits(sample: &[Row], notation: Notation) -> bool {
    let numeric = |cell: &String| parse(cell, notation).is_some();
    let numbers = sample[1..].iter().filter(|(_, cells)| cells.get(1).is_some_and(numeric));
    sample.len() <= sample[0].1.len() + 1 && 2 * numbers.count() >= sample.len()
}

pub(super) struct Matrix {
    header: u64,
    names: Vec<String>,
    /// 1 if each row starts with its name.
    offset: usize,
    notation: Notation,
    /// Whether 0 says something, where it usually stands for no edge.
    keeps_zeros: bool,
    rows: usize,
}

impl Matrix {
    pub fn new(sample: &[Row], settings: &NetworkSettings, notation: Notation) -> Self {
        let (header, mut names) = sample[0].clone();
        let is_name = |cell: &String| parse(cell, notation).is_none();
        let short_header = sample.get(1).is_some_and(|(_, cells)| cells.len() > names.len());
        let named =
            names[0].is_empty() || short_header || sample[1..].iter().any(|row| is_name(&row.1[0]));
        if named && !short_header {
            names.remove(0);
        }
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let keeps_zeros = matches!(settings.declared(), Some(Numbers::Gcastle | Numbers::PValue));
        Self { header, names, offset: named.into(), notation, keeps_zeros, rows: 0 }
    }
}

impl Layout for Matrix {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, cells) = (row.0, &row.1);
        if line == self.header {
            self.names.iter().for_each(|name| _ = network.node(name));
            return Ok(());
        }
        let beyond = cells.get(self.offset + self.names.len()..);
        let fits = beyond.is_some_and(|cells| cells.iter().all(String::is_empty));
        let parent = if self.offset == 0 { self.names.get(self.rows) } else { cells.first() };
        let parent = parent.filter(|_| fits).ok_or(NetworkProblem::NotSquare { line })?;
        // R numbers the rows of a matrix that has only column names.
        let numbered = *parent == (self.rows + 1).to_string() && !self.names.contains(parent);
        let parent = self.names.get(self.rows).filter(|_| numbered).unwrap_or(parent);
        network.node(parent);
        for (at, child) in
            (self.offset..).zip(&self.names).filter(|&(at, _)| !is_missing(&cells[at]))
        {
            let value = number(row, at, self.notation)?;
            if value != 0.0 || (self.keeps_zeros && parent != child) {
                network.add(line, [parent, child], value, false)?;
            }
        }
        self.rows += 1;
        Ok(())
    }

    fn finish(&self, _: &mut Network) -> Result<Evidence, NetworkProblem> {
        match self.offset == 1 || self.rows == self.names.len() {
            true => Ok(Evidence::Unknown(None)),
            false => Err(NetworkProblem::NotSquare { line: self.header }),
        }
    }
}
