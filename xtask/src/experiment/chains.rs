//! Long and short runs of MC3 under several priors, and the figures of their traces.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use bn_graph::{Dag, Feature};
use bn_mcmc::{Chain, Mc3, Target};
use bn_report::figure::{Axis, Chart, Reference, Series};
use bn_report::report::Cell::Number;
use rayon::prelude::*;
use serde::Deserialize;

use super::report::{Report, Sheet, row};

/// The points in a trace.
const TRACE_POINTS: usize = 400;

/// How long the chains run.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    pub iterations: usize,
    pub burn_in: usize,
    short_runs: NonZeroUsize,
    short_iterations: NonZeroUsize,
    /// The strength of the prior-based proposal; by default proposals are uniform.
    proposal_strength: Option<f64>,
}

/// The seed of a chain, apart from those of the simulated tables, which count up from `seed`.
pub fn chain_seed(seed: u64, run: usize) -> u64 {
    seed.wrapping_add((run as u64 + 1) << 32)
}

/// How often each edge was seen.
pub struct EdgeCounts {
    counts: Vec<u64>,
    graphs: u64,
}

impl EdgeCounts {
    pub fn new(nodes: usize) -> Self {
        Self { counts: vec![0; nodes * nodes], graphs: 0 }
    }

    pub fn add(&mut self, graph: &Dag) {
        graph.edges().for_each(|edge| self.counts[edge.from * graph.nodes() + edge.to] += 1);
        self.graphs += 1;
    }

    /// The share of graphs with each edge, with a row for each parent.
    pub fn probabilities(&self) -> Vec<f64> {
        self.counts.iter().map(|&count| count as f64 / self.graphs as f64).collect()
    }
}

/// What one chain found.
pub struct Run {
    /// The probability of each edge, with a row for each parent.
    pub edges: Vec<f64>,
    /// The probability of each feature.
    pub features: Vec<f64>,
    /// The most probable graph visited.
    pub best: Dag,
    /// The iteration, and the means up to it of acceptance and of the number of edges.
    trace: Vec<(f64, [f64; 2])>,
}

impl Run {
    /// The share of all proposals that were accepted.
    pub fn acceptance(&self) -> f64 {
        self.trace.last().map_or(f64::NAN, |(_, [acceptance, _])| *acceptance)
    }
}

impl Schedule {
    pub fn check(&self) -> Result<()> {
        ensure!(self.burn_in < self.iterations, "`burn_in` must be less than `iterations`");
        let settings =
            bn_mcmc::SamplerSettings::default().with_proposal_strength(self.proposal_strength);
        Ok(settings.check()?)
    }

    /// One long run from the smallest graph that the prior allows.
    pub fn run(&self, target: &Target, features: &[Feature], seed: u64) -> Run {
        let kernel = self.proposal_strength.map_or_else(Mc3::uniform, Mc3::prior_based);
        let mut chain = Chain::new(target, kernel, seed);
        let holding = |graph: &Dag| Vec::from_iter(features.iter().map(|one| one.holds(graph)));
        let (mut holds, mut hits) = (holding(chain.graph()), vec![0_usize; features.len()]);
        let mut best = (chain.log_weight(), chain.graph().clone());
        let mut counts = EdgeCounts::new(target.nodes());
        let (mut trace, mut totals) = (Vec::new(), [0, 0]);
        let spacing = self.iterations.div_ceil(TRACE_POINTS);
        for iteration in 1..=self.iterations {
            if chain.step() {
                totals[0] += 1;
                holds = holding(chain.graph());
                let log_weight = chain.log_weight();
                if log_weight > best.0 {
                    best = (log_weight, chain.graph().clone());
                }
            }
            totals[1] += chain.graph().edge_count();
            if iteration > self.burn_in {
                counts.add(chain.graph());
                hits.iter_mut().zip(&holds).for_each(|(hits, &holds)| *hits += usize::from(holds));
            }
            if iteration % spacing == 0 || iteration == self.iterations {
                let so_far = iteration as f64;
                trace.push((so_far, totals.map(|total| total as f64 / so_far)));
            }
        }
        let features = hits.iter().map(|&hits| hits as f64 / counts.graphs as f64).collect();
        Run { edges: counts.probabilities(), features, best: best.1, trace }
    }

