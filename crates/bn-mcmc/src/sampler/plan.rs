//! Everything that is fixed for one round.

use bn_graph::Dag;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::filling;
use super::rung::{Kernels, Rung};
use crate::Heat;
use crate::problem::Problem;
use crate::tempering::Swaps;

/// The batches of each chain in a full round.
const BATCHES: u64 = 8;
/// The two rounds before amount to this many of the current round's batches.
pub(super) const KEPT_BATCHES: usize = 6;
/// The fewest draws that a batch keeps, if it is long enough.
const LEAST_DRAWS: usize = 20;
/// The graphs that each chain keeps from a round, on each rung, for tuning.
const SURVEYED: u64 = 16;
/// The least work for each node in a batch: so many estimated nanoseconds, and this share of the
/// cost of extending a set.
const FIRST_WORK: f64 = 800.0;
const FIRST_EXTENSIONS: f64 = 0.05;
/// The turns of alternating swaps in a sweep.
const SWAPS_PER_SWEEP: u64 = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub round: Round,
    /// Coldest first.
    pub rungs: Vec<Rung>,
    pub swaps: Swaps,
    /// The first round before which the search for what all chains may have missed was made.
    pub audited: Option<u32>,
    /// Iterations in a batch, and between two events of each kind.
    pub batch_length: u64,
    pub swap_interval: u64,
    pub sweep: u64,
    pub draw_interval: u64,
    pub survey_interval: u64,
    /// `None` if no cell is missing.
    pub fill_interval: Option<u64>,
}

/// The size of a round. Each is twice the last: first in batches, and then in their length.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Round {
    pub number: u32,
    pub batches: u64,
    /// Estimated nanoseconds of one chain.
    batch_work: f64,
}

impl Round {
    pub fn first(problem: &Problem) -> Self {
        let each_node = FIRST_WORK + FIRST_EXTENSIONS * problem.target.score().cost().extensions;
        Self { number: 0, batches: 1, batch_work: problem.target.nodes().max(1) as f64 * each_node }
    }

    pub fn next(self, problem: &Problem) -> Self {
        let number = self.number + 1;
        if self.is_full() {
            Self { number, batch_work: 2.0 * self.batch_work, ..self }
        } else {
            Self { number, batches: 2 * self.batches, ..Self::first(problem) }
        }
    }

    pub fn is_full(self) -> bool {
        self.batches == BATCHES
    }

    /// Estimated nanoseconds of all chains.
    pub fn work(self, problem: &Problem) -> f64 {
        self.batch_work * self.batches as f64 * problem.settings.chains as f64
    }
}

pub(super) fn draws_per_batch(problem: &Problem) -> usize {
    problem.draws_wanted().div_ceil(problem.settings.chains * BATCHES as usize).max(LEAST_DRAWS)
}

impl Plan {
    /// Fits a whole number of sweeps into each batch of `round`.
    pub fn new(
        problem: &Problem,
        mut round: Round,
        mut rungs: Vec<Rung>,
        swaps: Swaps,
        audited: Option<u32>,
        typical: &Dag,
    ) -> Self {
        let per_filling = filling::pace(&problem.target, &mut rungs[0], typical);
        let sweep = rungs.iter().map(|rung| rung.sweep).min().unwrap_or(1).max(1);
        let sweep_work = sweep as f64 * rungs.iter().map(|rung| rung.work).sum::<f64>();
        let unit = per_filling.unwrap_or(1);
        let sweeps = ((round.batch_work / sweep_work) as u64 / unit).max(1) * unit;
        round.batch_work = round.batch_work.max(unit as f64 * sweep_work);
        Self {
            fill_interval: per_filling.map(|sweeps| sweep * sweeps),
            round,
            rungs,
            swaps,
            audited,
            batch_length: sweeps * sweep,
            swap_interval: match swaps {
                Swaps::Alternating => sweep.div_ceil(SWAPS_PER_SWEEP),
                Swaps::Random(_) => 1,
            },
            sweep,
            draw_interval: sweep * sweeps.div_ceil(draws_per_batch(problem) as u64),
            survey_interval: sweep * (sweeps * round.batches).div_ceil(SURVEYED),
        }
    }

    pub fn round_length(&self) -> u64 {
        self.round.batches * self.batch_length
    }

    /// Estimated nanoseconds for one iteration of one chain.
    pub fn iteration_work(&self) -> f64 {
        self.rungs.iter().map(|rung| rung.work).sum()
    }

    pub fn heats(&self) -> Vec<Heat> {
        self.rungs.iter().map(|rung| rung.heat).collect()
    }

    /// By chain and then by rung.
    pub fn kernels(&self, problem: &Problem, chains: usize) -> Vec<Vec<Kernels>> {
        let by_rung: Vec<_> =
            self.rungs.par_iter().map(|rung| rung.kernels(problem, chains)).collect();
        let mut by_rung = Vec::from_iter(by_rung.into_iter().map(Vec::into_iter));
        (0..chains).map(|_| by_rung.iter_mut().flat_map(Iterator::next).collect()).collect()
    }
}
