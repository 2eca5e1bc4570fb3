//! The best graph in the formats of other programs.

mod bif;
mod spelling;

use std::str::FromStr;

use bif::{Bif, MOST_PROBABILITIES};
use bn_data::{GraphFile, list};
use bn_graph::{Dag, Edge, Node, Timing};
use bn_score::{Column, Values};
use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};
use spelling::Speller;

use crate::{Error, Run};

/// A format of another program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    /// The Bayesian Interchange Format, with the posterior mean of every probability.
    Bif,
    /// A model string of the R package bnlearn.
    Bnlearn,
    /// The text of dagitty.
    Dagitty,
}

impl FromStr for ExportFormat {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// A graph as another program reads it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// The content of its file.
    pub text: String,
    /// What the user should know, such as the names that had to change.
    pub notes: Vec<String>,
}

/// Why a run cannot be written as BIF.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ExportProblem {
    #[error("BIF holds only categories, and {0:?} is a measurement; use bnlearn or dagitty")]
    Measurement(String),
    #[error("the tables would hold over {MOST_PROBABILITIES} probabilities; set `max_parents`")]
    TooLarge,
}

impl Run {
    /// The most probable graph that the run found.
    pub fn best_graph(&self) -> Result<Dag, Error> {
        let (best, _) = self.brief_findings()?.best_graphs();
        best.first().and_then(|best| best.draw.graph.unpack().ok()).ok_or(Error::NoResult)
    }

    /// The part of that graph which joins the variables of these names.
    pub fn best_graph_among(&self, names: &[String]) -> Result<GraphFile, Error> {
        let (own, edges) =
            (self.model.variables.names().to_vec(), self.best_graph()?.edges().collect());
        let whole = GraphFile { names: own, edges, model: None, left_out: 0, absent: Vec::new() };
        Ok(whole.restricted(names, self.path().unwrap_or("the run".as_ref()))?)
    }

    /// [`Self::best_graph`] in `format`. A dynamic one has each variable twice: as `NAME_0` before a
    /// step, and as `NAME_1` after it.
    pub fn export(&self, format: ExportFormat) -> Result<Export, Error> {
        let (graph, columns) = (self.best_graph()?, self.model.dataset.table.columns());
        let (mut speller, flat) = (Speller { format, changes: Vec::new() }, unrolled(&graph));
        let endings: &[&str] =
            if graph.timing() == Timing::Dynamic { &["_0", "_1"] } else { &[""] };
        let names =
            endings.iter().flat_map(|end| columns.iter().map(move |c| c.name.clone() + end));
        let names = speller.spell(&Vec::from_iter(names));
        let mut notes = Vec::new();
        let text = match format {
            ExportFormat::Bnlearn => model_string(&flat, &names),
            ExportFormat::Dagitty => dagitty(&flat, &names),
            ExportFormat::Bif => {
                let mut fitting = self.model.fitting()?;
                let levels = columns.iter().map(|column| Ok(speller.spell(levels(column)?)));
                let levels = levels.collect::<Result<Vec<_>, ExportProblem>>()?;
                let parameters = fitting.given(&graph, &mut self.context().generator());
                notes = self.context().fitting_notes();
                if fitting.has_gaps() {
                    notes.push("the probabilities come from one random filling of the gaps".into());
                }
                Bif { graph: &flat, names: &names, levels: &levels, parameters: &*parameters }
                    .text()?
            }
        };
        if !speller.changes.is_empty() {
            notes.push(format!("respelled to suit the format: {}", list(&speller.changes)));
        }
        Ok(Export { text, notes })
    }
}

fn levels(column: &Column) -> Result<&[String], ExportProblem> {
    match &column.values {
        Values::Categorical { levels, .. } => Ok(levels),
        Values::Continuous(_) => Err(ExportProblem::Measurement(column.name.clone())),
    }
}

/// A dynamic graph as a static one of twice the nodes.
fn unrolled(graph: &Dag) -> Dag {
    let offset = if graph.timing() == Timing::Dynamic { graph.nodes() } else { 0 };
    let edges = graph.edges().map(|edge| Edge::new(edge.from, offset + edge.to));
    Dag::from_edges(offset + graph.nodes(), Timing::Static, edges).expect("time runs one way")
}

fn parent_names<'a>(graph: &Dag, node: Node, names: &'a [String]) -> Vec<&'a str> {
    graph.parents(node).iter().map(|&parent| names[parent].as_str()).collect()
}

fn model_string(graph: &Dag, names: &[String]) -> String {
    let family = |&node: &Node| match &parent_names(graph, node, names)[..] {
        [] => format!("[{}]", names[node]),
        parents => format!("[{}|{}]", names[node], parents.join(":")),
    };
    graph.order().iter().map(family).collect::<String>() + "\n"
}

fn dagitty(graph: &Dag, names: &[String]) -> String {
    let quoted =
        Vec::from_iter(names.iter().map(|name| format!("\"{}\"", name.replace('"', "\\\""))));
    let edges = graph.edges().map(|edge| format!("{} -> {}", quoted[edge.from], quoted[edge.to]));
    format!("dag {{\n{}\n}}\n", Vec::from_iter(quoted.iter().cloned().chain(edges)).join("\n"))
}
