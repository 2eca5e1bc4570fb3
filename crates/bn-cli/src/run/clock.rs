//! When to stop: the time limit, less the time to write the results, or a signal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Model;

/// A run of more seconds than this waits for the disk, and sets aside this long for that.
pub(super) const WORTH_SYNCING: f64 = 1.0;
const SYNCING: f64 = 0.05;

/// The time since the process started, and whether the user has asked it to stop.
pub struct Clock {
    start: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Clock {
    /// Starts now.
    pub fn start() -> Self {
        Self { start: Instant::now(), interrupted: Arc::default() }
    }

    /// From now on Ctrl-C and SIGTERM only set [`Self::interrupted`]. A second Ctrl-C ends the process.
    pub fn catch_signals(&self) {
        let interrupted = || Arc::clone(&self.interrupted);
        let caught = flag::register_conditional_default(SIGINT, interrupted())
            .and_then(|_| flag::register(SIGINT, interrupted()))
            .and_then(|_| flag::register(SIGTERM, interrupted()));
        if let Err(error) = caught {
            tracing::warn!("an interrupt will lose the work since the last checkpoint: {error}");
        }
    }

    /// Seconds since the start.
    pub fn elapsed(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Whether a signal has come.
    pub fn interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Whether a signal has come, or `deadline` seconds have passed.
    pub fn is_past(&self, deadline: f64) -> bool {
        self.interrupted() || self.elapsed() >= deadline
    }

    /// The seconds after which computing must stop for the results to be written within `max_time`.
    pub fn deadline(model: &Model) -> f64 {
        let (nodes, limit) = (model.target.nodes() as f64, model.config.sampler.max_time);
        // Seconds: fixed, for each pair, and for each variable once the store of draws is full.
        // Until it is full, the draws and parent sets cost at most a share of the time they took.
        let (fixed, per_pair, per_node, share) = if model.config.report.skip {
            (4e-4, 4e-8, 1e-3, 0.08)
        } else {
            (5e-3, 5e-7, 4e-3, 0.25)
        };
        let writing = fixed + per_pair * nodes * nodes + (per_node * nodes).min(share * limit);
        let syncing = if limit > WORTH_SYNCING { SYNCING } else { 0.0 };
        (limit - writing - syncing).max(limit / 2.0)
    }
}
