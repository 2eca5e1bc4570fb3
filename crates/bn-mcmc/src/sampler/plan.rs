//! Everything that is fixed for one round, and how it follows from the round before.

use bn_graph::{Dag, Node};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::estimates::Estimates;
use super::focus::{self, SizeMix};
use super::worker::Worker;
use super::{Problem, ladder};
use crate::kernel::BlockChoice;
use crate::tables::{Candidates, Growth, Limits, SetWeights};
use crate::tempering::Swaps;
use crate::{BlockGibbs, Generator, Heat, Method, Stop, Target, knob};

/// The batches of each chain in a full round.
pub(super) const BATCHES: u64 = 8;
/// The two rounds before amount to this many of the current round's batches.
pub(super) const KEPT_BATCHES: usize = 6;
/// The graphs that each chain keeps from a round, on each rung, for tuning.
const SURVEYED: u64 = 16;
/// The most work, in estimated nanoseconds, for growing tables before one round.
const MOST_GROWTH: f64 = 60e9;
/// The work of the beam search that is done before a run may stop.
const OWED_SEARCH: f64 = 0.4e9;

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

/// Where the wide search for missed parent sets stands. A run may not stop before it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Search {
    Owed,
    BeforeThisRound,
    Done,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rung {
    pub heat: Heat,
    /// Single-edge moves of each kind for each block move.
    pub edge_moves: f64,
    pub toggles: f64,
    /// `None` under MC3.
    blocks: Option<Blocks>,
}

#[derive(Serialize, Deserialize)]
struct Blocks {
    tables: Vec<Candidates>,
    choice: BlockChoice,
    /// The graphs to which stand-ins are fitted.
    typical: Vec<Dag>,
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
        let kernel = |rung: &Rung| {
            let Blocks { tables, choice, typical } = rung.blocks.as_ref()?;
            let weights = SetWeights::new(&problem.target, rung.heat, typical);
            Some(BlockGibbs::from_scored(
                weights,
                tables.iter().map(Candidates::scored),
                choice.clone(),
            ))
        };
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
            _ => nodes * (knob("FIRST", 800.0) + target.score().cost().extensions / 20.0),
        };
        let round_work = batch_work * (batches * settings.chains as u64) as f64;

        // The search waits until the answer is nearly there, so that a short run gets that first.
        let search = match last {
            _ if settings.method == Method::Mc3 => Search::Done,
            Some((plan, _)) if plan.search != Search::Owed => Search::Done,
            Some((_, estimates))
                if batches == BATCHES && estimates.worst_mcse() < 1.5 * settings.precision =>
            {
                Search::BeforeThisRound
            }
            _ => Search::Owed,
        };
        let (heats, swaps) = temperatures(problem, last, workers, round_work);
        let old_heats = last.map_or(vec![Heat::COLD], |(plan, _)| plan.heats());
        let sources = Vec::from_iter(heats.iter().map(|&heat| nearest(&old_heats, heat)));
        let needs = focus::needs(target.nodes(), last.map(|(_, estimates)| estimates));
        let (mut rungs, mut iteration_work, mut sweep) = (Vec::new(), 0.0, nodes);
        for (&heat, &source) in heats.iter().zip(&sources) {
            if settings.method == Method::Mc3 {
                rungs.push(Rung { heat, edge_moves: 0.0, toggles: 0.0, blocks: None });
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
                owed: if search == Search::BeforeThisRound && heat == Heat::COLD {
                    knob("OWED", OWED_SEARCH)
                } else {
                    0.0
                },
                work: round_work / heats.len() as f64,
            };
            let (rung, mix, work) = tuner.tune(old, &needs, rng, stop)?;
            rungs.push(rung);
            iteration_work += work;
            sweep = sweep.min(nodes / mix.mean_size.max(1.0));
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
                (sweep as f64 * knob("SWAPI", 0.5)).ceil() as u64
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
        Some((plan, _)) if plan.rungs.len() > 1 => ladder::retune(
            &Vec::from_iter(plan.rungs.iter().map(|rung| rung.heat.likelihood)),
            workers,
        ),
        Some((plan, estimates))
            if settings.method != Method::Mc3
                && round_work > knob("TWORK", 1e9)
                && plan.round > 8
                && plan.disagreement.min(estimates.disagreement()) > knob("TDIS", 0.6) =>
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

fn extension_work(target: &Target) -> f64 {
    target.score().cost().extensions + 1000.0 + 8.0 * target.nodes() as f64
}

/// Tunes one rung from what the chains saw on the old rung `source`.
struct RungTuner<'a> {
    target: &'a Target,
    workers: &'a [Worker],
    source: usize,
    heat: Heat,
    round: u32,
    /// Extra work for a beam search.
    owed: f64,
    /// What all chains together are to spend on this rung in the round.
    work: f64,
}

