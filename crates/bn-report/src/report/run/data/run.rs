//! A whole run, and how far it got.

use super::answers::{EffectResult, GraphSearch, ProbableGraph, QueryResult};
use super::checks::{BeliefCheck, Reliability};
use crate::estimates::EdgeEstimates;
use crate::figure::Figure;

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
    /// The variables that every other was adjusted for, and that are no part of the findings.
    pub adjusted_for: Vec<String>,
    /// The answers to the config's queries.
    pub queries: Vec<QueryResult>,
    /// The effects that the config names.
    pub effects: Vec<EffectResult>,
    /// The best graphs, best first.
    pub graphs: Vec<ProbableGraph>,
    /// How they were found.
    pub graph_search: GraphSearch,
    /// The check of beliefs.
    pub beliefs: BeliefCheck,
    /// The checks on shuffled and on resampled tables.
    pub reliability: Reliability,
    /// The course of the chains. Empty for an exact answer.
    pub traces: Vec<Trace>,
    /// Sentences on what was read and how it was prepared.
    pub input: Vec<String>,
    /// The config as TOML.
    pub config: String,
}

impl RunReport<'_> {
    /// Marks a figure with what a reader must still know once it has left the page.
    pub(crate) fn stamped(&self, figure: Figure) -> Figure {
        let is_finished = !matches!(self.verdict, Verdict::Unfinished { .. });
        figure.stamp_run(self.stamp.as_deref(), is_finished)
    }

    /// The edges that have not settled, worst first.
    pub(crate) fn doubtful(&self) -> &[(usize, usize)] {
        match &self.verdict {
            Verdict::Unfinished { doubtful, .. } => doubtful,
            _ => &[],
        }
    }
}

/// How far the answer can be trusted.
#[derive(Clone, Debug, Default)]
pub enum Verdict {
    /// The edge probabilities were computed, with no sampling.
    #[default]
    Exact,
    /// The chains agree and met the precision.
    Converged {
        /// The precision asked for.
        precision: f64,
        /// The largest standard error of any edge or query.
        largest_mcse: f64,
    },
    /// The time or the iterations ran out first.
    Unfinished {
        /// What to do, in plain words.
        advice: String,
        /// The command that does it, if there is one.
        command: Option<String>,
        /// Sentences on what fell short, for a reader who knows MCMC.
        reason: String,
        /// The edges in doubt as parent and child, worst first.
        doubtful: Vec<(usize, usize)>,
    },
}

/// One quantity followed along every chain.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// What was followed, such as "Log posterior".
    pub name: String,
    /// For each chain, the number of each draw and its value.
    pub chains: Vec<Vec<(f64, f64)>>,
    /// The potential scale reduction factor, or NaN if it is undefined.
    pub r_hat: f64,
    /// The effective sample size, or NaN if it is undefined.
    pub ess: f64,
}
