//! The self-tuning sampler.
//!
//! It runs in rounds that double in length. Tuning changes only between rounds, so each round is
//! an ordinary Markov chain for the posterior. Estimates come from the current round and the two
//! before it; all earlier ones are warm-up. Work is counted by estimate and never by the clock, so
//! the seed fixes every step.

mod batch;
mod estimates;
mod focus;
mod ladder;
mod plan;
mod scouts;
mod tuner;
mod verdict;
mod worker;

use std::sync::Arc;

pub(crate) use batch::EdgeSums;
use bn_graph::Feature;
use estimates::Estimates;
use plan::{BATCHES, Plan, Search};
use rand::SeedableRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use worker::{Survey, Tools, Worker};

use crate::tempering::Replicas;
use crate::{
    BlockGibbs, Error, Generator, Kernel, Position, Progress, SamplerSettings, Stop, Target,
};

/// The estimated nanoseconds that each chain runs before control returns to the caller.
const SLICE: f64 = 25e6;
/// A run is nearly there when its error is within this factor of the precision.
const NEARLY_THERE: f64 = 1.5;

/// What is asked of an inference.
pub(crate) struct Problem {
    pub target: Target,
    pub queries: Vec<Feature>,
    pub settings: SamplerSettings,
    pub extras: Vec<KernelMaker>,
}

type KernelMaker = Arc<dyn Fn() -> Box<dyn Kernel> + Send + Sync>;

impl Problem {
    /// How many graphs to keep, so that later questions get about the same precision as far as
    /// a fixed amount of memory allows.
    pub fn draws_wanted(&self) -> usize {
        let affordable = 4_000_000 / (self.target.nodes() + 20);
        ((0.4 / self.settings.precision.powi(2)) as usize).clamp(4000, 64_000).min(affordable)
    }
}

/// The part of a sampler that a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct SamplerState {
    /// For tuning; each chain has its own.
    rng: Generator,
    workers: Vec<Worker>,
    /// `None` before the first round.
    plan: Option<Plan>,
    /// Iterations of each chain in this round, and in all.
    position: u64,
    iterations: u64,
    /// The estimated nanoseconds that all chains have run.
    work: f64,
    /// The largest standard error at the last look, and the iteration of that look.
    last_look: Option<(f64, u64)>,
}

pub(crate) struct Sampler {
    state: SamplerState,
    /// Each rung's block kernel, as the plan describes it.
    blocks: Vec<BlockGibbs>,
    tools: Vec<Tools>,
    /// The estimates from the batches as they stand, once computed.
    estimates: Option<Estimates>,
    converged: bool,
}

/// Generators whose sequences overlap neither one another nor what is left of `rng`.
fn streams(rng: &mut Generator, count: usize) -> Vec<Generator> {
    let split = |_| {
        let stream = rng.clone();
        rng.jump();
        stream
    };
    (0..count).map(split).collect()
}

impl Sampler {
    pub fn new(problem: &Problem) -> Self {
        let mut rng = Generator::seed_from_u64(problem.settings.seed);
        let workers = streams(&mut rng, problem.settings.chains)
            .into_iter()
            .map(|rng| Worker::new(problem, rng))
            .collect();
        Self::from_state(
            problem,
            SamplerState {
                rng,
                workers,
                plan: None,
                position: 0,
                iterations: 0,
                work: 0.0,
                last_look: None,
            },
        )
    }

    pub fn resume(problem: &Problem, state: SamplerState) -> Result<Self, Error> {
        if !state.workers.first().is_some_and(|worker| worker.belongs_to(problem)) {
            return Err(Error::OtherModel);
        }
        let mut sampler = Self::from_state(problem, state);
        if sampler
            .state
            .last_look
            .is_some_and(|(_, iteration)| iteration == sampler.state.iterations)
        {
            sampler.look(problem);
        }
        Ok(sampler)
    }

    fn from_state(problem: &Problem, state: SamplerState) -> Self {
        let blocks = state.plan.as_ref().map(|plan| plan.kernels(problem)).unwrap_or_default();
        let tools = state.workers.iter().map(|_| Tools::new(&problem.target)).collect();
        Self { state, blocks, tools, estimates: None, converged: false }
    }

    pub fn state(&self) -> &SamplerState {
        &self.state
    }

    pub fn positions(&self) -> Vec<Position> {
        let position = |Worker { replicas, .. }: &Worker| Position {
            graph: replicas.state(0).graph.clone(),
            generator: replicas.rng.clone(),
        };
        self.state.workers.iter().map(position).collect()
    }

    /// Moves chains that have not yet run.
    pub fn start_from(&mut self, problem: &Problem, positions: Vec<Position>) -> Result<(), Error> {
        let target = &problem.target;
        for (worker, Position { graph, generator }) in self.state.workers.iter_mut().zip(positions)
        {
            let fits = (graph.nodes(), graph.timing()) == (target.nodes(), target.timing());
            if !fits || !target.log_weight(&graph).is_finite() {
                return Err(Error::OtherModel);
            }
            worker.replicas = Replicas::new(target, graph, 1, generator);
        }
        Ok(())
    }

