//! Lists with one edge a line, STRING's and OmniPath's among them.

use hashbrown::HashSet;

use super::layout::{Evidence, Layout, Row, letters, number, parse};
use super::links::Network;
use super::meaning::{all_among, names_p_values};
use super::problem::NetworkProblem;
use super::relations;
use super::settings::{NetworkSettings, Numbers};
use crate::names::Index;
use crate::number::Notation;

/// Names for the two ends, best first, in lower case and without punctuation.
const ENDS: [[&str; 2]; 8] = [
    ["sourcegenesymbol", "targetgenesymbol"],
    ["preferrednamea", "preferrednameb"],
    ["gene", "subgene"],
    ["from", "to"],
    ["node1", "node2"],
    ["protein1", "protein2"],
    ["gene1", "gene2"],
    ["genea", "geneb"],
];
/// Names that tell an end by its role, and so pair freely.
const CAUSES: [&str; 11] = [
    "source",
    "parent",
    "regulator",
    "tf",
    "transcriptionfactor",
    "kinase",
    "enzyme",
    "upstream",
    "cause",
    "ligand",
    "sourcegene",
];
const EFFECTS: [&str; 9] = [
    "target",
    "subgene",
    "child",
    "targetgene",
    "substrate",
    "downstream",
    "effect",
    "receptor",
    "gene",
];
const PROBABILITIES: [&str; 2] = ["probability", "prob"];
const RELATIONS: [&str; 6] = ["interaction", "relation", "type", "sign", "mor", "effect"];

fn find(header: &[String], name: &str) -> Option<usize> {
    header.iter().position(|cell| letters(cell) == name)
}

fn find_any(header: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| find(header, name))
}

/// The columns of the parents and the children, if this is a header that names them.
pub(super) fn known_ends(header: &[String]) -> Option<[usize; 2]> {
    let paired = ENDS.iter().find_map(|[from, to]| Some([find(header, from)?, find(header, to)?]));
    paired.or_else(|| Some([find_any(header, &CAUSES)?, find_any(header, &EFFECTS)?]))
}

/// The programs and databases whose columns are documented.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Every edge is undirected, and its score a probability.
    String,
    /// `ids` are the columns that say whether an end is a complex.
    OmniPath {
        is_directed: usize,
        consensus: Option<usize>,
        ids: [Option<usize>; 2],
    },
    /// `boot.strength`: the probability of a link, and of its direction given the link.
    Bnlearn {
        direction: usize,
    },
    Other,
}

impl Source {
    /// The source that a header shows, and its column of numbers.
    fn of(header: &[String]) -> (Self, Option<usize>) {
        let column = |name| find(header, name);
        if find_any(header, &["combinedscore", "preferrednamea", "node1stringid"]).is_some() {
            (Self::String, find_any(header, &["combinedscore", "score"]))
        } else if let Some(is_directed) = column("isdirected") {
            let (consensus, ids) = (column("consensusdirection"), ["source", "target"].map(column));
            (Self::OmniPath { is_directed, consensus, ids }, column("weight"))
        } else if let (strength @ Some(_), Some(direction)) =
            (column("strength"), column("direction"))
        {
            (Self::Bnlearn { direction }, strength)
        } else {
            (Self::Other, find_any(header, &PROBABILITIES).or(column("weight")))
        }
    }
}

pub(super) struct EdgeList<'a> {
    settings: &'a NetworkSettings,
    notation: Notation,
    first_line: u64,
    header: Option<Vec<String>>,
    source: Source,
    /// The cells that a line may fill.
    width: usize,
    ends: [usize; 2],
    numbers: Option<usize>,
    relation: Option<usize>,
    /// The lines whose direction most of OmniPath's sources do not share.
    disputed: HashSet<u64>,
}

