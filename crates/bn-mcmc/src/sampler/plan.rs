//! Everything that is fixed for one round, and how it follows from the round before.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::estimates::Estimates;
use super::focus;
use super::tuner::{Blocks, RungTuner};
use super::worker::Worker;
use super::{Problem, ladder};

use crate::tempering::Swaps;
use crate::{BlockGibbs, Generator, Heat, Method, Stop};

/// The batches of each chain in a full round.
pub(super) const BATCHES: u64 = 8;
/// The two rounds before amount to this many of the current round's batches.
pub(super) const KEPT_BATCHES: usize = 6;
/// The graphs that each chain keeps from a round, on each rung, for tuning.
const SURVEYED: u64 = 16;
/// The least work for each node in a batch, in estimated nanoseconds.
const FIRST_WORK: f64 = 800.0;
/// The turns of swapping in the iterations that it takes to visit every node.
const SWAPS_PER_SWEEP: u64 = 8;
/// Tempering waits for rounds of this much work, and for chains that differ by this much.
const PATIENCE: f64 = 1e9;
const FAR_APART: f64 = 0.5;

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    round: u32,
    pub rungs: Vec<Rung>,
    pub swaps: Swaps,
    pub batches: u64,
    /// Iterations in a batch, and between two events of each kind.
    pub batch_length: u64,
    pub swap_interval: u64,
    pub observation_interval: u64,
    pub draw_interval: u64,
    pub survey_interval: u64,
    /// Estimated nanoseconds for one iteration of one chain.
    pub iteration_work: f64,
    batch_work: f64,
    pub search: Search,
    /// The largest difference between chains before this round.
    disagreement: f64,
}

/// Where the search for missed modes and parent sets stands. A run may not stop before it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Search {
    Owed,
    /// The scouts are back, and the next growth includes a wide beam search.
    Due,
    BeforeThisRound,
    Done,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rung {
    pub heat: Heat,
    /// Single-edge moves of each kind for each block move.
    pub edge_moves: f64,
    pub toggles: f64,
    pub covered_edges: f64,
    /// `None` under MC3.
    pub blocks: Option<Blocks>,
}

pub(super) fn draws_per_batch(problem: &Problem) -> usize {
    problem.draws_wanted().div_ceil(problem.settings.chains * BATCHES as usize).max(20)
}

impl Plan {
    pub fn round_length(&self) -> u64 {
        self.batches * self.batch_length
    }

    pub fn heats(&self) -> Vec<Heat> {
        self.rungs.iter().map(|rung| rung.heat).collect()
    }

    pub fn kernels(&self, problem: &Problem) -> Vec<BlockGibbs> {
        let kernel = |rung: &Rung| Some(rung.blocks.as_ref()?.kernel(&problem.target, rung.heat));
        self.rungs.par_iter().filter_map(kernel).collect()
    }

