//! The self-tuning sampler.
//!
//! It runs in rounds that double in length. Tuning changes only between rounds, so each round is
//! an ordinary Markov chain for the posterior. Estimates come from the current round and the two
//! before it; all earlier ones are warm-up. Work is counted by estimate and never by the clock, so
//! the seed fixes every step.

mod batch;
mod estimates;
mod filling;
mod focus;
mod growing;
mod ladder;
mod lattices;
mod moves;
mod plan;
mod planner;
mod rung;
mod state;
mod survey;
mod teams;
mod tuning;
mod verdict;
mod worker;

use estimates::Estimates;
use planner::{Next, Planner};
use rayon::prelude::*;
pub(crate) use state::SamplerState;
use worker::{Tools, Worker};

use crate::posterior::STUCK;
use crate::problem::Problem;
use crate::tempering::Replicas;
use crate::{Error, Position, Posterior, Progress, Stop};

/// The estimated nanoseconds that each chain runs before control returns to the caller.
const SLICE: f64 = 25e6;
/// Within a round the error falls by a third at most, unless a chain comes unstuck. So it is looked
/// at before the round's end only if it is within this factor of the precision.
const WORTH_A_LOOK: f64 = 2.0;

pub(crate) struct Sampler {
    state: SamplerState,
    /// By chain.
    tools: Vec<Tools>,
    /// From the last look, if no batch has closed since.
    estimates: Option<Estimates>,
    converged: bool,
}

impl Sampler {
    pub fn new(problem: &Problem) -> Self {
        Self::from_state(problem, SamplerState::new(problem))
    }

    pub fn resume(problem: &Problem, state: SamplerState) -> Result<Self, Error> {
        if !state.workers.first().is_some_and(|worker| worker.belongs_to(problem)) {
            return Err(Error::OtherModel);
        }
        let mut sampler = Self::from_state(problem, state);
        if sampler.state.has_just_looked {
            sampler.look(problem);
        }
        Ok(sampler)
    }

    fn from_state(problem: &Problem, state: SamplerState) -> Self {
        let tools = state.workers.iter().map(|_| Tools::new(&problem.target)).collect();
        Self { state, tools, estimates: None, converged: false }
    }

    /// Tunes for the next round, or runs a slice of this one.
    pub fn step(&mut self, problem: &Problem, stop: Stop<'_>) -> Progress {
        if !self.is_finished(problem) {
            match &self.state.plan {
                Some(plan) if self.state.position < plan.round_length() => self.run_slice(problem),
                // If it is stopped, nothing has changed.
                _ => _ = self.start_round(problem, stop),
            }
        }
        Progress {
            iterations: self.state.iterations,
            worst_mcse: self.state.worst_mcse,
            temperatures: self.state.plan.as_ref().map_or(1, |plan| plan.rungs.len()),
            finished: self.is_finished(problem),
        }
    }

    fn start_round(&mut self, problem: &Problem, stop: Stop<'_>) -> Result<(), Error> {
        let problem = &self.state.problem_for_tuning(problem);
        let (mut rng, state) = (self.state.rng.clone(), &mut self.state);
        let last = state.plan.as_ref().zip(self.estimates.as_ref());
        if let Some((plan, estimates)) = last
            && estimates.disagreement() >= STUCK
        {
            state.parted = plan.round.work(problem);
        }
        let SamplerState { workers, modes, parted, .. } = &*state;
        let planner = Planner { problem, workers, modes, last, parted: *parted, stop };
        let Next { plan, sources, findings } = planner.next(&mut rng)?;
        tracing::debug!(
            round = plan.round.number,
            seconds = plan.round.work(problem) * 1e-9,
            worst_mcse = state.worst_mcse,
            disagreement = self.estimates.as_ref().map(Estimates::disagreement),
            temperatures = plan.rungs.len(),
            "round"
        );
        state.workers.par_iter_mut().for_each(|worker| worker.start_round(problem, &sources));
        Tools::equip(&mut self.tools, &state.workers, problem, &plan);
        state.has_new_mass = findings.iter().any(|found| found.sightings.has_new_mass);
        state.modes.clear();
        for found in findings {
            if let Some((chain, graph)) = found.rescue {
                state.workers[chain].move_to(graph, &mut self.tools[chain], problem, &plan);
            }
            state.modes.push(found.modes);
        }
        (state.rng, state.plan, state.position) = (rng, Some(plan), 0);
        (state.has_just_looked, self.estimates) = (false, None);
        Ok(())
    }

    fn run_slice(&mut self, problem: &Problem) {
        let left = self.iterations_left(problem);
        let state = &mut self.state;
        let Some(plan) = &state.plan else { return };
        if self.tools[0].kernels.is_empty() {
            Tools::equip(&mut self.tools, &state.workers, problem, plan);
        }
        let to_batch_end = plan.batch_length - state.position % plan.batch_length;
        let count = ((SLICE / plan.iteration_work()) as u64).max(1).min(to_batch_end).min(left);
        let (slice, closes) = (state.position..state.position + count, count == to_batch_end);
        let chains = state.workers.par_iter_mut().zip(&mut self.tools).with_max_len(1);
        chains.for_each(|(worker, tools)| {
            worker.run(tools, problem, plan, slice.clone());
            if closes {
                worker.close_batch(tools);
            }
        });
        state.position += count;
        state.iterations += count;
        state.work += (count * state.workers.len() as u64) as f64 * plan.iteration_work();
        (state.has_just_looked, self.estimates) = (false, None);
        let is_near =
            state.worst_mcse.is_some_and(|worst| worst < WORTH_A_LOOK * problem.settings.precision);
        if state.position == plan.round_length() {
            self.end_round(problem);
        } else if closes && is_near && plan.audited.is_some() {
            self.look(problem);
        }
    }

    fn end_round(&mut self, problem: &Problem) {
        self.look(problem);
        if self.state.has_outgrown_earlier_rounds(problem.settings.precision) {
            self.state.forget_earlier_rounds();
            self.look(problem);
        }
    }

    fn look(&mut self, problem: &Problem) {
        let Some(batches) = self.state.batches() else { return };
        let estimates = Estimates::of(&batches);
        self.converged = verdict::has_converged(problem, &self.state, &estimates);
        (self.state.worst_mcse, self.state.has_just_looked) = (Some(estimates.worst_mcse()), true);
        self.estimates = Some(estimates);
    }

    pub fn is_finished(&self, problem: &Problem) -> bool {
        self.converged || self.iterations_left(problem) == 0
    }

    fn iterations_left(&self, problem: &Problem) -> u64 {
        problem.settings.iterations.unwrap_or(u64::MAX).saturating_sub(self.state.iterations)
    }

    /// The estimated seconds that all chains have run.
    pub fn seconds(&self) -> f64 {
        self.state.work * 1e-9
    }

    /// The result so far, once the chains have moved.
    pub fn posterior(&self, problem: &Problem) -> Option<Posterior> {
        let settled = self.estimates.as_ref().filter(|_| self.converged);
        (self.state.iterations > 0).then(|| verdict::posterior(problem, &self.state, settled))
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
}

#[cfg(test)]
mod tests;