    /// Tunes for the next round, or runs a slice of this one.
    pub fn step(&mut self, problem: &Problem, stop: Stop<'_>) -> Progress {
        if !self.is_finished(problem) {
            match &self.state.plan {
                Some(plan) if self.state.position < plan.round_length() => {
                    self.run_slice(problem, self.iterations_left(problem))
                }
                _ => self.start_round(problem, stop),
            }
        }
        Progress {
            iterations: self.state.iterations,
            worst_mcse: self.state.last_look.map(|(worst, _)| worst),
            temperatures: self.state.plan.as_ref().map_or(1, |plan| plan.rungs.len()),
            finished: self.is_finished(problem),
        }
    }

    /// Whether it has run for this many estimated seconds without finishing.
    pub fn is_overdue(&self, problem: &Problem, seconds: f64) -> bool {
        self.state.work * 1e-9 >= seconds && !self.is_finished(problem)
    }

    fn is_finished(&self, problem: &Problem) -> bool {
        self.converged || self.iterations_left(problem) == 0
    }

    fn iterations_left(&self, problem: &Problem) -> u64 {
        problem.settings.iterations.unwrap_or(u64::MAX).saturating_sub(self.state.iterations)
    }

    fn start_round(&mut self, problem: &Problem, stop: Stop<'_>) {
        if self.estimates.is_none() {
            self.estimates = self.estimate();
        }
        if self.is_time_to_scout(problem) {
            return self.scout(problem, stop);
        }
        let state = &mut self.state;
        let mut rng = state.rng.clone();
        let last = state.plan.as_ref().zip(self.estimates.as_ref());
        let Some((plan, sources)) = Plan::next(problem, last, &state.workers, &mut rng, stop)
        else {
            return;
        };
        let most_draws = plan::draws_per_batch(problem);
        state.workers.par_iter_mut().for_each(|worker| {
            worker.replicas.rearrange(&problem.target, &sources);
            worker.surveys = vec![Survey::default(); sources.len()];
            worker.earlier_round_trips = worker.replicas.round_trips;
            worker.age_batches(most_draws);
        });
        self.blocks = plan.kernels(problem);
        (state.rng, state.plan, state.position, self.estimates) = (rng, Some(plan), 0, None);
        state.last_look = state.last_look.map(|(worst, _)| (worst, 0));
    }

    /// The searches wait until the answer is nearly there, so that a short run gets that first.
    fn is_time_to_scout(&self, problem: &Problem) -> bool {
        self.state
            .plan
            .as_ref()
            .is_some_and(|plan| plan.search == Search::Owed && plan.batches == BATCHES)
            && self
                .estimates
                .as_ref()
                .is_some_and(|e| e.worst_mcse() < NEARLY_THERE * problem.settings.precision)
    }

    fn scout(&mut self, problem: &Problem, stop: Stop<'_>) {
        let SamplerState { rng, workers, plan: Some(plan), .. } = &mut self.state else { return };
        // Tempered chains are their own scouts.
        if let (Some(estimates), 1) = (&self.estimates, plan.rungs.len()) {
            let mut advanced = rng.clone();
            let Some(ends) = scouts::scout(
                problem,
                (plan, &self.blocks),
                workers,
                estimates,
                &mut advanced,
                stop,
            ) else {
                return;
            };
            for (worker, end) in workers.iter_mut().step_by(2).zip(&ends) {
                worker.replicas.restart(&problem.target, end.clone());
            }
            workers[0].surveys[0].graphs.extend(ends);
            *rng = advanced;
        }
        plan.search = Search::Due;
    }

    fn run_slice(&mut self, problem: &Problem, left: u64) {
        let SamplerState {
            workers, plan: Some(plan), position, iterations, work, last_look, ..
        } = &mut self.state
        else {
            return;
        };
        let to_batch_end = plan.batch_length - *position % plan.batch_length;
        let count = ((SLICE / plan.iteration_work) as u64).max(1).min(to_batch_end).min(left);
        let closes = count == to_batch_end;
        workers.par_iter_mut().zip(&mut self.tools).with_max_len(1).for_each(|(worker, tools)| {
            worker.run(tools, problem, (plan, &self.blocks), *position..*position + count);
            if closes {
                worker.close_batch(self.blocks.first());
            }
        });
        *position += count;
        *iterations += count;
        *work += (count * workers.len() as u64) as f64 * plan.iteration_work;
        if closes {
            self.estimates = None;
            // Within a round the error falls by a third at most, unless a chain comes unstuck.
            let near = last_look.is_some_and(|(worst, _)| worst < 2.0 * problem.settings.precision);
            if *position == plan.round_length() || (near && plan.batches == BATCHES) {
                self.look(problem);
            }
        }
    }

    fn estimate(&self) -> Option<Estimates> {
        let chains = Vec::from_iter(self.state.workers.iter().map(|worker| &worker.batches[..]));
        (!chains[0].is_empty()).then(|| Estimates::best(&chains))
    }

    fn look(&mut self, problem: &Problem) {
        self.estimates = self.estimate();
        if let Some(estimates) = &self.estimates {
            self.state.last_look = Some((estimates.worst_mcse(), self.state.iterations));
            self.converged = self.has_converged(problem, estimates);
        }
    }
}