    /// The long run and the short ones for each named target.
    pub fn compare<'a>(
        &self,
        targets: &'a [(String, Target)],
        features: &[Feature],
        seed: u64,
    ) -> Vec<Runs<'a>> {
        let brief = Self { iterations: self.short_iterations.get(), burn_in: 0, ..*self };
        let runs = |(index, (prior, target)): (usize, &'a (String, Target))| {
            let seed = |run: usize| chain_seed(seed, run * targets.len() + index);
            let short = |run| brief.run(target, &[], seed(run));
            let (long, short) = rayon::join(
                || self.run(target, features, seed(0)),
                || (1..=self.short_runs.get()).into_par_iter().map(short).collect(),
            );
            Runs { prior, long, short }
        };
        targets.par_iter().enumerate().map(runs).collect()
    }
}

/// The runs under one prior.
pub struct Runs<'a> {
    pub prior: &'a str,
    pub long: Run,
    short: Vec<Run>,
}

const MONITORED: [&str; 2] = ["Mean acceptance rate", "Mean number of edges"];

/// Adds the figures of the long runs and of the short ones.
pub fn draw_traces(report: &mut Report, all: &[Runs], true_edges: Option<usize>) {
    let chart = |quantity: usize, y: Axis| {
        let guide = true_edges.filter(|_| quantity == 1).map(|edges| edges as f64);
        let chart = Chart::new(Axis::linear("Iterations (thousands)"), y);
        guide.into_iter().fold(chart, |chart, y| chart.reference(Reference::Horizontal(y), ""))
    };
    let line = |prior: &str, run: &Run, quantity: usize| {
        Series::line(prior, run.trace.iter().map(|(at, means)| (at / 1e3, means[quantity])))
    };
    let guide = if true_edges.is_some() { " The dashed line is the true number." } else { "" };

    let long = [0, 1].map(|quantity| {
        let lines = all.iter().map(|runs| line(runs.prior, &runs.long, quantity));
        chart(quantity, Axis::linear(MONITORED[quantity])).all_series(lines)
    });
    let caption = format!("One long run under each prior: means from the first iteration.{guide}");
    let numbers = traces(all.iter().map(|runs| (runs.prior, std::slice::from_ref(&runs.long))));
    report.figure("long-runs", Chart::grid(&long, 2), &caption, numbers);

    let mut short = Vec::new();
    for quantity in [0, 1] {
        let points = all.iter().flat_map(|runs| &runs.short).flat_map(|run| &run.trace);
        let top = points.map(|(_, means)| means[quantity]).fold(f64::MIN_POSITIVE, f64::max);
        let frame = chart(quantity, Axis::linear(MONITORED[quantity]).range(0.0, 1.08 * top));
        for runs in all {
            let lines = runs.short.iter().map(|run| line(runs.prior, run, quantity).thin());
            let panel = frame.clone().size(170.0, 150.0).all_series(lines);
            short.push(if quantity == 0 { panel.title(runs.prior) } else { panel });
        }
    }
    let caption = format!("Short runs from different seeds under each prior.{guide}");
    let numbers = traces(all.iter().map(|runs| (runs.prior, &runs.short[..])));
    report.figure("short-runs", Chart::grid(&short, all.len()), &caption, numbers);
}

fn traces<'a>(all: impl Iterator<Item = (&'a str, &'a [Run])>) -> Sheet {
    let mut rows = Vec::new();
    for (prior, runs) in all {
        for (index, run) in runs.iter().enumerate() {
            rows.extend(run.trace.iter().map(|&(iteration, [acceptance, edges])| {
                row![
                    prior,
                    index + 1,
                    Number(iteration, 0),
                    Number(acceptance, 3),
                    Number(edges, 1)
                ]
            }));
        }
    }
    Sheet::new(["Prior", "Run", "Iteration"].into_iter().chain(MONITORED), rows)
}
