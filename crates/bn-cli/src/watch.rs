//! Long work, with a progress bar and the signals that stop it.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bn_analysis::{Control, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A run shorter than this many seconds shows no progress bar.
const QUIET: f64 = 0.2;
const BAR_LENGTH: f64 = 1000.0;

/// Ctrl-C and SIGTERM cancel `work`, which then keeps what it has. A second Ctrl-C ends the process.
pub fn watched<T>(control: Control<'_>, work: impl FnOnce(&Control<'_>) -> T) -> T {
    let interrupted = Arc::new(AtomicBool::new(false));
    let caught = flag::register_conditional_default(SIGINT, Arc::clone(&interrupted))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&interrupted)))
        .and_then(|_| flag::register(SIGTERM, Arc::clone(&interrupted)));
    if let Err(error) = caught {
        tracing::warn!("an interrupt will lose the work since the last checkpoint: {error}");
    }
    let cancel = || interrupted.load(Ordering::Relaxed);
    let bar = OnceLock::new();
    let show = |progress: Progress| {
        if control.elapsed() > QUIET {
            let bar: &ProgressBar = bar.get_or_init(progress_bar);
            bar.set_position((BAR_LENGTH * progress.done.min(0.99)) as u64);
            bar.set_message(progress.to_string());
        }
    };
    let outcome = work(&control.with_cancel(&cancel).with_watch(&show));
    bar.get().inspect(|bar| bar.finish_and_clear());
    outcome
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
