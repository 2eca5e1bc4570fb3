//! How the check of beliefs fits into a run: its share of the time, and what is kept of it.

use bn_graph::{Edge, Feature, Timing};
use bn_mcmc::check::{Check, Checker, SweepPoint};
use bn_mcmc::{EdgeProbabilities, Generator, Inference, Method, Posterior, SamplerSettings, Stop};
use bn_score::{Column, ScoreKind, Table};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::input::Dataset;
use crate::run::{Clock, has_result};
use crate::{Error, Model};

/// The precision of the run at each strength. It gives log Bayes factors to about 0.1.
const PRECISION: f64 = 0.05;
/// In passing, the check may take this many seconds, or half the run's time if that is more.
const LEAST_SECONDS: f64 = 5.0;

/// What is known of a run's beliefs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checked {
    /// `None` if time ran out first, or there was nothing to check.
    pub check: Option<Check>,
    /// One for each belief, after a full check.
    pub sweeps: Vec<Vec<SweepPoint>>,
    /// One for each shuffle of the table, after a full check.
    pub shuffled: Vec<EdgeCount>,
    /// Whether there was time for everything to converge.
    pub is_settled: bool,
}

/// How much a posterior finds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EdgeCount {
    /// The expected number of edges.
    pub expected: f64,
    /// The size of the consensus network.
    pub links: usize,
}

impl EdgeCount {
    /// The counts for these edge probabilities.
    pub fn of(edges: &EdgeProbabilities, timing: Timing) -> Self {
        let expected = edges.iter().fold(0.0, |sum, (_, estimate)| sum + estimate.probability);
        Self { expected, links: consensus(edges, timing).count() }
    }
}

/// The links with a probability of one half or more, each in its more probable direction.
pub fn consensus(edges: &EdgeProbabilities, timing: Timing) -> impl Iterator<Item = Edge> {
    edges.iter().filter_map(move |(edge, estimate)| {
        let backward = (timing == Timing::Static).then(|| edges.get(edge.reversed()).probability);
        let (forward, backward) = (estimate.probability, backward.unwrap_or(0.0));
        (forward + backward >= 0.5 && (forward, edge.to) > (backward, edge.from)).then_some(edge)
    })
}

/// The check that follows a finished run with beliefs, in what is left of its time.
pub fn in_passing(
    model: &Model,
    posterior: &Posterior,
    clock: &Clock,
) -> Result<Option<Checked>, Error> {
    if model.config.beliefs.is_empty() || !posterior.converged || !has_data(model) {
        return Ok(None);
    }
    let left = 0.8 * (Clock::deadline(model) - clock.elapsed());
    let seconds = left.min(LEAST_SECONDS.max(clock.elapsed() / 2.0));
    let stop = &|| clock.interrupted();
    Ok(Some(beliefs(model, posterior, &[], seconds, stop)?.0))
}

/// The check, a sweep of each belief and `shuffles` shuffled tables, within `seconds` of the start.
pub fn in_full(
    model: &Model,
    posterior: &Posterior,
    shuffles: usize,
    clock: &Clock,
    seconds: f64,
) -> Result<Checked, Error> {
    let shuffles = if model.dataset.scores.is_none() { shuffles } else { 0 };
    let share = if shuffles == 0 { 0.9 } else { 0.7 };
    let (stop, for_beliefs) = (&|| clock.interrupted(), share * (seconds - clock.elapsed()));
    let (mut checked, mut checker) = beliefs(model, posterior, &model.queries, for_beliefs, stop)?;
    let sweeps = (0..model.config.beliefs.len()).map(|belief| checker.sweep(belief));
    checked.sweeps = sweeps.collect::<Result<_, _>>()?;
    checked.is_settled = checker.is_settled();

    let mut rng = Generator::seed_from_u64(model.config.sampler.seed);
    for left in (1..=shuffles).rev() {
        let deadline = clock.elapsed() + (0.9 * seconds - clock.elapsed()) / left as f64;
        let stop = || clock.is_past(deadline);
        if stop() {
            break;
        }
        let noise = shuffled(model, &mut rng)?;
        let settings = settings(model, deadline - clock.elapsed());
        let mut run = Inference::new(&noise.target, &[], &settings)?;
        while !run.step(&stop).finished && !stop() {}
        if let Some(found) = Some(run.posterior()).filter(has_result) {
            checked.is_settled &= found.converged;
            checked.shuffled.push(EdgeCount::of(&found.edges, model.target.timing()));
        }
    }
    checked.is_settled &= checked.shuffled.len() == shuffles;
    Ok(checked)
}

/// Whether the score looks at the data.
pub fn has_data(model: &Model) -> bool {
    model.config.score.kind != Some(ScoreKind::NoData)
}

fn beliefs<'a>(
    model: &Model,
    posterior: &Posterior,
    queries: &'a [Feature],
    seconds: f64,
    stop: Stop<'a>,
) -> Result<(Checked, Checker<'a>), Error> {
    let checker = Checker::new(&model.target, queries, &settings(model, seconds), stop)?;
    let mut checker = checker.with_posterior(posterior);
    let check = match checker.check() {
        Err(bn_mcmc::Error::Stopped) => None,
        check => Some(check?),
    };
    Ok((Checked { check, is_settled: checker.is_settled(), ..Default::default() }, checker))
}

/// Whatever sampler the run used, the check takes the quickest route.
pub(crate) fn settings(model: &Model, seconds: f64) -> SamplerSettings {
    SamplerSettings {
        method: Method::Auto,
        precision: PRECISION,
        max_time: seconds.max(f64::MIN_POSITIVE),
        seed: model.config.sampler.seed,
        ..Default::default()
    }
}

/// The model with each column's values in an order of their own.
fn shuffled(model: &Model, rng: &mut Generator) -> Result<Model, Error> {
    let table = &model.dataset.table;
    let mut rows = Vec::from_iter(0..table.rows());
    let shuffle = |column: &Column| {
        rows.shuffle(rng);
        Column { values: column.values.select(rows.iter().copied()), ..column.clone() }
    };
    let mut noise = Table::new(table.columns().iter().map(shuffle).collect());
    if let Some(transitions) = table.transitions() {
        noise = noise.and_then(|noise| noise.with_transitions(transitions.to_vec()));
    }
    let table = noise.expect("a table stays valid in any order");
    let dataset = Dataset { table, description: model.dataset.description.clone(), scores: None };
    Model::new(model.config.clone(), dataset, model.networks.clone())
}
