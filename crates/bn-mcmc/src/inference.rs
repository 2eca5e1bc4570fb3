//! One inference from start to finish, in steps between which it can be watched, saved or stopped.

use std::sync::Arc;
use std::time::Instant;

use bn_graph::{Dag, Feature};
use serde::{Deserialize, Serialize};

use crate::exact::ExactRun;
use crate::sampler::{Problem, Sampler, SamplerState};
use crate::{Error, Exact, Generator, Kernel, Method, Posterior, SamplerSettings, Stop, Target};

/// `auto` takes the exact method at once up to this estimate in seconds.
const CHEAP: f64 = 6.0;
/// Above that, it first gives the sampler this share of the estimate.
const TRIAL: f64 = 0.2;
/// Unlike a sampler, a sum that is cut short has nothing to show, so it must fit in this share of
/// the time limit.
const AFFORDABLE: f64 = 0.7;

/// The posterior of `target` and the probability of each query. It runs until it has converged or
/// has met a limit in `settings`, on the current rayon thread pool.
pub fn infer(
    target: &Target,
    queries: &[Feature],
    settings: &SamplerSettings,
) -> Result<Posterior, Error> {
    Inference::new(target, queries, settings)?.finish()
}

/// An inference under way. The same settings give the same result on any number of threads, and
/// wherever it is saved and resumed.
pub struct Inference {
    problem: Problem,
    stage: Stage,
    /// The estimated seconds of sampling after which the exact method takes over.
    patience: f64,
}

enum Stage {
    /// Holds nothing until the sum is done.
    Exact(Option<Box<ExactRun>>),
    Sampling(Box<Sampler>),
}

/// Everything needed to continue an [`Inference`] as if it had never stopped. Serialise
/// [`Inference::checkpoint`] to get one. It holds the sampler's tuning, so only the same
/// [`Self::VERSION`] reads it; any version can go on from [`Inference::positions`].
#[derive(Deserialize)]
pub struct Checkpoint(Option<SamplerState>);

impl Checkpoint {
    /// Changes whenever the content of a checkpoint does.
    pub const VERSION: u32 = 1;
}

/// Where one chain stands: the part of a sampler that means the same to every version.
#[derive(Clone, Debug)]
pub struct Position {
    /// Its graph at temperature 1.
    pub graph: Dag,
    /// Its random number generator.
    pub generator: Generator,
}

/// Where an inference stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Iterations of each chain so far.
    pub iterations: u64,
    /// The largest standard error at the last look, once there has been one.
    pub worst_mcse: Option<f64>,
    /// The number of temperatures in use.
    pub temperatures: usize,
    /// Whether it has converged or run out of iterations.
    pub finished: bool,
}

impl Inference {
    /// Chooses the method. No real work is done until [`Self::step`].
    pub fn new(
        target: &Target,
        queries: &[Feature],
        settings: &SamplerSettings,
    ) -> Result<Self, Error> {
        Self::resume(target, queries, settings, Checkpoint(None))
    }

    /// Continues from a checkpoint of the same target and queries. Of the settings, the precision
    /// and the limits may differ. An exact sum starts again.
    pub fn resume(
        target: &Target,
        queries: &[Feature],
        settings: &SamplerSettings,
        checkpoint: Checkpoint,
    ) -> Result<Self, Error> {
        settings.check()?;
        let problem = Problem {
            target: target.clone(),
            queries: queries.to_vec(),
            settings: settings.clone(),
            extras: Vec::new(),
        };
        let patience = patience(target, settings)?;
        let stage = match checkpoint.0 {
            Some(state) if settings.method != Method::Exact => {
                Stage::Sampling(Box::new(Sampler::resume(&problem, state)?))
            }
            _ if patience == 0.0 => Stage::Exact(None),
            _ => Stage::Sampling(Box::new(Sampler::new(&problem))),
        };
        Ok(Self { problem, stage, patience })
    }

