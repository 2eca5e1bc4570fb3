//! What a run tells its user: its result by name, as tables, words and a page.

mod beliefs;
mod consequences;
mod context;
mod files;
mod in_memory;
mod page;
mod reliability;
mod summary;
mod verdict;

pub use beliefs::{Curve, Flag};
use bn_graph::{Edge, Timing, quote};
use bn_mcmc::{EdgeProbabilities, Estimate, Method, Posterior, RankedGraph};
use bn_report::export::EdgeEstimates;
use bn_report::report::GraphSearch;
pub use context::{Context, SCORED_AGAIN};
pub(crate) use files::file_names;
pub use reliability::Fragile;

use crate::{Checked, Model};

/// How many of the most probable graphs are listed.
const GRAPHS: usize = 10;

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
    /// The column of each node, unless it is adjusted for.
    columns: Vec<Option<usize>>,
    probability: Vec<f64>,
    mcse: Vec<f64>,
    compelled: Option<Vec<f64>>,
    sign: Option<Vec<f64>>,
    reaches: Option<Vec<f64>>,
    blanket: Option<Vec<f64>>,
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
            findings.add_relations();
        }
        findings
    }

    /// Without the columns that come from the draws.
    pub(crate) fn plain(
        context: Context<'a>,
        posterior: &'a Posterior,
        checked: Option<&'a Checked>,
    ) -> Self {
        let (model, names) = (context.model, context.model.finding_names());
        let mut columns = vec![None; model.target.nodes()];
        for (column, name) in names.iter().enumerate() {
            model.variables.node(name).inspect(|&node| columns[node] = Some(column));
        }
        let mut findings = Self {
            context,
            posterior,
            names,
            model,
            checked,
            columns,
            probability: Vec::new(),
            mcse: Vec::new(),
            compelled: None,
            sign: None,
            reaches: None,
            blanket: None,
            prior: None,
            stable: None,
        };
        findings.probability = findings.matrix(&posterior.edges);
        findings.mcse = findings.errors();
        findings.prior = findings.check().map(|check| findings.matrix(&check.prior_edges));
        findings.stable = checked.and_then(|all| Some(findings.matrix(all.stable.as_ref()?)));
        findings
    }

    /// The most probable graphs that can be found, and how they were.
    pub fn best_graphs(&self) -> (Vec<RankedGraph>, GraphSearch) {
        let (posterior, target) = (self.posterior, &self.model.target);
        // Weights under a former score cannot be set beside those of a climb under the present one.
        if self.context.provenance.has_former_score {
            return (
                posterior.draws.most_probable(GRAPHS, posterior.log_total),
                GraphSearch::Drawn,
            );
        }
        let search = match (&posterior.best, target.gaps()) {
            (Some(_), _) => GraphSearch::Exact,
            (None, None) => GraphSearch::Climbed,
            (None, Some(_)) => GraphSearch::Drawn,
        };
        (posterior.best_graphs(target, GRAPHS), search)
    }

    /// Whether the edge probabilities have no sampling error.
    pub fn is_exact(&self) -> bool {
        self.posterior.method == Method::Exact
    }

    /// The columns of an edge's parent and child, if it is part of the findings.
    pub fn pair(&self, edge: Edge) -> Option<(usize, usize)> {
        self.columns[edge.from].zip(self.columns[edge.to])
    }

    /// The probabilities with a row for each parent's column, row by row.
    pub fn matrix(&self, edges: &EdgeProbabilities) -> Vec<f64> {
        self.laid_out(edges.iter().map(|(edge, estimate)| (edge, estimate.probability)), 0.0)
    }

    /// An edge that was never sampled has an error too, and no error is too small to print.
    fn errors(&self) -> Vec<f64> {
        let (edges, nodes) = (&self.posterior.edges, self.columns.len());
        let least = 0.1_f64.powi(self.decimals() as i32);
        let shown = |mcse: f64| if mcse > 0.0 { mcse.max(least) } else { 0.0 };
        let possible = (0..nodes * nodes).map(|pair| Edge::new(pair / nodes, pair % nodes));
        let possible = possible.filter(|&edge| self.model.target.prior().allows(edge));
        let unseen = possible.map(|edge| (edge, shown(edges.unseen_mcse())));
        self.laid_out(
            unseen.chain(edges.iter().map(|(edge, found)| (edge, shown(found.mcse)))),
            0.0,
        )
    }

    /// The edges that are not listed get `absent`.
    fn laid_out(&self, values: impl IntoIterator<Item = (Edge, f64)>, absent: f64) -> Vec<f64> {
        let mut matrix = vec![absent; self.names.len().pow(2)];
        for (edge, value) in values {
            let Some((from, to)) = self.pair(edge) else { continue };
            matrix[from * self.names.len() + to] = value;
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
            sign: self.sign.as_deref(),
            reaches: self.reaches.as_deref(),
            blanket: self.blanket.as_deref(),
        }
    }

    /// An edge as the expression language writes it.
    pub fn show(&self, edge: Edge) -> String {
        let names = self.model.variables.names();
        format!("{} -> {}", quote(&names[edge.from]), quote(&names[edge.to]))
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
