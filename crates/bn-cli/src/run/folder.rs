//! The run folder: who may write to it, and writes that are whole or absent.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use bn_graph::matches_pattern;

use crate::Error;

pub(super) const MODEL: &str = "model.bin";
pub(super) const CONFIG: &str = "config.toml";
pub(super) const POSTERIOR: &str = "posterior.bin";
pub(super) const CHECK: &str = "check.bin";
pub(super) const CHECKPOINT: &str = "checkpoint.bin";
pub(super) const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";
const LOCK: &str = "bn.lock";
/// Every file is written under this name first.
const PARTIAL: &str = "bn.partial";

/// The files that make a run.
const STATE: [&str; 6] = [CHECK, POSTERIOR, CHECKPOINT, PREVIOUS_CHECKPOINT, CONFIG, MODEL];
/// The files that are derived from those.
const OUTPUTS: &[&str] = &[
    "summary.json",
    "edges.csv",
    "queries.csv",
    "report.html",
    "matrix.csv",
    "graphs.csv",
    "traces.csv",
    "draws.csv.gz",
    "consensus.dot",
    "consensus.graphml",
    "best-graph.dot",
    "best-graph.graphml",
    "best-graph.svg",
    "network.svg",
    "heat-map.svg",
    "traces.svg",
    "sweep-*.svg",
    "beliefs.csv",
    "belief-edges.csv",
    "sweep.csv",
    "shuffled.csv",
    "comparison.csv",
    "roc.csv",
    "roc.svg",
];

/// Why a run folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FolderError {
    #[error("{0} is not empty; choose another `--out`, or replace its run with `--force`")]
    NotEmpty(PathBuf),
    #[error("{0} is not part of a run, and this run would overwrite it; choose another `--out`")]
    Foreign(PathBuf),
    #[error("{0} is a file, and `--out` needs a folder")]
    NotAFolder(PathBuf),
    #[error("another bn process is writing to {0}; wait for it to end")]
    Locked(PathBuf),
    #[error("{0} is not a run folder: it has no {MODEL}")]
    NotARun(PathBuf),
    #[error("the run in {0} has no result yet; continue it with `bn resume`")]
    NoResult(PathBuf),
    #[error("{0} is damaged, or belongs to another run; {fix}", fix = repair(.0))]
    Damaged(PathBuf),
    #[error(
        "{0} has a format that this bn cannot read; use the version named in its first line, or a later one"
    )]
    OtherVersion(PathBuf),
}

fn repair(path: &Path) -> &'static str {
    if path.ends_with(MODEL) {
        "restore it, or start again with `bn infer`"
    } else if path.ends_with(CHECK) {
        "`bn check` computes it again"
    } else {
        "delete it, and `bn resume` computes it again"
    }
}

/// A run's folder. The lock on it, if any, lasts as long as this value.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    lock: Option<File>,
    /// Waiting for the disk takes longer than many whole runs, so a new folder does not at first.
    durable: Cell<bool>,
}

impl Folder {
    /// A locked folder for a new run: `path`, or else the first free one of `bn-run`, `bn-run-2`
    /// and so on. With `force`, the files of an earlier run there are deleted, and no others.
    pub fn create(path: Option<&Path>, force: bool) -> Result<Self, Error> {
        let path = &path.map_or_else(fresh, |path| Ok(path.to_owned()))?;
        if path.is_file() {
            return Err(FolderError::NotAFolder(path.clone()).into());
        }
        fs::create_dir_all(path).map_err(Error::writing(path))?;
        let mut folder = Self::unlocked(path);
        // Someone else's folder must not gain a lock file, and a run may end before the lock is won.
        if !path.join(LOCK).exists() {
            folder.check_vacant(force)?;
        }
        folder.lock()?;
        if folder.check_vacant(force)? {
            folder.remove_outputs()?;
            STATE.iter().try_for_each(|name| folder.remove(name))?;
        }
        Ok(folder)
    }

    /// The folder of an earlier run, locked.
    pub fn reopen(path: &Path) -> Result<Self, Error> {
        if !path.join(MODEL).exists() {
            return Err(FolderError::NotARun(path.into()).into());
        }
        let mut folder = Self::unlocked(path);
        folder.lock()?;
        folder.make_durable()?;
        Ok(folder)
    }

