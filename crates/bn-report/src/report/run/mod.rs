//! The report of one run, from plain data.

mod beliefs;
mod convergence;
mod findings;

pub use beliefs::{BeliefCheck, BeliefResult, Sweep};
pub use convergence::{Trace, Verdict};
pub use findings::{ProbableGraph, QueryResult};

use super::{Cell, Page, Section, Tone};
use crate::export::EdgeEstimates;
use crate::figure::{Figure, Network, NetworkStyle, heat_map};

/// The probability from which a link belongs to the consensus network.
const CONSENSUS: f64 = 0.5;

/// A number and its Monte Carlo standard error, which is 0 if it is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The number.
    pub value: f64,
    /// Its standard error.
    pub mcse: f64,
}

/// Everything that `report.html` shows. A part left empty leaves its section out.
#[derive(Clone, Debug, Default)]
pub struct RunReport<'a> {
    /// The page's heading, such as the name of the table.
    pub title: String,
    /// The line under it, such as "14 variables · 200 rows · BDeu".
    pub subtitle: String,
    /// A warning for the page and every figure, such as "Simulated data".
    pub stamp: Option<String>,
    /// How far the answer can be trusted.
    pub verdict: Verdict,
    /// Further warnings, shown under the verdict.
    pub warnings: Vec<String>,
    /// The variables and their edges.
    pub edges: EdgeEstimates<'a>,
    /// The class of each variable. May be empty if there are no classes.
    pub classes: &'a [Option<String>],
    /// The answers to the config's queries.
    pub queries: Vec<QueryResult>,
    /// The most probable graphs, best first.
    pub graphs: Vec<ProbableGraph>,
    /// The check of beliefs.
    pub beliefs: BeliefCheck,
    /// The course of the chains. Empty for an exact answer.
    pub traces: Vec<Trace>,
    /// Sentences on what was read and how it was prepared.
    pub input: Vec<String>,
    /// The config as TOML.
    pub config: String,
}

impl RunReport<'_> {
    /// The whole of `report.html`.
    pub fn html(&self) -> String {
        let (tone, headline, detail) = self.verdict.banner();
        let mut page =
            Page::new(&self.title).subtitle(&self.subtitle).banner(tone, headline, &detail);
        if let Some(stamp) = &self.stamp {
            page = page.banner(Tone::Warning, stamp, "");
        }
        for warning in &self.warnings {
            page = page.banner(Tone::Warning, "Warning.", warning);
        }
        page.section(self.doubts_section())
            .section(self.network_section())
            .section(self.heat_map_section())
            .section(self.edges_section())
            .section(self.queries_section())
            .section(self.graphs_section())
            .section(self.beliefs_section())
            .section(self.traces_section())
            .section(
                (!self.input.is_empty()).then(|| Section::new("What was read").list(&self.input)),
            )
            .section((!self.config.is_empty()).then(|| Section::new("Config").code(&self.config)))
            .html()
    }

    /// The report's figures, each with a file stem: `network`, `heat-map`, and where the run has
    /// them `best-graph`, `traces` and `sweep-1`, `sweep-2` and so on.
    pub fn figures(&self) -> Vec<(String, Figure)> {
        let figures = [
            ("network", Some(self.stamped(self.consensus().figure(NetworkStyle::default())))),
            ("heat-map", Some(self.heat_map_figure())),
            ("best-graph", self.best_graph_figure()),
            ("traces", self.traces_figure()),
        ];
        let sweeps = self
            .sweep_figures()
            .zip(1..)
            .map(|(figure, number)| (format!("sweep-{number}"), figure));
        figures
            .into_iter()
            .filter_map(|(stem, figure)| Some((stem.to_owned(), figure?)))
            .chain(sweeps)
            .collect()
    }

    /// The links with a probability of one half or more.
    pub fn consensus(&self) -> Network<'_> {
        self.links_from(CONSENSUS)
    }

    /// The most probable graph, with each edge's posterior probability.
    pub fn best_graph(&self) -> Option<Network<'_>> {
        let edges = self.graphs.first()?.edges.iter().copied();
        Some(Network::of_edges(self.edges.names, self.classes, self.edges.probability, edges))
    }

    fn links_from(&self, threshold: f64) -> Network<'_> {
        let EdgeEstimates { names, probability, dynamic, .. } = self.edges;
        Network::consensus(names, self.classes, probability, dynamic, threshold)
    }

    fn heat_map_figure(&self) -> Figure {
        self.stamped(heat_map(self.edges.names, self.edges.probability))
    }

    /// Marks a figure with what a reader must still know once it has left the page.
    fn stamped(&self, figure: Figure) -> Figure {
        let is_finished = !matches!(self.verdict, Verdict::Unfinished { .. });
        figure.stamp_run(self.stamp.as_deref(), is_finished)
    }

    /// The first cells of a row about an edge: from, to, probability and error.
    fn edge_cells(&self, (from, to): (usize, usize)) -> Vec<Cell> {
        let index = self.edges.index(from, to);
        vec![
            self.edges.names[from].as_str().into(),
            self.edges.names[to].as_str().into(),
            Cell::Probability(self.edges.probability[index]),
            Cell::Number(self.edges.mcse[index], 4),
        ]
    }
}

/// The names of the columns that `edge_cells` fills.
const EDGE_COLUMNS: [&str; 4] = ["From", "To", "Probability", "MCSE"];
