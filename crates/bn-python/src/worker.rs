//! Work on other threads, while the caller's gives up the interpreter's lock and watches for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bn_analysis::{Control, Progress};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

use crate::error::Failure;

const POLL: Duration = Duration::from_millis(50);
/// As much as a main thread has, on which `bn` does this work.
const STACK_BYTES: usize = 8 << 20;

/// How a call does its work.
#[derive(Clone, Copy)]
pub struct Worker {
    /// 0 is one for each core.
    pub threads: usize,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Worker {
    /// Work that has nothing to keep. Ctrl-C raises at once, and leaves it to end by itself.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(Control<'_>) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        self.start(py, work, |_| py.check_signals())
    }

    /// Work that Ctrl-C cancels, and which then returns what it has. A second Ctrl-C raises.
    /// `show` is called with the share that is done, and words for it.
    pub fn watch<T: Send + 'static>(
        self,
        show: &Bound<'_, PyAny>,
        work: impl FnOnce(Control<'_>) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let py = show.py();
        self.start(py, work, |shared| {
            let progress = *shared.progress.lock().expect("no holder panics");
            let shown = py.check_signals().and_then(|()| match progress {
                Some(progress) => show.call1((progress.done, progress.to_string())).map(drop),
                None => Ok(()),
            });
            match shown {
                Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => {
                    if shared.is_cancelled.swap(true, Relaxed) { Err(error) } else { Ok(()) }
                }
                shown => shown,
            }
        })
    }

    fn start<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(Control<'_>) -> Result<T, Failure> + Send + 'static,
        poll: impl Fn(&Shared) -> PyResult<()>,
    ) -> PyResult<T> {
        // A pool that outlived the call would have no threads in a forked process, and hang it.
        // Without a handler a panic would abort the interpreter.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
        let pool = pool.stack_size(STACK_BYTES).panic_handler(drop).build().map_err(|error| {
            PyRuntimeError::new_err(format!("cannot start the threads: {error}"))
        })?;
        let (shared, (sender, mut receiver)) = (Arc::new(Shared::default()), mpsc::channel());
        let theirs = Arc::clone(&shared);
        pool.spawn(move || {
            let cancel = || theirs.is_cancelled.load(Relaxed);
            let note = |now| *theirs.progress.lock().expect("no holder panics") = Some(now);
            _ = sender.send(work(Control::new().with_cancel(&cancel).with_watch(&note)));
        });

        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(POLL)) {
                Ok(outcome) => return Ok(outcome?),
                Err(RecvTimeoutError::Timeout) => {
                    poll(&shared).inspect_err(|_| shared.is_cancelled.store(true, Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("bninfer has a bug: see standard error"));
                }
            }
        }
    }
}
