//! How the posterior over a few variables concentrates as rows are added.

use anyhow::{Result, ensure};
use bn_data::{DataSettings, prepare_table};
use bn_graph::{Cpdag, Timing, for_each_dag};
use bn_mcmc::Exact;
use bn_report::figure::{Axis, Chart, Series};
use bn_report::report::Cell::{Number, Probability};
use serde::Deserialize;

use crate::experiment::report::{Report, Sheet, row};
use crate::experiment::simulation::{Simulation, edited};
use crate::experiment::study::Study;

/// Five variables have 29,281 graphs, and six have too many to draw.
const MAX_VARIABLES: usize = 5;
const CREDIBLE_MASS: f64 = 0.95;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Concentration {
    /// How many of the first rows each posterior is given.
    sizes: Vec<usize>,
    simulation: Simulation,
}

impl Concentration {
    pub fn add_to(&self, report: &mut Report, study: &Study, seed: u64) -> Result<()> {
        let (truth, rows) = (self.simulation.graph()?, self.simulation.rows);
        ensure!(
            truth.nodes() <= MAX_VARIABLES,
            "`concentration` lists graphs on up to {MAX_VARIABLES} variables"
        );
        ensure!(
            self.sizes.iter().all(|size| (2..=rows).contains(size)),
            "`sizes` must be from 2 to {rows}"
        );
        let (table, true_class) =
            (study.simulate(&self.simulation, seed)?.dataset.table, Cpdag::of(&truth));
        let (mut summary, mut numbers, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for &size in &self.sizes {
            let first = edited(&table, |column| column.values = column.values.select(0..size))?;
            let target = study.model(prepare_table(&first, &DataSettings::default())?)?.target;
            let log_total = Exact::new(&target, &|| false)?.log_total();
            let (mut ranked, mut class_mass) = (Vec::new(), 0.0);
            for_each_dag(target.nodes(), Timing::Static, |graph| {
                let probability = (target.log_weight(graph) - log_total).exp();
                class_mass += if Cpdag::of(graph) == true_class { probability } else { 0.0 };
                ranked.push(probability);
            });
            ranked.sort_by(|a, b| b.total_cmp(a));
            let cumulative = Vec::from_iter(ranked.iter().scan(0.0, |sum, probability| {
                *sum += probability;
                Some(*sum)
            }));
            let credible = 1 + cumulative.partition_point(|&mass| mass < CREDIBLE_MASS);
            summary.push(row![size, Probability(ranked[0]), credible, Probability(class_mass)]);
            let ranks = (1..).map(f64::from);
            numbers.extend(ranks.clone().zip(ranked.iter().zip(&cumulative)).map(
                |(rank, (&own, &sum))| {
                    row![size, Number(rank, 0), Probability(own), Probability(sum)]
                },
            ));
            let name = format!("{size} rows");
            lines.push([ranked, cumulative].map(|ys| Series::step(&name, ranks.clone().zip(ys))));
        }

        let nodes = truth.nodes();
        report.section(
            "Concentration",
            &format!("Every graph on {nodes} variables is scored on the first rows of one table."),
        );
        let header = ["Rows", "Best graph", "Graphs that hold 95%", "True equivalence class"];
        report.table(
            "concentration-summary",
            "Where the probability lies",
            Sheet::new(header, summary),
        );
        let chart = |panel: usize, y| {
            let series = lines.iter().map(|pair| pair[panel].clone());
            Chart::new(Axis::log("Rank of the graph"), y).all_series(series)
        };
        let charts = [
            chart(0, Axis::log("Posterior probability").range(1e-6, 1.0)),
            chart(1, Axis::linear("Cumulative probability").range(0.0, 1.0)),
        ];
        report.figure(
            "concentration",
            Chart::grid(&charts, 2),
            "The exact posterior, with the graphs in order of probability.",
            Sheet::new(["Rows", "Rank", "Probability", "Cumulative probability"], numbers),
        );
        Ok(())
    }
}
