//! Checking a result: its beliefs against the data, and its model against noise and resampling.

use std::collections::BTreeMap;

use bn_graph::{Edge, Feature, Timing};
use bn_mcmc::check::{Check, Checker, SweepPoint};
use bn_mcmc::{
    EdgeProbabilities, Error::Stopped, Estimate, Generator, Inference, Posterior, SamplerSettings,
};
use bn_score::{Column, Table};
use derive_setters::Setters;
use rand::SeedableRng;
use rand::seq::{SliceRandom, index};

use crate::{Control, Error, Model, Phase};

/// The precision of each of a check's many runs. It gives log Bayes factors to about 0.1.
const PRECISION: f64 = 0.05;
/// In passing, the check may take this many seconds, or half the run's time if that is more.
const LEAST_SECONDS: f64 = 5.0;
/// A resample has as many different rows as a bootstrap sample, 1 - 1/e of them, but each only
/// once: a repeated row looks like dependence to every score.
const RESAMPLED_SHARE: f64 = 0.632;

/// How much a full check does.
#[derive(Clone, Debug, PartialEq, Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct CheckSettings {
    /// How many tables with shuffled columns to analyse.
    pub shuffles: usize,
    /// How many random parts of the table to analyse.
    pub resamples: usize,
    /// The limit in seconds.
    pub max_time: f64,
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { shuffles: 5, resamples: 20, max_time: 120.0 }
    }
}

/// What the checks of a run have found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// `None` if time ran out first, or there was nothing to check.
    pub check: Option<Check>,
    /// One for each belief, after a full check.
    pub sweeps: Vec<Vec<SweepPoint>>,
    /// One for each shuffle of the table, after a full check.
    pub shuffled: Vec<EdgeCount>,
    /// Each edge's mean probability over resampled tables, after a full check.
    pub stable: Option<EdgeProbabilities>,
    /// Whether there was time for everything to converge.
    pub is_settled: bool,
}

/// How much a posterior finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeCount {
    /// The expected number of edges.
    pub expected: f64,
    /// The size of the consensus network.
    pub links: usize,
}

impl EdgeCount {
    /// The counts for these edge probabilities of `model`.
    pub fn of(edges: &EdgeProbabilities, model: &Model) -> Self {
        let shown = edges.iter().filter(|&(edge, _)| model.is_finding(edge));
        let links = consensus(edges, model.target.timing()).filter(|&edge| model.is_finding(edge));
        Self {
            expected: shown.fold(0.0, |sum, (_, found)| sum + found.probability),
            links: links.count(),
        }
    }
}

/// The links with a probability of one half or more, each in its more probable direction.
pub(crate) fn consensus(edges: &EdgeProbabilities, timing: Timing) -> impl Iterator<Item = Edge> {
    edges.iter().filter_map(move |(edge, estimate)| {
        let backward = (timing == Timing::Static).then(|| edges.get(edge.reversed()).probability);
        let (forward, backward) = (estimate.probability, backward.unwrap_or(0.0));
        (forward + backward >= 0.5 && (forward, edge.to) > (backward, edge.from)).then_some(edge)
    })
}

/// The check of beliefs that follows a finished run, in what is left of its time.
pub(crate) fn in_passing(
    model: &Model,
    posterior: &Posterior,
    control: &Control<'_>,
) -> Result<Checked, Error> {
    let (now, deadline) = (control.elapsed(), model.deadline());
    let seconds = (0.8 * (deadline - now)).min(LEAST_SECONDS.max(now / 2.0));
    let checking = Checking { model, control, deadline: now + seconds };
    checking.beliefs(posterior, &[], false, seconds)
}

/// The check of beliefs, a sweep of each, and the analyses of shuffled and of resampled tables.
pub(crate) fn in_full(
    model: &Model,
    posterior: &Posterior,
    settings: &CheckSettings,
    control: &Control<'_>,
) -> Result<Checked, Error> {
    let (shuffles, resamples) = match model.dataset.scores {
        Some(_) => (0, 0),
        None => (settings.shuffles, settings.resamples),
    };
    let checking = Checking { model, control, deadline: 0.9 * settings.max_time };
    let share = if (shuffles, resamples) == (0, 0) { 1.0 } else { 0.6 };
    let seconds = share * (checking.deadline - control.elapsed());
    let mut checked = checking.beliefs(posterior, &model.queries, true, seconds)?;

    let mut rng = Generator::seed_from_u64(model.config.sampler.seed);
    let (table, mut parts) = (&model.dataset.table, Vec::new());
    let runs = shuffles.saturating_add(resamples);
    for done in 0..runs {
        if control.is_past(checking.deadline) {
            break;
        }
        let change = if done < shuffles { shuffled } else { resampled };
        let found = checking.analyse(change(table, &mut rng), runs - done)?;
        let Some(found) = found else { continue };
        checked.is_settled &= found.converged;
        if done < shuffles {
            checked.shuffled.push(EdgeCount::of(&found.edges, model));
        } else {
            parts.push(found.edges);
        }
    }
    checked.is_settled &= (checked.shuffled.len(), parts.len()) == (shuffles, resamples);
    checked.stable = mean(&parts);
    Ok(checked)
}

