//! Puts the parts of a report in order.

use super::data::RunReport;
use crate::figure::Figure;
use crate::report::page::{Page, Tone};
use crate::report::section::Section;

impl RunReport<'_> {
    /// The whole of `report.html`.
    pub fn html(&self) -> String {
        let mut page = self.with_verdict(Page::new(&self.title).subtitle(&self.subtitle));
        if let Some(stamp) = &self.stamp {
            page = page.banner(Tone::Warning, stamp, "");
        }
        for warning in &self.warnings {
            page = page.banner(Tone::Warning, "Warning.", warning);
        }
        page.section(self.network_section())
            .section(self.effects_section())
            .section(self.heat_map_section())
            .section(self.edges_section())
            .section(self.queries_section())
            .section(self.graphs_section())
            .section(self.beliefs_section())
            .section(self.reliability_section())
            .section(self.shortfall_section())
            .section(self.traces_section())
            .section(
                (!self.input.is_empty()).then(|| Section::new("What was read").list(&self.input)),
            )
            .section((!self.config.is_empty()).then(|| Section::new("Config").code(&self.config)))
            .html()
    }

    /// The report's figures, each with a file stem: `network`, `heat-map`, and where the run has
    /// them `effects`, `best-graph`, `traces` and `sweep-1`, `sweep-2` and so on.
    pub fn figures(&self) -> Vec<(String, Figure)> {
        let figures = [
            ("network", Some(self.consensus_figure())),
            ("heat-map", Some(self.heat_map_figure())),
            ("effects", self.effects_figure()),
            ("best-graph", self.best_graph_figure()),
            ("traces", self.traces_figure()),
        ];
        let figures =
            figures.into_iter().filter_map(|(stem, figure)| Some((stem.to_owned(), figure?)));
        let sweeps = (1..).map(|number| format!("sweep-{number}")).zip(self.sweep_figures());
        figures.chain(sweeps).collect()
    }
}
