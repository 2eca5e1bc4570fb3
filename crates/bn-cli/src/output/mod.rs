//! What a run tells its user: the files in its folder and the summary on the terminal.

mod beliefs;
mod files;
mod page;
mod summary;
mod terminal;
mod verdict;

use bn_graph::{Edge, Timing, quote};
use bn_mcmc::{EdgeProbabilities, Estimate, Posterior};
pub(crate) use terminal::table;

use crate::check::Checked;
use crate::export::EdgeEstimates;
use crate::run::{Run, has_result, is_exact};

/// A posterior laid out by the table's columns, which unlike the nodes include the constant ones.
pub struct Findings<'a> {
    /// The run that it comes from.
    pub run: &'a Run,
    /// The result, by node.
    pub posterior: &'a Posterior,
    /// The name of each column.
    pub names: Vec<String>,
    /// Each edge's probability under the prior alone, as a [`Self::matrix`], if it is known.
    pub prior: Option<Vec<f64>>,
    /// The check of beliefs, if one was made.
    checked: Option<Checked>,
    /// The column of each node.
    columns: Vec<usize>,
    probability: Vec<f64>,
    mcse: Vec<f64>,
    compelled: Option<Vec<f64>>,
}

impl<'a> Findings<'a> {
    /// Unless the config skips the report, this costs a pass over the draws.
    pub fn new(run: &'a Run, posterior: &'a Posterior) -> Self {
        let variables = &run.model.dataset.description.variables;
        let mut findings = Self {
            run,
            posterior,
            names: run.model.dataset.description.names(),
            prior: None,
            checked: None,
            columns: (0..variables.len()).filter(|&column| !variables[column].constant).collect(),
            probability: Vec::new(),
            mcse: Vec::new(),
            compelled: None,
        };
        findings.probability = findings.matrix(&posterior.edges);
        findings.mcse = findings.matrix_of(&posterior.edges, |estimate| estimate.mcse);
        if !has_result(posterior) {
            findings.mcse.fill(0.5);
        } else if !run.model.config.report.skip {
            findings.compelled = Some(findings.matrix(&posterior.compelled(&run.model.forced())));
        }
        findings
    }

    /// The columns of an edge's parent and child.
    pub fn pair(&self, edge: Edge) -> (usize, usize) {
        (self.columns[edge.from], self.columns[edge.to])
    }

    /// The probabilities with a row for each parent's column, row by row.
    pub fn matrix(&self, edges: &EdgeProbabilities) -> Vec<f64> {
        self.matrix_of(edges, |estimate| estimate.probability)
    }

    fn matrix_of(&self, edges: &EdgeProbabilities, value: impl Fn(Estimate) -> f64) -> Vec<f64> {
        let mut matrix = vec![0.0; self.names.len().pow(2)];
        for (edge, estimate) in edges.iter() {
            let (from, to) = self.pair(edge);
            matrix[from * self.names.len() + to] = value(estimate);
        }
        matrix
    }

    /// Everything that is known of each edge.
    pub fn edges(&self) -> EdgeEstimates<'_> {
        EdgeEstimates {
            names: &self.names,
            dynamic: self.run.model.target.timing() == Timing::Dynamic,
            probability: &self.probability,
            mcse: &self.mcse,
            compelled: self.compelled.as_deref(),
            prior: self.prior.as_deref(),
        }
    }

    /// An edge as the expression language writes it.
    pub fn show(&self, edge: Edge) -> String {
        let (from, to) = self.pair(edge);
        format!("{} -> {}", quote(&self.names[from]), quote(&self.names[to]))
    }

    /// Each query's name, expression and answer.
    fn queries(&self) -> impl Iterator<Item = (&String, &String, Estimate)> {
        let queries = self.run.model.config.queries.iter().zip(&self.posterior.queries);
        queries.map(|((name, expression), &estimate)| (name, expression, estimate))
    }

    fn decimals(&self) -> usize {
        if is_exact(self.posterior) { 12 } else { 6 }
    }
}
