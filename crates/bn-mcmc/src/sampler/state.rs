//! The part of a sampler that a checkpoint holds.

use rand::SeedableRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::plan::Plan;
use super::survey::Effort;
use super::worker::Worker;
use crate::modes::Modes;
use crate::problem::Problem;
use crate::{Generator, streams};

/// Chains jump freely if they are off their lattices for less than this share of the time.
const MOST_ASTRAY: f64 = 0.1;
/// An error this many times the precision needs more rounds than the estimates keep.
const FAR: f64 = 2.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct SamplerState {
    /// For tuning; each chain has its own.
    pub(super) rng: Generator,
    pub(super) workers: Vec<Worker>,
    /// By team; empty before the first search.
    pub(super) modes: Vec<Modes>,
    /// `None` before the first round.
    pub(super) plan: Option<Plan>,
    /// Iterations of each chain in this round, and in all.
    pub(super) position: u64,
    pub(super) iterations: u64,
    /// The estimated nanoseconds that all chains have run.
    pub(super) work: f64,
    /// The same for the last round that left them in different modes.
    pub(super) parted: f64,
    /// Whether a search found new mass just before this round.
    pub(super) has_new_mass: bool,
    /// The largest standard error at the last look.
    pub(super) worst_mcse: Option<f64>,
    /// Whether nothing has happened since that look.
    pub(super) has_just_looked: bool,
}

impl SamplerState {
    pub(super) fn new(problem: &Problem) -> Self {
        let mut rng = Generator::seed_from_u64(problem.settings.seed);
        let generators = streams(&mut rng, problem.settings.chains);
        Self {
            rng,
            workers: generators.into_iter().map(|rng| Worker::new(problem, rng)).collect(),
            modes: Vec::new(),
            plan: None,
            position: 0,
            iterations: 0,
            work: 0.0,
            parted: 0.0,
            has_new_mass: false,
            worst_mcse: None,
            has_just_looked: false,
        }
    }

    /// Tuning needs one score. If cells are missing, the chains take turns to lend it their filling,
    /// and the tables and modes are brought up to date with that.
    pub(super) fn problem_for_tuning(&mut self, problem: &Problem) -> Problem {
        let (Some(_), Some(plan)) = (problem.target.gaps(), &mut self.plan) else {
            return problem.clone();
        };
        let lender = &self.workers[plan.round.number as usize % self.workers.len()];
        let target = problem.target.filled(&lender.cells);
        let tables = plan.rungs[0].tables.par_iter_mut().enumerate();
        tables.for_each(|(node, table)| table.rescore(node, target.score()));
        self.modes.iter_mut().for_each(|modes| modes.reweigh(&target));
        Problem { target, ..problem.clone() }
    }

    /// Whether the chains of the earlier rounds lacked a mode that they now jump to freely, and
    /// leave the error far above the `precision`. Those rounds were then still warm-up.
    pub(super) fn has_outgrown_earlier_rounds(&self, precision: f64) -> bool {
        let jumps: Effort = self.workers.iter().map(|worker| worker.surveys[0].jumps).sum();
        self.has_new_mass
            && jumps.left_out < MOST_ASTRAY * jumps.chosen
            && self.worst_mcse.is_some_and(|worst| worst > FAR * precision)
    }

    /// Keeps only the batches of this round. An audit that found one mode may have missed another,
    /// so there must be a new one.
    pub(super) fn forget_earlier_rounds(&mut self) {
        let Some(plan) = &mut self.plan else { return };
        plan.audited = None;
        for worker in &mut self.workers {
            worker.batches.drain(..worker.batches.len() - plan.round.batches as usize);
        }
    }

    /// Each chain's closed batches, once there are any.
    pub(super) fn batches(&self) -> Option<Vec<&[Batch]>> {
        let chains = Vec::from_iter(self.workers.iter().map(|worker| &worker.batches[..]));
        (!chains[0].is_empty()).then_some(chains)
    }
}