    /// The plan after `last`, and for each of its rungs the old rung that it takes over from.
    /// `None` if it was stopped.
    pub fn next(
        problem: &Problem,
        last: Option<(&Self, &Estimates)>,
        workers: &[Worker],
        rng: &mut Generator,
        stop: Stop<'_>,
    ) -> Option<(Self, Vec<usize>)> {
        let (target, settings) = (&problem.target, &problem.settings);
        let nodes = target.nodes().max(1) as f64;
        let round = last.map_or(0, |(plan, _)| plan.round + 1);
        let batches = BATCHES.min(1 << round.min(8));
        let batch_work = match last {
            Some((plan, _)) if plan.batches == BATCHES => 2.0 * plan.batch_work,
            _ => nodes * (FIRST_WORK + target.score().cost().extensions / 20.0),
        };
        let round_work = batch_work * (batches * settings.chains as u64) as f64;

        let search = match last.map_or(Search::Owed, |(plan, _)| plan.search) {
            _ if settings.method == Method::Mc3 => Search::Done,
            Search::Owed => Search::Owed,
            Search::Due => Search::BeforeThisRound,
            Search::BeforeThisRound | Search::Done => Search::Done,
        };
        let (heats, swaps) = temperatures(problem, last, workers, round_work);
        let old_heats = last.map_or(vec![Heat::COLD], |(plan, _)| plan.heats());
        let sources = Vec::from_iter(heats.iter().map(|&heat| nearest(&old_heats, heat)));
        let needs = focus::needs(target.nodes(), last.map(|(_, estimates)| estimates));
        let (mut rungs, mut iteration_work, mut sweep) = (Vec::new(), 0.0, nodes);
        for (&heat, &source) in heats.iter().zip(&sources) {
            if settings.method == Method::Mc3 {
                rungs.push(Rung {
                    heat,
                    edge_moves: 0.0,
                    toggles: 0.0,
                    covered_edges: 0.0,
                    blocks: None,
                });
                iteration_work += mc3_work(problem);
                continue;
            }
            let old = last.and_then(|(plan, _)| plan.rungs[source].blocks.as_ref());
            let tuner = RungTuner {
                target,
                workers,
                source,
                heat,
                round,
                search_widely: search == Search::BeforeThisRound && heat == Heat::COLD,
                work: round_work / heats.len() as f64,
            };
            let (rung, block_size, work) = tuner.tune(old, &needs, rng, stop)?;
            rungs.push(rung);
            iteration_work += work;
            sweep = sweep.min(nodes / block_size.max(1.0));
        }

        let sweep = sweep.round().max(1.0) as u64;
        let sweeps = ((batch_work / iteration_work / sweep as f64) as u64).max(1);
        let batch_length = sweeps * sweep;
        let plan = Self {
            round,
            swaps,
            batches,
            batch_length,
            swap_interval: if swaps == Swaps::Alternating {
                sweep.div_ceil(SWAPS_PER_SWEEP)
            } else {
                1
            },
            observation_interval: sweep,
            draw_interval: sweep * sweeps.div_ceil(draws_per_batch(problem) as u64),
            survey_interval: sweep * (sweeps * batches).div_ceil(SURVEYED),
            iteration_work,
            batch_work: batch_work.max(batch_length as f64 * iteration_work),
            search,
            disagreement: last.map_or(1.0, |(_, estimates)| estimates.disagreement()),
            rungs,
        };
        tracing::debug!(
            round,
            iterations = plan.round_length(),
            seconds = round_work * 1e-9,
            worst_mcse = last.map(|(_, estimates)| estimates.worst_mcse()),
            disagreement = plan.disagreement,
            temperatures = heats.len(),
            hottest = heats[heats.len() - 1].likelihood.recip(),
            round_trips = workers.iter().map(|worker| worker.replicas.round_trips).sum::<u64>(),
            "round"
        );
        Some((plan, sources))
    }
}

/// Tempering comes in once chains have stayed far apart for two long rounds.
fn temperatures(
    problem: &Problem,
    last: Option<(&Plan, &Estimates)>,
    workers: &[Worker],
    round_work: f64,
) -> (Vec<Heat>, Swaps) {
    let settings = &problem.settings;
    if let Some(fixed) = &settings.temperatures {
        return (
            fixed.iter().copied().map(Heat::at).collect(),
            Swaps::Random(settings.swap_probability),
        );
    }
    let powers = match last {
        Some((plan, estimates)) if plan.rungs.len() > 1 => ladder::retune(
            &Vec::from_iter(plan.rungs.iter().map(|rung| rung.heat.likelihood)),
            workers,
            estimates.disagreement(),
        ),
        Some((plan, estimates))
            if settings.method != Method::Mc3
                && round_work > PATIENCE
                && plan.round > 8
                && plan.disagreement.min(estimates.disagreement()) > FAR_APART =>
        {
            ladder::FIRST.to_vec()
        }
        _ if settings.always_temper && settings.method != Method::Mc3 => ladder::FIRST.to_vec(),
        _ => vec![1.0],
    };
    (
        powers.into_iter().map(|likelihood| Heat { likelihood, prior: 1.0 }).collect(),
        Swaps::Alternating,
    )
}

fn nearest(heats: &[Heat], heat: Heat) -> usize {
    let distance = |rung: &usize| (heats[*rung].likelihood / heat.likelihood).ln().abs();
    (0..heats.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

fn mc3_work(problem: &Problem) -> f64 {
    let nodes = problem.target.nodes() as f64;
    100.0 + 2.0 * nodes + problem.settings.proposal_strength.map_or(0.0, |_| 5.0 * nodes * nodes)
}