impl RungTuner<'_> {
    /// The rung, its mix of block sizes, and the work of an iteration on it.
    fn tune(
        &self,
        old: Option<&Blocks>,
        needs: &[f64],
        rng: &mut Generator,
        stop: Stop<'_>,
    ) -> Option<(Rung, SizeMix, f64)> {
        let (target, nodes) = (self.target, self.target.nodes());
        let surveys =
            Vec::from_iter(self.workers.iter().map(|worker| &worker.surveys[self.source]));
        let recent =
            Vec::from_iter(surveys.iter().flat_map(|survey| survey.graphs.iter().cloned()));
        let current =
            Vec::from_iter(self.workers.iter().map(|w| &w.replicas.state(self.source).graph));
        let typical = if target.prior().is_modular() { Vec::new() } else { recent.clone() };

        let weights = SetWeights::new(target, self.heat, &typical);
        let growth_work = (knob("GROW", 0.3) * self.work).min(MOST_GROWTH);
        let least = if old.is_none() { knob("SEED", 10.0) } else { knob("LEAST", 4.0) };
        let extensions = |work: f64| work / nodes as f64 / extension_work(target);
        let limits = Limits {
            budget: extensions(growth_work).max(least) as usize,
            beam_budget: extensions((growth_work * knob("BEAM", 0.5)).max(self.owed)) as usize,
            capacity: (knob("CAP", 100.0) * 1.3_f64.powi(self.round as i32))
                .min(knob("MAXCAP", 3000.0)) as usize,
            slack: (knob("SR", 5.5) + 0.4 * f64::from(self.round)).min(10.0),
        };
        let growth = Growth::new(&weights, &current, &recent, limits, rng);
        let blank = Candidates::default();
        let grow =
            |node: Node| growth.grow(node, old.map_or(&blank, |old| &old.tables[node]), stop);
        let tables: Vec<_> = (0..nodes).into_par_iter().map(grow).collect::<Option<_>>()?;

        let mean = |value: fn(&Candidates) -> f64| {
            tables.iter().map(value).sum::<f64>() / nodes.max(1) as f64
        };
        let mean_sets = mean(|table| table.scored().count() as f64);
        let affordable = self.work
            / self.workers.len() as f64
            / knob("AFF", 120.0)
            / (nodes as f64 / 30.0).max(1.0);
        let mix = SizeMix::new(nodes, &surveys, mean_sets, affordable);

        // The more often nodes are outside their tables, the more single-edge moves matter.
        let chosen: f64 = surveys
            .iter()
            .flat_map(|s| s.blocks.iter().enumerate())
            .map(|(size, b)| size as f64 * b.0)
            .sum();
        let outside = surveys.iter().map(|survey| survey.left_out).sum::<f64>() / chosen.max(1.0);
        let share = (knob("ESHARE", 0.2) + knob("EOUT", 2.0) * outside).min(0.8);
        let cost = target.score().cost();
        let edge_work = 300.0
            + 8.0 * nodes as f64
            + mean(|table| table.novelty) * (cost.extensions + 2.0 * cost.single);
        let edge_moves = share / (1.0 - share) * mix.mean_work / edge_work;
        let miss = if target.extends_in_one_pass { cost.extensions } else { 4.0 * cost.single };
        let toggle_work = 60.0 + mean(|table| table.novelty) * miss / 2.0;
        let toggles =
            (knob("TOG", 0.3) * mix.mean_work / toggle_work).min(knob("TOGN", 4.0) * mix.mean_size);
        tracing::trace!(
            toggles,
            power = self.heat.likelihood,
            limits.budget,
            mean_sets,
            outside,
            edge_moves,
            mix.mean_size,
            mix.mean_work,
            "rung"
        );

        let choice =
            BlockChoice::new(mix.weights.clone(), needs.to_vec(), focus::links(&recent, needs));
        let work = mix.mean_work / (1.0 - share) + toggles * toggle_work;
        Some((
            Rung {
                heat: self.heat,
                edge_moves,
                toggles,
                blocks: Some(Blocks { tables, choice, typical }),
            },
            mix,
            work,
        ))
    }
}
