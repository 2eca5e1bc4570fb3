//! Strong priors on very few rows: Figures 7 and 8 of Mukherjee and Speed.

use anyhow::Result;
use bn_report::figure::{Figure, heat_map};
use bn_report::report::Cell::{Number, Probability};
use serde::Deserialize;

use super::Experiment;
use super::chains::{Schedule, draw_traces};
use super::networks::{draw_graph, edge_sheet};
use super::report::{Report, Sheet, row};
use super::simulation::Simulation;
use super::study::{NamedPrior, Study, position, targets};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proteomic {
    seed: u64,
    priors: Vec<NamedPrior>,
    /// The prior under which the most probable graph is drawn.
    best_graph: String,
    mc3: Schedule,
    /// Stands in when there is no data file.
    simulation: Option<Simulation>,
}

impl Experiment for Proteomic {
    fn run(&self, study: &Study) -> Result<Report> {
        self.mc3.check()?;
        let shown = position(&self.priors, "best_graph", &self.best_graph)?;
        let (model, mut report) = study.open(self.simulation.as_ref(), self.seed)?;
        let (variables, names) = (&model.variables, model.variables.names());
        let targets = targets(&model, &self.priors)?;
        let all = self.mc3.compare(&targets, &[], self.seed);

        let Schedule { iterations, burn_in, .. } = self.mc3;
        report.section(
            "Results",
            &format!("Each prior has {iterations} iterations of MC3, {burn_in} of them burn-in."),
        );
        let summary = all.iter().map(|runs| {
            let edges = &runs.long.edges;
            row![
                runs.prior,
                Number(runs.long.acceptance(), 3),
                Number(edges.iter().sum(), 1),
                edges.iter().filter(|&&probability| probability > 0.5).count(),
                runs.long.best.edge_count(),
            ]
        });
        let header = [
            "Prior",
            "Acceptance rate",
            "Mean edges",
            "Edges above 0.5",
            "Edges of the best graph",
        ];
        report.table("summary", "The long runs", Sheet::new(header, summary));

        let run = &all[shown].long;
        let edges = run.best.edges().map(|edge| {
            let probability = Probability(run.edges[edge.from * names.len() + edge.to]);
            row![names[edge.from].as_str(), names[edge.to].as_str(), probability]
        });
        report.figure(
            "best-graph",
            draw_graph(variables, &run.best, Some(&run.edges)),
            &format!(
                "The most probable graph visited under the prior \"{}\", with the posterior \
                 probability of each edge. With few rows, many graphs are nearly as probable.",
                self.best_graph
            ),
            Sheet::new(["From", "To", "Probability"], edges),
        );

        let matrices = all.iter().map(|runs| (runs.prior, &runs.long.edges[..]));
        let maps = matrices.clone().map(|(prior, edges)| heat_map(names, edges).title(prior));
        report.figure(
            "edges",
            Figure::grid(&Vec::from_iter(maps), 3),
            "The probability of every edge under each prior.",
            edge_sheet(variables, model.target.timing(), matrices),
        );

        report.section("Traces", "The paper's Figures 7(b), 7(c) and 8.");
        draw_traces(&mut report, &all, None);
        Ok(report)
    }
}