impl<'a> EdgeList<'a> {
    pub fn new(
        sample: &[Row],
        settings: &'a NetworkSettings,
        notation: Notation,
    ) -> Result<Self, NetworkProblem> {
        let (line, mut first) = sample[0].clone();
        let body = &sample[usize::from(sample.len() > 1)..];
        let is_longer =
            |(_, cells): &Row| cells.len() == first.len() + 1 && !cells[first.len()].is_empty();
        if body.iter().all(is_longer) && (known_ends(&first).is_some() || settings.from.is_some()) {
            // R's row names have no name above them.
            first.insert(0, String::new());
        }
        let columns = Index::new(first.iter().map(String::as_str));
        let column = |name: &Option<String>| {
            let at = name.as_ref().map(|name| columns.position(name));
            at.transpose().map_err(NetworkProblem::UnknownColumn)
        };
        let (from, to) = (column(&settings.from)?, column(&settings.to)?);
        let (weight, (source, documented)) = (column(&settings.weight)?, Source::of(&first));
        let named = known_ends(&first).or(from.zip(to).map(Into::into));
        let [default_from, default_to] = named.unwrap_or([0, 1]);
        let ends = [from.unwrap_or(default_from), to.unwrap_or(default_to)];

        let mostly = |at: usize, test: &dyn Fn(&str) -> bool| {
            let cells = || body.iter().filter_map(|row| row.1.get(at)).filter(|c| !c.is_empty());
            2 * cells().filter(|cell| test(cell)).count() > cells().count()
        };
        let is_number = |cell: &str| notation.parse(cell).is_some();
        let is_value = |cell: &str| parse(cell, notation).is_some();
        let third_is_value = named.is_none() && mostly(2, &is_value);
        let third_is_relation =
            named.is_none() && !third_is_value && mostly(2, &relations::is_relation);
        if named.is_none() && !third_is_value && !third_is_relation && mostly(2, &|_| true) {
            return Err(NetworkProblem::UnknownLayout { line });
        }
        let is_word_above_values =
            third_is_value && first.get(2).is_some_and(|cell| !is_value(cell));
        let has_header =
            named.is_some() || from.or(to).or(weight).is_some() || is_word_above_values;
        let relation = find_any(&first, &RELATIONS).filter(|at| has_header && !ends.contains(at));

        // Row names, and identifiers such as a PMID, say nothing of an edge's strength.
        let may_weigh = |&at: &usize| {
            let name = letters(&first[at]);
            let is_label = name.is_empty() || name.ends_with("id") || name.ends_with("ids");
            let is_taken = ends.contains(&at) || relation == Some(at);
            source == Source::Other && !is_label && !is_taken && mostly(at, &is_number)
        };
        let others = || (0..first.len()).filter(may_weigh);
        let is_graded = |&at: &usize| !mostly(at, &|cell| cell == "0" || cell == "1");
        let other = || others().find(is_graded).or(others().next());
        let numbers = weight.or(documented).or(third_is_value.then_some(2)).or_else(other);
        Ok(Self {
            settings,
            notation,
            first_line: line,
            source,
            width: first.len().max(3 * usize::from(!has_header)),
            header: has_header.then(|| first.clone()),
            ends,
            numbers: numbers.filter(|_| settings.numbers != Some(Numbers::Ignore)),
            relation: relation.or(third_is_relation.then_some(2)),
            disputed: HashSet::new(),
        })
    }

    /// Drops each disputed edge whose reverse is not disputed.
    fn settle_disputes(&self, network: &mut Network) {
        let is_disputed = |line: u32| self.disputed.contains(&u64::from(line));
        let agreed =
            network.links.iter().filter(|link| !link.undirected && !is_disputed(link.line));
        let agreed = HashSet::<_>::from_iter(agreed.map(|link| (link.from, link.to)));
        network
            .links
            .retain(|link| !(is_disputed(link.line) && agreed.contains(&(link.to, link.from))));
    }
}

impl Layout for EdgeList<'_> {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, cells) = (row.0, &row.1);
        if self.header.is_some() && line == self.first_line {
            return Ok(());
        }
        let cell = |at: usize| cells.get(at).map_or("", String::as_str);
        let [from, to] = self.ends.map(cell);
        if from.is_empty() || to.is_empty() {
            return Err(NetworkProblem::Incomplete { line });
        }
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(NetworkProblem::UnknownLayout { line });
        }
        let mut value = self.numbers.map_or(Ok(1.0), |at| number(row, at, self.notation))?;
        let relation = self.relation.map_or("", cell);
        let mut undirected = relations::is_undirected(relation);
        let mut is_complex = [false; 2];
        match self.source {
            Source::String => undirected = true,
            Source::Bnlearn { direction } if self.settings.weight.is_none() => {
                value *= number(row, direction, self.notation)?;
            }
            Source::OmniPath { is_directed, consensus, ids } => {
                let is_false = |at: usize| parse(cell(at), self.notation) == Some(0.0);
                undirected |= is_false(is_directed);
                self.disputed
                    .extend((!undirected && consensus.is_some_and(is_false)).then_some(line));
                is_complex = ids.map(|id| id.is_some_and(|at| cell(at).starts_with("COMPLEX:")));
            }
            _ => {}
        }
        for from in members(from, is_complex[0]) {
            for to in members(to, is_complex[1]) {
                network.add(line, relations::oriented(from, relation, to), value, undirected)?;
            }
        }
        Ok(())
    }

    fn finish(&self, network: &mut Network) -> Result<Evidence, NetworkProblem> {
        if !self.disputed.is_empty() {
            self.settle_disputes(network);
        }
        network.possible_header = self.header.is_none().then_some(self.first_line);
        let Some(at) = self.numbers else { return Ok(Evidence::NoNumbers) };
        let name = self.header.as_ref().and_then(|header| header.get(at));
        let is_chosen = self.settings.weight.is_some();
        Ok(match (self.source, name) {
            (Source::String, _) => {
                // STRING's bulk files give its scores in thousandths.
                if self.settings.scale.is_none() && network.links.iter().any(|l| l.weight > 1.0) {
                    network.links.iter_mut().for_each(|link| link.weight /= 1000.0);
                }
                Evidence::Known(Numbers::Probability)
            }
            (_, Some(name)) if PROBABILITIES.contains(&&*letters(name)) => {
                Evidence::Known(Numbers::Probability)
            }
            (_, Some(name)) if is_chosen && !names_p_values(name) => {
                Evidence::Known(Numbers::Weight)
            }
            (Source::Bnlearn { .. }, _) if !is_chosen => Evidence::Known(Numbers::Probability),
            (_, None) if all_among(network, &[-1.0, 1.0]) => Evidence::Known(Numbers::Sign),
            (_, name) => Evidence::Unknown(name.cloned()),
        })
    }
}

/// OmniPath joins the members of a complex with underscores.
fn members(name: &str, is_complex: bool) -> impl Iterator<Item = &str> {
    name.trim_start_matches("COMPLEX:").split(move |c| is_complex && c == '_')
}
