//! Large samples, on which MC3 sticks: the simulations of Barker, Hill and Mukherjee.

mod concentration;
mod decomposition;

use std::time::Instant;

use anyhow::{Result, ensure};
use bn_graph::{Dag, Roc, RocPoint};
use bn_mcmc::{Exact, Inference, Method, SamplerSettings, Target};
use bn_report::figure::{Axis, Chart, Series};
use bn_report::report::Cell::Number;
use bn_score::Table;
use concentration::Concentration;
use decomposition::PartialCorrelations;
use rayon::prelude::*;
use serde::Deserialize;

use super::Experiment;
use super::accuracy::{coordinates, edge_roc, pair_roc};
use super::chains::chain_seed;
use super::equal_cost::Samplers;
use super::networks::all_edges;
use super::report::{Report, Sheet, row};
use super::simulation::Simulation;
use super::statistics::{largest_difference, mean};
use super::study::Study;

const DECOMPOSITION: &str = "Recursive decomposition";
/// A run that is further than this from some exact edge probability has not found the posterior.
const TOLERANCE: f64 = 0.1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tempering {
    seed: u64,
    /// The levels at which recursive decomposition tests for independence.
    significance: Vec<f64>,
    concentration: Concentration,
    simulation: Simulation,
    samplers: Samplers,
}

/// The edge probabilities of each run of one method, and its mean time in seconds.
struct Entry<'a> {
    name: &'a str,
    runs: Vec<Vec<f64>>,
    seconds: f64,
}

impl<'a> Entry<'a> {
    fn new(name: &'a str, runs: impl IntoIterator<Item = (Vec<f64>, f64)>) -> Self {
        let (runs, seconds): (_, Vec<f64>) = runs.into_iter().unzip();
        Self { name, runs, seconds: mean(seconds) }
    }
}

impl Experiment for Tempering {
    fn run(&self, study: &Study) -> Result<Report> {
        let levels = self.significance.iter().all(|&level| 0.0 < level && level < 1.0);
        ensure!(levels, "each `significance` must be between 0 and 1");
        let (model, mut report) = study.open_simulated(&self.simulation, self.seed)?;
        self.concentration.add_to(&mut report, study, self.seed)?;
        let (truth, target) = (self.simulation.graph()?, &model.target);
        let classes = self.decompose(&model.dataset.table)?;
        let start = Instant::now();
        let exact = Exact::new(target, &|| false)?.edges().probabilities();
        let exact_entry = Entry::new("Exact", [(exact.clone(), start.elapsed().as_secs_f64())]);
        let samplers = self.samplers.compare(target, self.seed)?;
        let mut entries = Vec::from_iter(samplers.iter().map(|(name, runs)| {
            Entry::new(name, runs.iter().map(|run| (run.last().to_vec(), run.seconds)))
        }));
        let allowance = entries.iter().map(|entry| entry.seconds).fold(f64::INFINITY, f64::min);
        let default_run = |run| {
            let seed = chain_seed(self.seed, run);
            let settings = study.config.sampler.clone();
            let settings =
                settings.with_method(Method::Gibbs).with_max_time(allowance).with_seed(seed);
            // A new target shares no scores with the other runs.
            run_on_one_thread(&study.model(model.dataset.clone())?.target, &settings)
        };
        let runs = (0..self.samplers.runs.get()).map(default_run).collect::<Result<Vec<_>>>()?;
        entries.extend([Entry::new("Default sampler", runs), exact_entry]);

        report.section(
            "Large sample",
            &format!(
                "Each run of MC3, tempered or not, makes {} proposals. The default sampler's moves \
                 are of another kind, so its cost is set by the clock: one thread, for at most the \
                 mean time of the quickest of them. Its results and all times can vary.",
                self.samplers.proposals
            ),
        );
        report.table("summary", "Means over the runs", summary(&entries, &exact, &truth));
        draw_roc(&mut report, &entries[..entries.len() - 1], &exact, &classes, &truth);
        Ok(report)
    }
}

