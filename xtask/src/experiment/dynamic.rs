//! Samplers against the exact posterior of a dynamic network, as in Barker, Hill and Mukherjee.

use anyhow::Result;
use bn_mcmc::Exact;
use bn_report::figure::{Axis, Chart, Interval, Reference, Series};
use bn_report::report::Cell::Number;
use serde::Deserialize;

use super::Experiment;
use super::equal_cost::{Course, Samplers};
use super::networks::edge_sheet;
use super::report::{Report, Sheet, row};
use super::simulation::Simulation;
use super::statistics::{correlation, differences, largest_difference, mean, spread};
use super::study::Study;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dynamic {
    seed: u64,
    samplers: Samplers,
    /// Stands in when there is no data file.
    simulation: Option<Simulation>,
}

const MEASURES: [&str; 3] = ["Correlation", "Normalised sum difference", "Largest error"];

fn measures(estimate: &[f64], exact: &[f64]) -> [f64; 3] {
    let sum_difference = differences(estimate, exact).sum::<f64>() / exact.iter().sum::<f64>();
    [correlation(estimate, exact), sum_difference, largest_difference(estimate, exact)]
}

impl Experiment for Dynamic {
    fn run(&self, study: &Study) -> Result<Report> {
        let (model, mut report) = study.open(self.simulation.as_ref(), self.seed)?;
        let exact = Exact::new(&model.target, &|| false)?.edges().probabilities();
        let samplers = self.samplers.compare(&model.target, self.seed)?;

        report.section(
            "Results",
            "Time is counted in single-edge proposals over all temperatures, so equal time is equal \
             work. The normalised sum difference is the sum of the edges' absolute errors over the \
             sum of their exact probabilities.",
        );
        let summary = samplers.iter().map(|(name, runs)| {
            let of = |measure: usize| {
                runs.iter().map(|run| measures(run.last(), &exact)).map(move |all| all[measure])
            };
            [row![name.as_str()], Vec::from([0, 1, 2].map(|measure| Number(mean(of(measure)), 4)))]
                .concat()
        });
        let header = ["Sampler"].into_iter().chain(MEASURES);
        report.table("summary", "Means over the runs, at their end", Sheet::new(header, summary));
        draw_progress(&mut report, &samplers, &exact);

        let scatter = samplers.iter().map(|(name, runs)| {
            let axis = |label| Axis::linear(label).range(0.0, 1.0);
            let points = runs.iter().flat_map(|run| exact.iter().zip(run.last()));
            Chart::new(axis("Exact probability"), axis("Estimated probability"))
                .size(300.0, 300.0)
                .title(name.as_str())
                .reference(Reference::Diagonal, "")
                .series(Series::scatter(name.as_str(), points.map(|(&x, &y)| (x, y))))
        });
        let estimates = Vec::from_iter(samplers.iter().flat_map(|(name, runs)| {
            (1..).zip(runs).map(move |(number, run)| (format!("{name}, run {number}"), run.last()))
        }));
        let estimates = estimates.iter().map(|(name, edges)| (name.as_str(), *edges));
        let columns = [("Exact", &exact[..])].into_iter().chain(estimates);
        report.figure(
            "scatter",
            Chart::grid(&Vec::from_iter(scatter), 2),
            "Every edge at the end of every run.",
            edge_sheet(&model.variables, model.target.timing(), columns),
        );
        Ok(report)
    }
}

fn draw_progress(report: &mut Report, samplers: &[(String, Vec<Course>)], exact: &[f64]) {
    let axes = [Axis::linear(MEASURES[0]), Axis::log(MEASURES[1])];
    let charts = axes.into_iter().enumerate().map(|(measure, axis)| {
        let band = |(name, runs): &(String, Vec<Course>)| {
            let interval = |(look, &(proposals, _)): (usize, &(usize, Vec<f64>))| {
                let values = runs.iter().map(|run| measures(&run.looks[look].1, exact)[measure]);
                Interval { value: mean(values.clone()), ..spread(proposals as f64, values, 0.0) }
            };
            Series::band(name.as_str(), runs[0].looks.iter().enumerate().map(interval))
        };
        Chart::new(Axis::log("Proposals"), axis).all_series(samplers.iter().map(band))
    });
    let mut rows = Vec::new();
    for (name, runs) in samplers {
        for (number, run) in (1_usize..).zip(runs) {
            rows.extend(run.looks.iter().map(|(proposals, edges)| {
                let values = measures(edges, exact).map(|value| Number(value, 4));
                [row![name.as_str(), number, *proposals], values.into()].concat()
            }));
        }
    }
    report.figure(
        "progress",
        Chart::grid(&Vec::from_iter(charts), 2),
        "Agreement with the exact edge probabilities: the mean and the range of the runs.",
        Sheet::new(["Sampler", "Run", "Proposals"].into_iter().chain(MEASURES), rows),
    );
}
