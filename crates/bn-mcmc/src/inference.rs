//! One inference from start to finish, in steps between which it can be watched, saved or stopped.

use std::sync::Arc;
use std::time::Instant;

use bn_graph::Feature;
use serde::{Deserialize, Serialize};

use crate::exact::ExactRun;
use crate::problem::Problem;
use crate::sampler::{Sampler, SamplerState};
use crate::{
    Error, Exact, Kernel, Method, Position, Posterior, Progress, SamplerSettings, Stop, Target,
};

/// `auto` takes the exact method at once up to this estimate in seconds.
const CHEAP: f64 = 6.0;
/// Above that, it first gives the sampler this share of the estimate.
const TRIAL: f64 = 0.2;
/// Unlike a sampler, a sum that is cut short has nothing to show, so it must fit in this share of
/// the time limit.
const AFFORDABLE: f64 = 0.7;
/// Before a cheap sum estimated at over this many seconds, the sampler gets this share of the
/// estimate, so that there is a result to show if the sum is cut short.
const INSTANT: f64 = 0.05;
const PRELUDE: f64 = 0.01;
/// Some scores cost far more on large sets than they say. `auto` gives a sum up, and samples, once
/// it has outlasted both its estimate by this factor and this share of the time limit.
const OVERRUN: f64 = 1.25;
const LONGEST_SUM: f64 = 0.4;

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
    /// `None` if it is only to sample.
    sum: Option<Sum>,
}

/// When the exact method takes over, and for how long.
#[derive(Clone, Copy)]
struct Sum {
    /// The estimated seconds of sampling that come first.
    patience: f64,
    /// Whether it takes over even from a sampler that has finished.
    is_preferred: bool,
    /// The seconds on the clock after which it is given up.
    allowance: f64,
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
    pub const VERSION: u32 = 5;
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
        if target.gaps().is_some() && (settings.always_temper || settings.temperatures.is_some()) {
            return Err(Error::TemperedGaps);
        }
        let problem = Problem {
            target: target.clone(),
            queries: queries.to_vec(),
            settings: settings.clone(),
            takes_census: true,
            extras: Vec::new(),
        };
        let sum = Sum::plan(target, settings)?;
        let stage = match checkpoint.0 {
            Some(state) if settings.method != Method::Exact => {
                Stage::Sampling(Box::new(Sampler::resume(&problem, state)?))
            }
            _ if sum.is_some_and(|sum| sum.patience == 0.0) => Stage::Exact(None),
            _ => Stage::Sampling(Box::new(Sampler::new(&problem))),
        };
        Ok(Self { problem, stage, sum })
    }

    /// Starts the chains from `positions`, and tunes and estimates afresh.
    pub fn starting_from(mut self, positions: Vec<Position>) -> Result<Self, Error> {
        if let Stage::Sampling(sampler) = &mut self.stage {
            sampler.start_from(&self.problem, positions)?;
        }
        Ok(self)
    }

    /// Lets the sampler stop without scoring every small parent set, which can take seconds. This
    /// suits many short runs on one table.
    pub fn without_census(mut self) -> Self {
        self.problem.takes_census = false;
        self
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
        match (&mut self.stage, self.sum) {
            (Stage::Exact(Some(run)), _) => return run.draw_more(&self.problem),
            (Stage::Sampling(sampler), None) => return sampler.step(&self.problem, stop),
            (Stage::Sampling(sampler), Some(sum)) if !sum.is_due(sampler, &self.problem) => {
                let progress = sampler.step(&self.problem, stop);
                return Progress { finished: progress.finished && !sum.is_preferred, ..progress };
            }
            _ => self.try_sum(stop),
        }
        Progress::default()
    }

    /// The sampler's estimates, if there are any, stand until the sum is done.
    fn try_sum(&mut self, stop: Stop<'_>) {
        let (start, allowance) = (Instant::now(), self.sum.map_or(0.0, |sum| sum.allowance));
        let has_overrun = || start.elapsed().as_secs_f64() > allowance;
        match ExactRun::new(&self.problem, &|| stop() || has_overrun()) {
            Ok(run) => self.stage = Stage::Exact(Some(Box::new(run))),
            Err(_) if has_overrun() => {
                self.sum = None;
                if let Stage::Exact(_) = self.stage {
                    self.stage = Stage::Sampling(Box::new(Sampler::new(&self.problem)));
                }
            }
            Err(_) => {}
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

impl Sum {
    fn plan(target: &Target, settings: &SamplerSettings) -> Result<Option<Self>, Error> {
        if settings.method == Method::Exact {
            Exact::estimated_seconds(target)?;
            return Ok(Some(Self { patience: 0.0, is_preferred: true, allowance: f64::INFINITY }));
        }
        if settings.method != Method::Auto || settings.temperatures.is_some() {
            return Ok(None);
        }
        let affordable = |seconds: &f64| *seconds <= AFFORDABLE * settings.max_time;
        Ok(Exact::estimated_seconds(target).ok().filter(affordable).map(|seconds| Self {
            patience: match seconds {
                ..=INSTANT => 0.0,
                ..=CHEAP => PRELUDE * seconds,
                _ => TRIAL * seconds,
            },
            is_preferred: seconds <= CHEAP,
            allowance: (OVERRUN * seconds).max(LONGEST_SUM * settings.max_time),
        }))
    }

    fn is_due(self, sampler: &Sampler, problem: &Problem) -> bool {
        if sampler.is_finished(problem) {
            self.is_preferred
        } else {
            sampler.seconds() >= self.patience
        }
    }
}
