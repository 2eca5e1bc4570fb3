//! What a run tells its user: its result by name, as tables, words and a page.

mod beliefs;
mod context;
mod files;
mod page;
mod reliability;
mod summary;
mod verdict;

pub use beliefs::{Curve, Flag};
use bn_graph::{Edge, Timing, quote};
use bn_mcmc::{EdgeProbabilities, Estimate, Method, Posterior};
use bn_report::export::EdgeEstimates;
pub use context::{Context, SCORED_AGAIN};
pub(crate) use files::file_names;
pub use reliability::Fragile;

use crate::{Checked, Model};

/// A posterior laid out by the table's columns, which unlike the nodes include the constant ones.
pub struct Findings<'a> {
    /// The run that it comes from.
    pub context: Context<'a>,
    /// The result, by node.
    pub posterior: &'a Posterior,
    /// The name of each column.
    pub names: Vec<String>,
    model: &'a Model,
    checked: Option<&'a Checked>,
    /// The column of each node.
    columns: Vec<usize>,
    probability: Vec<f64>,
    mcse: Vec<f64>,
    compelled: Option<Vec<f64>>,
    prior: Option<Vec<f64>>,
    stable: Option<Vec<f64>>,
}

impl<'a> Findings<'a> {
    /// Unless the config skips the report, this costs a pass over the draws.
    pub(crate) fn new(
        context: Context<'a>,
        posterior: &'a Posterior,
        checked: Option<&'a Checked>,
    ) -> Self {
        let mut findings = Self::plain(context, posterior, checked);
        if !context.model.config.report.skip {
            let compelled = posterior.compelled(&context.model.interventions());
            findings.compelled = Some(findings.matrix(&compelled));
        }
        findings
    }

    /// Without the columns that come from the draws.
    pub(crate) fn plain(
        context: Context<'a>,
        posterior: &'a Posterior,
        checked: Option<&'a Checked>,
    ) -> Self {
        let (model, description) = (context.model, &context.model.dataset.description);
        let is_node = |&column: &usize| !description.variables[column].constant;
        let mut findings = Self {
            context,
            posterior,
            names: description.names(),
            model,
            checked,
            columns: (0..description.variables.len()).filter(is_node).collect(),
            probability: Vec::new(),
            mcse: Vec::new(),
            compelled: None,
            prior: None,
            stable: None,
        };
        findings.probability = findings.matrix(&posterior.edges);
        findings.mcse = findings.matrix_of(&posterior.edges, |estimate| estimate.mcse);
        findings.prior = findings.check().map(|check| findings.matrix(&check.prior_edges));
        findings.stable = checked.and_then(|all| Some(findings.matrix(all.stable.as_ref()?)));
        findings
    }

    /// Whether the edge probabilities have no sampling error.
    pub fn is_exact(&self) -> bool {
        self.posterior.method == Method::Exact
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
            dynamic: self.model.target.timing() == Timing::Dynamic,
            probability: &self.probability,
            mcse: &self.mcse,
            compelled: self.compelled.as_deref(),
            prior: self.prior.as_deref(),
            stable: self.stable.as_deref(),
            ..EdgeEstimates::default()
        }
    }

    /// An edge as the expression language writes it.
    pub fn show(&self, edge: Edge) -> String {
        let (from, to) = self.pair(edge);
        format!("{} -> {}", quote(&self.names[from]), quote(&self.names[to]))
    }

    /// Each query's name, expression and answer.
    pub fn queries(&self) -> impl Iterator<Item = (&String, &String, Estimate)> {
        let queries = self.model.config.queries.iter().zip(&self.posterior.queries);
        queries.map(|((name, expression), &estimate)| (name, expression, estimate))
    }

    fn decimals(&self) -> usize {
        if self.is_exact() { 12 } else { 6 }
    }
}
