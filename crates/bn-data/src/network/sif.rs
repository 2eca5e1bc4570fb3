//! The simple interaction format: a source, a relation and any number of targets on each line.

use super::{Layout, Network, NetworkProblem, Row, edge_list};
use crate::number::Notation;

/// Relations without a direction, from Cytoscape and Pathway Commons.
const UNDIRECTED: [&str; 8] = [
    "--",
    "<->",
    "pp",
    "interacts",
    "interacts with",
    "interacts-with",
    "in-complex-with",
    "neighbor-of",
];
const REVERSED: &str = "<-";
const DIRECTED: [&str; 14] = [
    REVERSED,
    "1",
    "-1",
    "+1",
    "+",
    "-",
    "->",
    "-|",
    "pd",
    "activates",
    "inhibits",
    "activation",
    "inhibition",
    "regulates",
];

/// Whether a word says how two nodes are related.
pub(super) fn is_relation(word: &str) -> bool {
    let word = word.to_lowercase();
    UNDIRECTED.contains(&&*word) || DIRECTED.contains(&&*word) || word.starts_with("controls-")
}

pub(super) fn is_undirected(relation: &str) -> bool {
    UNDIRECTED.iter().any(|word| word.eq_ignore_ascii_case(relation))
}

/// The parent and the child of an edge as it is written.
pub(super) fn oriented<'a>(left: &'a str, relation: &str, right: &'a str) -> [&'a str; 2] {
    if relation == REVERSED { [right, left] } else { [left, right] }
}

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
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
        match &cells[..filled] {
            _ if self.header == Some(*line) => Ok(()),
            [] | [_] => Ok(()),
            [source, relation, targets @ ..] if !source.is_empty() && !targets.is_empty() => {
                targets.iter().try_for_each(|target| {
                    let [from, to] = oriented(source, relation, target);
                    network.add(from, to, 1.0, is_undirected(relation))
                })
            }
            _ => Err(NetworkProblem::Incomplete(*line)),
        }
    }
}
