//! Formats whose lines are sentences, not rows of cells: EDA and Tetrad's.

use super::layout::{Evidence, Layout, Row, letters, number};
use super::links::Network;
use super::problem::NetworkProblem;
use super::relations;
use super::settings::Numbers;
use crate::number::Notation;

/// The text of a line that was cut at `delimiter`.
fn whole((_, cells): &Row, delimiter: char) -> String {
    cells.join(&delimiter.to_string()).trim_matches(delimiter).into()
}

/// Cytoscape's edge attributes: the attribute's name, then lines such as `A (1) B = 0.95`.
pub(super) struct Eda {
    delimiter: char,
    notation: Notation,
    attribute: Option<String>,
}

/// The source, the relation, the target and the value.
fn eda_parts(text: &str) -> Option<[&str; 4]> {
    let (edge, value) = text.rsplit_once('=')?;
    let (from, rest) = edge.split_once(" (").or_else(|| edge.split_once('('))?;
    let (relation, to) = rest.split_once(')')?;
    Some([from, relation, to, value].map(str::trim)).filter(|parts| !parts.contains(&""))
}

pub(super) fn fits_eda(sample: &[Row]) -> bool {
    sample.last().is_some_and(|row| eda_parts(&whole(row, ' ')).is_some())
}

impl Eda {
    pub fn new(delimiter: char, notation: Notation) -> Self {
        Self { delimiter, notation, attribute: None }
    }
}

impl Layout for Eda {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, text) = (row.0, whole(row, self.delimiter));
        let Some([from, relation, to, value]) = eda_parts(&text) else {
            if self.attribute.replace(text).is_none() && network.links.is_empty() {
                return Ok(());
            }
            return Err(NetworkProblem::Malformed { line, form: "A (1) B = 0.95" });
        };
        let value = number(&(line, vec![value.into()]), 0, self.notation)?;
        network.add(
            line,
            relations::oriented(from, relation, to),
            value,
            relations::is_undirected(relation),
        )
    }

    /// CellNOpt's `EdgeScore` is a confidence from 0 to 1. Other attributes can be anything.
    fn finish(&self, _: &mut Network) -> Result<Evidence, NetworkProblem> {
        Ok(match self.attribute.as_deref().map(letters) {
            Some(name) if !name.starts_with("edgescore") => {
                Evidence::Unknown(self.attribute.clone())
            }
            _ => Evidence::Known(Numbers::Probability),
        })
    }
}

/// `Graph Nodes:` and a line of names, then `Graph Edges:` and lines such as `1. A --> B`.
pub(super) struct Tetrad {
    delimiter: char,
    /// The last heading, as `letters` gives it.
    section: String,
}

pub(super) fn starts_tetrad(first_line: &[String]) -> bool {
    letters(&first_line.concat()) == "graphnodes"
}

impl Tetrad {
    pub fn new(delimiter: char) -> Self {
        Self { delimiter, section: String::new() }
    }
}

impl Layout for Tetrad {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, text) = (row.0, whole(row, self.delimiter));
        if text.ends_with(':') {
            self.section = letters(&text);
        } else if self.section == "graphnodes" {
            // A latent variable stands in parentheses.
            for name in text.split([';', ',']).map(str::trim).filter(|name| !name.is_empty()) {
                network
                    .node(name.strip_prefix('(').and_then(|n| n.strip_suffix(')')).unwrap_or(name));
            }
        } else if self.section == "graphedges" {
            // What follows the second name says how sure the edge is.
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                [_, from, "-->" | "o->", to, ..] | [_, to, "<--" | "<-o", from, ..] => {
                    network.add(line, [from, to], 1.0, false)?;
                }
                [_, one, "---" | "o-o", other, ..] => network.add(line, [one, other], 1.0, true)?,
                // A hidden common cause: neither is a parent of the other.
                [_, _, "<->", _, ..] => {}
                _ => return Err(NetworkProblem::Malformed { line, form: "1. A --> B" }),
            }
        }
        Ok(())
    }

    fn finish(&self, _: &mut Network) -> Result<Evidence, NetworkProblem> {
        Ok(Evidence::NoNumbers)
    }
}
