//! The verdict, the edges in doubt and the traces.

use super::{EDGE_COLUMNS, RunReport};
use crate::figure::{Axis, Chart, Figure, Series};
use crate::report::{Cell, Section, Table, Tone};

/// The most edges in doubt that the page lists.
const MAX_DOUBTS: usize = 200;

const SCOPE: &str = "That is about the computation: it does not say that the model suits the data.";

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
        /// Sentences on what fell short and what to do.
        reason: String,
        /// The edges in doubt as parent and child, worst first.
        doubtful: Vec<(usize, usize)>,
    },
}

impl Verdict {
    pub(super) fn banner(&self) -> (Tone, &'static str, String) {
        match self {
            Self::Exact => {
                let detail = format!("The edge probabilities have no sampling error. {SCOPE}");
                (Tone::Good, "Exact.", detail)
            }
            Self::Converged { precision, largest_mcse } => {
                let detail = format!(
                    "The chains agree, and the largest Monte Carlo standard error is \
                     {largest_mcse:.4}, against a target of {precision}. {SCOPE}"
                );
                (Tone::Good, "Converged.", detail)
            }
            Self::Unfinished { reason, .. } => {
                (Tone::Warning, "Unfinished: do not rely on these numbers yet.", reason.clone())
            }
        }
    }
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

impl RunReport<'_> {
    pub(super) fn doubts_section(&self) -> Option<Section> {
        let Verdict::Unfinished { doubtful, .. } = &self.verdict else { return None };
        let listed = &doubtful[..doubtful.len().min(MAX_DOUBTS)];
        let mut summary = format!("Edges that have not settled: {}.", doubtful.len());
        if listed.len() < doubtful.len() {
            summary += &format!(" The worst {MAX_DOUBTS} are listed.");
        }
        let table = Table::new(EDGE_COLUMNS).rows(listed.iter().map(|&edge| self.edge_cells(edge)));
        (!listed.is_empty()).then(|| Section::new("Edges in doubt").prose(&summary).table(table))
    }

    pub(super) fn traces_section(&self) -> Option<Section> {
        let caption = "Chains that have converged overlap and show no drift. R-hat compares them and \
                       should be close to 1; ESS is the number of independent draws that they are worth.";
        let row = |trace: &Trace| {
            [trace.name.as_str().into(), Cell::Number(trace.r_hat, 3), Cell::Number(trace.ess, 0)]
        };
        let table = Table::new(["Quantity", "R-hat", "ESS"]).rows(self.traces.iter().map(row));
        Some(Section::new("Traces").figure(&self.traces_figure()?, caption).table(table))
    }

    pub(super) fn traces_figure(&self) -> Option<Figure> {
        let chart = |trace: &Trace| {
            let chains = trace.chains.iter().zip(1..);
            let lines = chains.map(|(points, number)| {
                Series::line(format!("Chain {number}"), points.iter().copied()).thin()
            });
            Chart::new(Axis::linear("Draw"), Axis::linear(&trace.name))
                .size(420.0, 180.0)
                .all_series(lines)
        };
        let charts: Vec<Chart> = self.traces.iter().map(chart).collect();
        (!charts.is_empty()).then(|| self.stamped(Chart::grid(&charts, 2)))
    }
}
