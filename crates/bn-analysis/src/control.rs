//! Watching and stopping long work.

use std::time::Instant;

use bn_mcmc::Stop;

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Choosing the strengths that are `auto`.
    Strengths,
    /// Computing the posterior.
    Posterior,
    /// Checking the beliefs or the model.
    Check,
}

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is busy with.
    pub phase: Phase,
    /// The share of the time that is used or of the precision that is met, whichever is greater.
    pub done: f64,
    /// The largest standard error of the posterior so far, and its target.
    pub error: Option<(f64, f64)>,
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.phase, self.error) {
            (Phase::Strengths, _) => f.write_str("choosing strengths"),
            (Phase::Check, _) => f.write_str("checking"),
            (_, Some((worst, target))) => write!(f, "largest error {worst:.4}, target {target}"),
            (_, None) => f.write_str("warming up"),
        }
    }
}

/// The caller's hold on a run. Time limits count from when this was made.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    start: Instant,
    pub(crate) cancel: Stop<'a>,
    watch: &'a (dyn Fn(Progress) + Sync),
    pub(crate) checkpoint_interval: Option<f64>,
    pub(crate) checks_beliefs: bool,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Control<'a> {
    /// Starts the clock.
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            cancel: &|| false,
            watch: &|_| {},
            checkpoint_interval: None,
            checks_beliefs: true,
        }
    }

    /// `cancel` is asked often, from any thread. Once it is true the run keeps what it has, and
    /// returns.
    pub fn with_cancel(self, cancel: Stop<'a>) -> Self {
        Self { cancel, ..self }
    }

    /// `watch` is called after each step, usually many times a second.
    pub fn with_watch(self, watch: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { watch, ..self }
    }

    /// The seconds between checkpoints of a run in a folder. By default 5, or more if they are slow.
    pub fn with_checkpoint_interval(self, seconds: Option<f64>) -> Self {
        Self { checkpoint_interval: seconds, ..self }
    }

    /// Whether a finished run goes on to check its beliefs, as it does by default.
    pub fn with_check(self, checks_beliefs: bool) -> Self {
        Self { checks_beliefs, ..self }
    }

    /// Seconds since the start.
    pub fn elapsed(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Whether the caller has cancelled, or `deadline` seconds have passed.
    pub(crate) fn is_past(&self, deadline: f64) -> bool {
        (self.cancel)() || self.elapsed() >= deadline
    }

    pub(crate) fn report(&self, phase: Phase, deadline: f64, error: Option<(f64, f64)>) {
        let precision_met = error.map_or(0.0, |(worst, target)| (target / worst).powi(2));
        let done = precision_met.max(self.elapsed() / deadline).min(1.0);
        (self.watch)(Progress { phase, done, error });
    }
}
