//! The verdict, what fell short, and the traces.

use super::data::{RunReport, Trace, Verdict};
use super::rows::{estimated, with_list};
use crate::figure::{Axis, Chart, Figure, Series};
use crate::report::page::{Page, Tone};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

const SCOPE: &str = "That is about the computation: it does not say that the model suits the data.";

impl RunReport<'_> {
    pub(super) fn with_verdict(&self, page: Page) -> Page {
        match &self.verdict {
            Verdict::Exact => {
                let detail = format!("The edge probabilities have no sampling error. {SCOPE}");
                page.banner(Tone::Good, "Exact.", &detail)
            }
            Verdict::Converged { precision, largest_mcse } => {
                let detail = format!(
                    "The chains agree, and the largest Monte Carlo standard error is \
                     {largest_mcse:.4}, against a target of {precision}. {SCOPE}"
                );
                page.banner(Tone::Good, "Converged.", &detail)
            }
            Verdict::Unfinished { advice, command, .. } => page.call_to_act(
                "Unfinished: do not rely on these numbers yet.",
                advice,
                command.as_deref(),
            ),
        }
    }

    pub(super) fn shortfall_section(&self) -> Option<Section> {
        let Verdict::Unfinished { reason, doubtful, .. } = &self.verdict else { return None };
        let section = Section::new("What fell short").prose(reason);
        if doubtful.is_empty() {
            return Some(section);
        }
        let section = section.heading("Edges that have not settled");
        let meaning = "More sampling may move these. The worst come first.";
        let rows = doubtful.iter().map(|&edge| estimated(&self.edges, edge));
        Some(with_list(section, meaning, &["From", "To", "Probability", "MCSE"], rows))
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