impl Tempering {
    /// For each significance level, a matrix with 1 for each arrow of the class that is learnt.
    fn decompose(&self, table: &Table) -> Result<Vec<(f64, Vec<f64>)>> {
        let (correlations, nodes) = (PartialCorrelations::new(table)?, table.columns().len());
        let learn = |&level: &f64| {
            let arrows = decomposition::learn(nodes, &|u, v, given| {
                correlations.p_value(u, v, given) > level
            });
            (level, all_edges(nodes).map(|edge| arrows.contains(&edge).into()).collect())
        };
        Ok(self.significance.par_iter().map(learn).collect())
    }
}

fn run_on_one_thread(target: &Target, settings: &SamplerSettings) -> Result<(Vec<f64>, f64)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let start = Instant::now();
    let mut inference = Inference::new(target, &[], settings)?;
    let posterior = pool.install(|| {
        // On a busy machine the whole allowance can pass before the first draw.
        while inference.posterior().is_none() {
            inference.step(&|| false);
        }
        inference.run(&|| start.elapsed().as_secs_f64() >= settings.max_time, |_, _| {});
        inference.posterior().expect("it has had one")
    });
    Ok((posterior.edges.probabilities(), start.elapsed().as_secs_f64()))
}

fn summary(entries: &[Entry], exact: &[f64], truth: &Dag) -> Sheet {
    let rows = entries.iter().map(|Entry { name, runs, seconds }| {
        let errors = runs.iter().map(|edges| largest_difference(edges, exact));
        row![
            *name,
            runs.len(),
            errors.clone().filter(|&error| error <= TOLERANCE).count(),
            Number(mean(errors), 3),
            Number(mean(runs.iter().map(|edges| edge_roc(edges, truth).area())), 3),
            Number(*seconds, 2),
        ]
    });
    let within = format!("Runs within {TOLERANCE} of exact");
    Sheet::new(["Method", "Runs", &within, "Largest error", "ROC area", "Seconds"], rows)
}

/// A column for each sampler, with its runs beside the exact curve and the `classes` that
/// recursive decomposition learnt.
fn draw_roc(
    report: &mut Report,
    samplers: &[Entry],
    exact: &[f64],
    classes: &[(f64, Vec<f64>)],
    truth: &Dag,
) {
    type Ranking = fn(&[f64], &Dag) -> Roc;
    let rankings: [(&str, Ranking); 2] = [("edges", edge_roc), ("adjacent pairs", pair_roc)];
    let (mut charts, mut rows) = (Vec::new(), Vec::new());
    for (calls, roc_of) in rankings {
        let mut record = |method: &str, variant: String, points: &[RocPoint]| {
            rows.extend(points.iter().map(|point| {
                row![calls, method, variant.as_str(), point.false_positives, point.true_positives]
            }));
            Vec::from_iter(points.iter().map(coordinates))
        };
        let exact = record("Exact", String::new(), roc_of(exact, truth).points());
        let mut learnt = Vec::new();
        for (level, arrows) in classes {
            let roc = roc_of(arrows, truth);
            let called = roc.points().iter().rfind(|point| point.threshold > 0.0);
            learnt.extend(record(DECOMPOSITION, level.to_string(), called.copied().as_slice()));
        }
        for Entry { name, runs, .. } in samplers {
            let lines = (1_usize..).zip(runs).map(|(run, edges)| {
                let points = record(name, run.to_string(), roc_of(edges, truth).points());
                Series::line("One run", points).thin()
            });
            let edges = truth.edge_count() as f64;
            let x = Axis::linear(format!("False {calls}")).range(-1.0, 2.0 * edges);
            let y = Axis::linear(format!("True {calls}")).range(0.0, edges + 1.0);
            charts.push(
                Chart::new(x, y)
                    .size(175.0, 175.0)
                    .title(*name)
                    .all_series(lines)
                    .series(Series::line("Exact", exact.clone()).dashed())
                    .series(Series::scatter(DECOMPOSITION, learnt.clone())),
            );
        }
    }
    report.figure(
        "roc",
        Chart::grid(&charts, samplers.len()),
        "ROC curves of directed edges, above, and of adjacent pairs, below. Recursive decomposition \
         gives one point for each significance level, and an edge that it leaves undirected counts \
         as a call each way.",
        Sheet::new(["Calls", "Method", "Run or level", "False positives", "True positives"], rows),
    );
}