    /// Starts the chains from `positions`, and tunes and estimates afresh.
    pub fn starting_from(mut self, positions: Vec<Position>) -> Result<Self, Error> {
        if let Stage::Sampling(sampler) = &mut self.stage {
            sampler.start_from(&self.problem, positions)?;
        }
        Ok(self)
    }

    /// Adds a kernel of your own, which every chain then steps once an iteration at every
    /// temperature. The exact method has no use for it.
    pub fn with_kernel<K: Kernel + 'static>(
        mut self,
        kernel: impl Fn() -> K + Send + Sync + 'static,
    ) -> Self {
        self.problem.extras.push(Arc::new(move || Box::new(kernel())));
        self
    }

    /// Does a little more work, usually well under a second's. Longer steps watch `stop`, and
    /// leave everything as it was if they heed it.
    pub fn step(&mut self, stop: Stop<'_>) -> Progress {
        match &mut self.stage {
            Stage::Sampling(sampler) if sampler.is_overdue(&self.problem, self.patience) => {
                // The sampler's estimates stand until the sum is done.
                if let Ok(run) = ExactRun::new(&self.problem, stop) {
                    self.stage = Stage::Exact(Some(Box::new(run)));
                }
                Progress::default()
            }
            Stage::Sampling(sampler) => sampler.step(&self.problem, stop),
            Stage::Exact(Some(run)) => run.draw_more(&self.problem),
            Stage::Exact(run @ None) => {
                *run = ExactRun::new(&self.problem, stop).ok().map(Box::new);
                Progress::default()
            }
        }
    }

    /// Steps until it has finished or `stop` says so, and shows `watch` each step. Every run, search
    /// and check goes through this loop.
    pub fn run(&mut self, stop: Stop<'_>, mut watch: impl FnMut(&Self, Progress)) {
        while !stop() {
            let progress = self.step(stop);
            watch(self, progress);
            if progress.finished {
                break;
            }
        }
    }

    /// Runs until it has finished or `max_time` has passed. Fails with [`Error::Stopped`] if there
    /// is no result by then.
    pub fn finish(mut self) -> Result<Posterior, Error> {
        let (start, limit) = (Instant::now(), self.problem.settings.max_time);
        self.run(&|| start.elapsed().as_secs_f64() >= limit, |_, _| {});
        self.posterior().ok_or(Error::Stopped)
    }

    /// The result so far, once any graph has been summed or sampled.
    pub fn posterior(&self) -> Option<Posterior> {
        match &self.stage {
            Stage::Sampling(sampler) => sampler.posterior(&self.problem),
            Stage::Exact(run) => run.as_ref().map(|run| run.posterior(&self.problem)),
        }
    }

    /// Where each chain stands. The exact method has no chains.
    pub fn positions(&self) -> Vec<Position> {
        match &self.stage {
            Stage::Sampling(sampler) => sampler.positions(),
            Stage::Exact(_) => Vec::new(),
        }
    }

    /// The state to save, which deserialises as a [`Checkpoint`].
    pub fn checkpoint(&self) -> impl Serialize + '_ {
        #[derive(Serialize)]
        struct Checkpoint<'a>(Option<&'a SamplerState>);
        Checkpoint(match &self.stage {
            Stage::Sampling(sampler) => Some(sampler.state()),
            Stage::Exact(_) => None,
        })
    }
}

fn patience(target: &Target, settings: &SamplerSettings) -> Result<f64, Error> {
    let affordable = |seconds: &f64| *seconds <= AFFORDABLE * settings.max_time;
    Ok(match settings.method {
        Method::Exact => Exact::estimated_seconds(target).map(|_| 0.0)?,
        Method::Auto if settings.temperatures.is_none() => {
            match Exact::estimated_seconds(target).ok().filter(affordable) {
                Some(..=CHEAP) => 0.0,
                Some(seconds) => TRIAL * seconds,
                None => f64::INFINITY,
            }
        }
        _ => f64::INFINITY,
    })
}