/// Whatever sampler the run used, a check takes the quickest route.
pub(crate) fn rough_settings(seed: u64, seconds: f64) -> SamplerSettings {
    let max_time = seconds.max(f64::MIN_POSITIVE);
    SamplerSettings::default().with_precision(PRECISION).with_max_time(max_time).with_seed(seed)
}

struct Checking<'a> {
    model: &'a Model,
    control: &'a Control<'a>,
    deadline: f64,
}

impl Checking<'_> {
    fn beliefs(
        &self,
        posterior: &Posterior,
        queries: &[Feature],
        with_sweeps: bool,
        seconds: f64,
    ) -> Result<Checked, Error> {
        let Model { target, config, .. } = self.model;
        let settings = rough_settings(config.sampler.seed, seconds);
        let watch = |_| self.control.report(Phase::Check, self.deadline, None);
        let checker = Checker::new(target, queries, &settings, self.control.cancel)?;
        let mut checker = checker.with_watch(&watch).with_posterior(posterior);
        let check = match checker.check() {
            Err(Stopped) => None,
            check => Some(check?),
        };
        let swept = if with_sweeps { config.beliefs.len() } else { 0 };
        let sweeps = (0..swept).map(|belief| checker.sweep(belief)).collect::<Result<_, _>>()?;
        Ok(Checked { check, sweeps, is_settled: checker.is_settled(), ..Default::default() })
    }

    /// The posterior of `table`, in its share of the time that is left for `runs` runs.
    fn analyse(&self, table: Table, runs: usize) -> Result<Option<Posterior>, Error> {
        let (model, control) = (self.model.with_table(table)?, self.control);
        let seconds = (self.deadline - control.elapsed()) / runs as f64;
        let settings = rough_settings(model.config.sampler.seed, seconds);
        let mut inference = Inference::new(&model.target, &[], &settings)?.without_census();
        let end = control.elapsed() + seconds;
        inference.run(&|| control.is_past(end), |_, _| {
            control.report(Phase::Check, self.deadline, None);
        });
        Ok(inference.posterior())
    }
}

const STAYS_VALID: &str = "a table stays valid in any order, and in part";

/// The table with each column's values in an order of their own.
fn shuffled(table: &Table, rng: &mut Generator) -> Table {
    let mut rows = Vec::from_iter(0..table.rows());
    let shuffle = |column: &Column| {
        rows.shuffle(rng);
        Column { values: column.values.select(rows.iter().copied()), ..column.clone() }
    };
    let noise = Table::new(table.columns().iter().map(shuffle).collect()).expect(STAYS_VALID);
    match table.transitions() {
        Some(steps) => noise.with_transitions(steps.to_vec()).expect(STAYS_VALID),
        None => noise,
    }
}

/// A random part of the rows or, of a time course, of the transitions.
fn resampled(table: &Table, rng: &mut Generator) -> Table {
    let mut part = |count: usize| {
        index::sample(rng, count, (RESAMPLED_SHARE * count as f64).ceil() as usize).into_vec()
    };
    if let Some(steps) = table.transitions() {
        let steps = part(steps.len()).into_iter().map(|step| steps[step]).collect();
        return table.clone().with_transitions(steps).expect(STAYS_VALID);
    }
    let rows = part(table.rows());
    Table::new(table.columns().iter().map(|c| c.select(&rows)).collect()).expect(STAYS_VALID)
}

/// Each edge's mean probability, with the standard error of that mean.
fn mean(parts: &[EdgeProbabilities]) -> Option<EdgeProbabilities> {
    let count = parts.len() as f64;
    let mut moments = BTreeMap::<Edge, [f64; 2]>::new();
    for (edge, Estimate { probability, .. }) in parts.iter().flat_map(EdgeProbabilities::iter) {
        let [mean, square] = moments.entry(edge).or_default();
        *mean += probability / count;
        *square += probability * probability / count;
    }
    let estimate = |(edge, [mean, square]): (Edge, [f64; 2])| {
        let mcse = ((square - mean * mean).max(0.0) / (count - 1.0).max(1.0)).sqrt();
        (edge, Estimate { probability: mean.min(1.0), mcse })
    };
    Some(EdgeProbabilities::new(
        parts.first()?.nodes(),
        moments.into_iter().map(estimate).collect(),
    ))
}
