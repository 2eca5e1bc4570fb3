//! A categorical network with its mean probabilities, as BIF.

use bn_graph::{Dag, Node};
use bn_score::parameters::Parameters;

use super::{ExportProblem, parent_names};

/// The most probabilities in a BIF file, which then takes some 100 MB.
pub(super) const MOST_PROBABILITIES: f64 = 5e6;

pub(super) struct Bif<'a> {
    /// Static. If it is unrolled, it has twice as many nodes as there are `levels`.
    pub graph: &'a Dag,
    pub names: &'a [String],
    pub levels: &'a [Vec<String>],
    pub parameters: &'a dyn Parameters,
}

impl Bif<'_> {
    pub fn text(&self) -> Result<String, ExportProblem> {
        let size = |node: Node| -> f64 {
            let family = self.graph.parents(node).iter().chain([&node]);
            family.map(|&member| self.levels_of(member).len() as f64).product()
        };
        if (0..self.names.len()).map(size).sum::<f64>() > MOST_PROBABILITIES {
            return Err(ExportProblem::TooLarge);
        }
        let declaration = |node: Node| {
            let (name, levels) = (&self.names[node], self.levels_of(node));
            let (count, levels) = (levels.len(), levels.join(", "));
            format!("variable {name} {{\n  type discrete [ {count} ] {{ {levels} }};\n}}\n")
        };
        let nodes = 0..self.names.len();
        let blocks = nodes.clone().map(declaration).chain(nodes.map(|node| self.table(node)));
        Ok(blocks.fold("network bn {\n}\n".into(), |text, block| text + &block))
    }

    fn levels_of(&self, node: Node) -> &[String] {
        &self.levels[node % self.levels.len()]
    }

    /// Before a step, a variable has the distribution that it has after one, whatever its parents.
    fn table(&self, node: Node) -> String {
        let (variable, parents) = (node % self.levels.len(), self.graph.parents(node));
        let (mechanism, units) =
            (self.parameters.predictive(variable, parents), self.parameters.units(variable));
        let parent_units = Vec::from_iter(parents.iter().map(|&at| self.parameters.units(at)));
        let row = |codes: &[usize]| {
            // A level that no row takes may have no place in the model. Nothing then leads to it.
            let working = codes
                .iter()
                .zip(&parent_units)
                .map(|(&code, units)| units.working(code as f64).unwrap_or(0.0));
            let chances = mechanism.chances(&units, &Vec::from_iter(working));
            Vec::from_iter(chances.iter().map(|chance| format!("{chance:?}"))).join(", ")
        };
        if parents.is_empty() {
            return format!("probability ( {} ) {{\n  table {};\n}}\n", self.names[node], row(&[]));
        }
        let given = parent_names(self.graph, node, self.names).join(", ");
        let mut text = format!("probability ( {} | {given} ) {{\n", self.names[node]);
        let mut configurations = vec![Vec::new()];
        for &parent in parents.iter() {
            let longer = |start: &Vec<usize>| {
                Vec::from_iter(
                    (0..self.levels[parent].len()).map(|code| [start, &[code][..]].concat()),
                )
            };
            configurations = configurations.iter().flat_map(longer).collect();
        }
        for codes in configurations {
            let levels = parents.iter().zip(&codes).map(|(&at, &code)| &*self.levels[at][code]);
            text += &format!("  ({}) {};\n", Vec::from_iter(levels).join(", "), row(&codes));
        }
        text + "}\n"
    }
}
