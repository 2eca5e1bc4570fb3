//! Lists with one edge a line, STRING's and OmniPath's among them.

use super::{Layout, Network, NetworkProblem, NetworkSettings, Row, number, sif};
use crate::names::Index;
use crate::number::Notation;

/// Names for the two ends, best first, in lower case and without punctuation.
const ENDS: [[&str; 2]; 7] = [
    ["sourcegenesymbol", "targetgenesymbol"],
    ["preferrednamea", "preferrednameb"],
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
const EFFECTS: [&str; 8] =
    ["target", "child", "targetgene", "substrate", "downstream", "effect", "receptor", "gene"];
const WEIGHTS: [&str; 6] =
    ["weight", "combinedscore", "score", "confidence", "probability", "strength"];
const RELATIONS: [&str; 4] = ["interaction", "relation", "type", "sign"];

fn find(header: &[String], name: &str) -> Option<usize> {
    let letters = |cell: &String| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    header.iter().position(|cell| letters(cell) == name)
}

/// The columns of the parents and the children, if this is a header that names them.
pub(super) fn known_ends(header: &[String]) -> Option<[usize; 2]> {
    let any = |names: &[&str]| names.iter().find_map(|name| find(header, name));
    let paired = ENDS.iter().find_map(|[from, to]| Some([find(header, from)?, find(header, to)?]));
    paired.or_else(|| Some([any(&CAUSES)?, any(&EFFECTS)?]))
}

pub(super) struct EdgeList {
    header: Option<u64>,
    /// The cells that a line may fill.
    width: usize,
    ends: [usize; 2],
    weight: Option<usize>,
    /// Whether nothing names the weights as such, so that they may be signs.
    may_be_signs: bool,
    /// Whether the user or the header calls them weights, and not scores of unknown scale.
    are_literal: bool,
    relation: Option<usize>,
    /// OmniPath's flag.
    is_directed: Option<usize>,
    from_string: bool,
    notation: Notation,
}

impl EdgeList {
    pub fn new(
        sample: &[Row],
        settings: &NetworkSettings,
        notation: Notation,
    ) -> Result<Self, NetworkProblem> {
        let (line, mut first) = sample[0].clone();
        let numbered = |(_, cells): &Row| cells.len() == first.len() + 1 && cells[0] == "1";
        if sample.get(1).is_some_and(numbered) {
            // R's row numbers have no name above them.
            first.insert(0, String::new());
        }
        let columns = Index::new(first.iter().map(String::as_str));
        let column = |name: &Option<String>| {
            name.as_ref()
                .map(|name| columns.position(name))
                .transpose()
                .map_err(NetworkProblem::UnknownColumn)
        };
        let (from, to, weight) =
            (column(&settings.from)?, column(&settings.to)?, column(&settings.weight)?);
        let known = known_ends(&first);
        let named = known.or(from.zip(to).map(Into::into));
        let [default_from, default_to] = named.unwrap_or([0, 1]);
        let weight = weight.or_else(|| WEIGHTS.iter().find_map(|name| find(&first, name)));

        let third = |test: &dyn Fn(&str) -> bool, rows: &[Row]| {
            2 * rows.iter().filter(|row| row.1.get(2).is_some_and(|cell| test(cell))).count()
                > rows.len()
        };
        let numeric = |cell: &str| notation.parse(cell).is_some();
        let body = &sample[usize::from(sample.len() > 1)..];
        let numbers = named.is_none() && third(&numeric, body);
        let relations = named.is_none() && !numbers && third(&sif::is_relation, body);
        if named.is_none() && !numbers && !relations && third(&|cell| !cell.is_empty(), body) {
            return Err(NetworkProblem::UnknownLayout(line));
        }
        let words_above_numbers =
            numbers && first.get(2).is_some_and(|cell| cell.starts_with(char::is_alphabetic));
        let has_header = named.is_some() || from.or(to).or(weight).is_some() || words_above_numbers;
        Ok(Self {
            header: has_header.then_some(line),
            width: first.len().max(3 * usize::from(!has_header)),
            ends: [from.unwrap_or(default_from), to.unwrap_or(default_to)],
            weight: weight.or(numbers.then_some(2)),
            may_be_signs: weight.is_none(),
            are_literal: settings.weight.is_some() || find(&first, "weight").is_some(),
            relation: RELATIONS
                .iter()
                .find_map(|name| find(&first, name))
                .or(relations.then_some(2)),
            is_directed: find(&first, "isdirected"),
            from_string: ["combinedscore", "preferrednamea", "node1stringid"]
                .iter()
                .any(|name| find(&first, name).is_some()),
            notation,
        })
    }
}

impl Layout for EdgeList {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem> {
        let (line, cells) = (row.0, &row.1);
        if self.header == Some(line) {
            return Ok(());
        }
        let cell = |at: usize| cells.get(at).map_or("", String::as_str);
        let [from, to] = self.ends.map(cell);
        if from.is_empty() || to.is_empty() {
            return Err(NetworkProblem::Incomplete(line));
        }
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(NetworkProblem::UnknownLayout(line));
        }
        let weight = self.weight.map_or(Ok(1.0), |at| number(row, at, self.notation))?;
        let undirected = self.from_string
            || self.relation.map(cell).is_some_and(sif::is_undirected)
            || self
                .is_directed
                .map(cell)
                .is_some_and(|flag| flag == "0" || flag.eq_ignore_ascii_case("false"));
        let [from, to] = sif::oriented(from, self.relation.map_or("", cell), to);
        network.add(from, to, weight, undirected)
    }

    fn finish(&self, network: &mut Network) -> Result<(), NetworkProblem> {
        network.weighted = true;
        if self.may_be_signs {
            network.drop_signs();
        }
        // STRING's bulk files give its scores in thousandths.
        if self.from_string && network.links.iter().any(|link| link.weight > 1.0) {
            network.links.iter_mut().for_each(|link| link.weight /= 1000.0);
        }
        if !self.are_literal {
            network.rescale();
        }
        Ok(())
    }
}
