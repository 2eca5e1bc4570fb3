//! The simple interaction format: a source, a relation and any number of targets on each line.

use super::edge_list;
use super::layout::{Evidence, Layout, Row};
use super::links::Network;
use super::problem::NetworkProblem;
use super::relations::{is_relation, is_undirected, oriented};
use crate::number::Notation;

pub(super) fn fits(sample: &[Row], notation: Notation) -> bool {
    let related = |(_, cells): &&Row| {
        cells.len() > 2 && is_relation(&cells[1]) && notation.parse(&cells[2]).is_none()
    };
    2 * sample.iter().filter(related).count() > sample.len()
}

pub(super) struct Sif {
    header: Option<u64>,
}

impl Sif {
    pub fn new((line, cells): &Row) -> Self {
        Self { header: edge_list::known_ends(cells).map(|_| *line) }
    }
}

impl Layout for Sif {
    fn read(&mut self, (line, cells): &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let line = *line;
        let mut words = Vec::from_iter(cells.iter().map(String::as_str).filter(|c| !c.is_empty()));
        // Among tabs, Cytoscape lets a name hold spaces, but CellNOptR splits at both.
        let spaced = Vec::from_iter(words.iter().flat_map(|cell| cell.split_whitespace()));
        if words.len() < 3 && spaced.get(1).is_some_and(|word| is_relation(word)) {
            words = spaced;
        }
        match words[..] {
            _ if self.header == Some(line) => {}
            [] => {}
            [lone] => _ = network.node(lone),
            [_, _] => return Err(NetworkProblem::Incomplete { line }),
            [source, relation, ref targets @ ..] => {
                for target in targets {
                    let ends = oriented(source, relation, target);
                    network.add(line, ends, 1.0, is_undirected(relation))?;
                }
            }
        }
        Ok(())
    }

    fn finish(&self, _: &mut Network) -> Result<Evidence, NetworkProblem> {
        Ok(Evidence::NoNumbers)
    }
}
