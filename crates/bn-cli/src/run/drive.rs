//! The main loop: step, show progress, save.

use std::io::{self, IsTerminal};
use std::time::Duration;

use bn_mcmc::{Inference, Method, Posterior, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use super::clock::WORTH_SYNCING;
use super::{Clock, Run, has_result};
use crate::Error;

/// By default checkpoints are at least this many seconds apart, and this many times their cost.
const LEAST_INTERVAL: f64 = 5.0;
const INTERVAL_PER_COST: f64 = 40.0;
/// A run shorter than this many seconds shows no progress bar.
const QUIET: f64 = 0.2;
const BAR_LENGTH: f64 = 1000.0;

impl Run {
    /// Steps `inference` until it finishes, the time is up or a signal comes, with a checkpoint
    /// every `interval` seconds and at the end.
    pub(crate) fn drive(
        &self,
        mut inference: Inference,
        clock: &Clock,
        interval: Option<f64>,
    ) -> Result<Posterior, Error> {
        clock.catch_signals();
        let deadline = Clock::deadline(&self.model);
        let mut next_save = clock.elapsed() + interval.unwrap_or(LEAST_INTERVAL);
        let (mut last, mut bar) = (Progress::default(), None);
        // A slice of sampling cannot be cut short, so none starts unless one like the last would fit.
        let mut slice = 0.0;
        while !last.finished && !clock.is_past(deadline - slice) {
            let started = clock.elapsed();
            let progress = inference.step(&|| clock.is_past(deadline));
            let now = clock.elapsed();
            if progress.iterations > last.iterations && last.iterations > 0 {
                slice = now - started;
            }
            tracing::debug!(seconds = now, ?progress);
            if progress.worst_mcse != last.worst_mcse {
                tracing::info!(seconds = now, progress.iterations, progress.worst_mcse);
            }
            last = progress;
            if now > QUIET {
                self.show(bar.get_or_insert_with(progress_bar), progress, now / deadline);
            }
            if now >= next_save && !progress.finished {
                let durable = self.folder.make_durable();
                if let Err(error) = durable.and_then(|()| self.save_checkpoint(&inference)) {
                    tracing::warn!("{error}; the run goes on, and will try again");
                }
                let cost = clock.elapsed() - now;
                tracing::info!(seconds = cost, "checkpoint");
                next_save =
                    now + cost + interval.unwrap_or(LEAST_INTERVAL.max(INTERVAL_PER_COST * cost));
            }
        }
        bar.inspect(ProgressBar::finish_and_clear);
        tracing::info!(seconds = clock.elapsed(), "stopped computing");

        if clock.elapsed() > WORTH_SYNCING {
            self.folder.make_durable()?;
        }
        let mut posterior = inference.posterior();
        posterior.converged &= !self.model.fit.is_cut_short;
        if posterior.method != Method::Exact && has_result(&posterior) {
            self.save_checkpoint(&inference)?;
        } else if self.model.config.sampler.method == Method::Exact {
            posterior.method = Method::Exact;
        }
        // Freeing the caches piece by piece takes longer than the process has left to live.
        std::mem::forget(inference);
        Ok(posterior)
    }

    /// The bar is full when the precision is met or the time is up, whichever is nearer.
    fn show(&self, bar: &ProgressBar, progress: Progress, time_used: f64) {
        let precision = self.model.config.sampler.precision;
        let precision_met = progress.worst_mcse.map_or(0.0, |worst| (precision / worst).powi(2));
        bar.set_position((BAR_LENGTH * precision_met.max(time_used).min(0.99)) as u64);
        bar.set_message(match progress.worst_mcse {
            Some(worst) => format!("largest error {worst:.4}, target {precision}"),
            None => "warming up".into(),
        });
    }
}

fn progress_bar() -> ProgressBar {
    if !io::stderr().is_terminal() || tracing::enabled!(tracing::Level::INFO) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:30} {msg}");
    let bar = ProgressBar::new(BAR_LENGTH as u64).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}