    /// From now on the stored model, and each state that is written, survive a power cut.
    pub(super) fn make_durable(&self) -> Result<(), Error> {
        if !self.durable.get() {
            let path = self.path.join(MODEL);
            let synced = File::options().append(true).open(&path).and_then(|file| file.sync_data());
            synced.map_err(Error::writing(&path))?;
            self.durable.set(true);
        }
        Ok(())
    }

    pub(super) fn unlocked(path: &Path) -> Self {
        Self { path: path.to_owned(), lock: None, durable: Cell::new(false) }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn lock(&mut self) -> Result<(), Error> {
        let path = self.path.join(LOCK);
        let file = File::create(&path).map_err(Error::writing(&path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FolderError::Locked(self.path.clone()).into(),
            TryLockError::Error(cause) => Error::Write { path, cause },
        })?;
        self.lock = Some(file);
        Ok(())
    }

    /// Fails unless a new run may go here. True if there is an earlier one to delete first.
    fn check_vacant(&self, force: bool) -> Result<bool, Error> {
        let mut names = self.names()?;
        names.retain(|name| name != LOCK && name != PARTIAL);
        if !force && !names.is_empty() {
            return Err(FolderError::NotEmpty(self.path.clone()).into());
        }
        let is_run = names.iter().any(|name| name == MODEL) && self.path.join(LOCK).exists();
        match names.iter().find(|name| is_output(name) || STATE.contains(&name.as_str())) {
            Some(name) if !is_run => Err(FolderError::Foreign(self.path.join(name)).into()),
            _ => Ok(is_run),
        }
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().display().to_string());
        let names = fs::read_dir(&self.path).and_then(|entries| entries.map(name).collect());
        names.map_err(Error::reading(&self.path))
    }

    /// Deletes the derived files, but for those named in `kept`.
    pub fn remove_outputs_except(&self, kept: &[&str]) -> Result<(), Error> {
        let stale = |name: &&String| is_output(name) && !kept.contains(&name.as_str());
        self.names()?.iter().filter(stale).try_for_each(|name| self.remove(name))
    }

    fn remove_outputs(&self) -> Result<(), Error> {
        self.remove_outputs_except(&[])
    }

    pub(super) fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        unless_absent(fs::remove_file(&path)).map_err(Error::writing(&path))
    }

    /// Writes a file that can be derived again. A failure leaves its earlier version in place.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), Error> {
        debug_assert!(self.lock.is_some(), "the folder is open for reading only");
        debug_assert!(is_output(name) || STATE.contains(&name), "list {name} in `OUTPUTS`");
        let (partial, path) = (self.path.join(PARTIAL), self.path.join(name));
        let filled = File::create(&partial).and_then(|mut file| fill(&mut file));
        filled.and_then(|()| fs::rename(&partial, &path)).map_err(|cause| {
            // This frees the space. If it fails too, the first failure says more.
            _ = fs::remove_file(&partial);
            Error::Write { path, cause }
        })
    }

    /// [`Self::write`] for text in memory.
    pub fn write_text(&self, name: &str, text: &str) -> Result<(), Error> {
        self.write(name, |file| file.write_all(text.as_bytes()))
    }

    /// Writes a file of the run's state, and keeps its earlier version as `backup`.
    pub(super) fn write_state(
        &self,
        name: &str,
        bytes: &[u8],
        backup: Option<&str>,
    ) -> Result<(), Error> {
        self.write(name, |file| {
            file.write_all(bytes)?;
            if self.durable.get() {
                file.sync_data()?;
            }
            let keep = |backup| fs::rename(self.path.join(name), self.path.join(backup));
            unless_absent(backup.map_or(Ok(()), keep))
        })?;
        if cfg!(unix) && self.durable.get() {
            let synced = File::open(&self.path).and_then(|folder| folder.sync_all());
            synced.map_err(Error::writing(&self.path))?;
        }
        Ok(())
    }
}

fn is_output(name: &str) -> bool {
    OUTPUTS.iter().any(|pattern| matches_pattern(pattern, name))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn fresh() -> Result<PathBuf, Error> {
    let (mut path, mut number) = (PathBuf::from("bn-run"), 1);
    loop {
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map_err(Error::writing(&path)).map(|()| path.clone()),
        }
        path = format!("bn-run-{number}").into();
    }
}
