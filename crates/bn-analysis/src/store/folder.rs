//! The run folder: who may write to it, and writes that are whole or absent.
//!
//! A run that is to replace another is computed in a subfolder, and moves up once it has results.

use std::cell::{Cell, RefCell};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::FolderError;
use super::disk::{self, unless_absent, unless_unsupported};
use super::ledger::{Ledger, Summing};
use super::names::{
    CHECKPOINT, CONFIG, LEDGER, LOCK, MODEL, PARTIAL, PENDING, POSTERIOR, READY, STATE,
};

type Result<T> = std::result::Result<T, FolderError>;

/// A run's folder. The lock on it, if any, lasts as long as this value.
pub struct Folder {
    path: PathBuf,
    lock: Option<File>,
    /// Of `path`, or of its subfolder while this run waits to replace the one there.
    ledger: RefCell<Ledger>,
    /// Waiting for the disk takes longer than many whole runs, so a new folder does not at first.
    durable: Cell<bool>,
}

impl Folder {
    /// A locked folder for a new run, which may write the derived files `outputs`.
    pub(crate) fn create(path: Option<&Path>, force: bool, outputs: &[String]) -> Result<Self> {
        let path = &path.map_or_else(fresh, |path| Ok(path.to_owned()))?;
        if path.is_file() {
            return Err(FolderError::NotAFolder(path.clone()));
        }
        fs::create_dir_all(path).map_err(FolderError::writing(path))?;
        let check_vacant = || {
            let names = disk::names(path).map_err(FolderError::reading(path))?;
            let is_vacant = names.iter().all(|name| [LOCK, PARTIAL, LEDGER].contains(&&**name));
            if force || is_vacant { Ok(()) } else { Err(FolderError::NotEmpty(path.clone())) }
        };
        // Someone else's folder must not gain a lock file, and a run may end before the lock is won.
        if !path.join(LOCK).exists() {
            check_vacant()?;
            if !path.join(MODEL).exists() {
                Self::unlocked(path)?.refuse_clashes(outputs)?;
            }
        }
        let folder = Self::locked(path)?;
        check_vacant()?;
        folder.refuse_clashes(outputs)?;
        Ok(folder)
    }

    /// The folder of an earlier run, locked.
    pub fn reopen(path: &Path) -> Result<Self> {
        if !path.join(MODEL).exists() {
            return Err(FolderError::NotARun(path.into()));
        }
        let folder = Self::locked(path)?;
        folder.make_durable()?;
        Ok(folder)
    }

    /// As [`Self::reopen`], but of the run that was to replace that one, if it did not get so far.
    pub fn reopen_latest(path: &Path) -> Result<Self> {
        let folder = Self::reopen(path)?;
        if path.join(PENDING).join(MODEL).exists() {
            folder.ledger.replace(ledger(&path.join(PENDING))?);
        }
        Ok(folder)
    }

    pub(crate) fn read_only(path: &Path) -> Result<Self> {
        if path.join(READY).exists() {
            Self::locked(path)?;
        }
        Self::unlocked(path)
    }

    fn unlocked(path: &Path) -> Result<Self> {
        if path.is_file() {
            return Err(FolderError::NotARun(path.into()));
        }
        let ledger = ledger(path)?.into();
        Ok(Self { path: path.to_owned(), lock: None, ledger, durable: Cell::new(false) })
    }

    fn locked(path: &Path) -> Result<Self> {
        let lock = path.join(LOCK);
        let file = File::options().append(true).create(true).open(&lock);
        let file = file.map_err(FolderError::writing(&lock))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(FolderError::Locked(path.into())),
            Err(TryLockError::Error(cause)) => {
                unless_unsupported(Err(cause)).map_err(FolderError::writing(&lock))?;
            }
        }
        move_up(path).map_err(FolderError::writing(path))?;
        let mut folder = Self { lock: Some(file), ..Self::unlocked(path)? };
        folder.ledger.get_mut().adopt_unrecorded_run().map_err(FolderError::writing(path))?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a file of this run is now.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.ledger.borrow().folder().join(name)
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.lock.is_some()
    }

    pub(crate) fn unlock(&mut self) {
        self.lock = None;
    }

    fn is_pending(&self) -> bool {
        self.ledger.borrow().folder() != self.path
    }

    /// Fails if writing the run's state, or any of `names`, would replace a file that is not ours.
    pub(crate) fn refuse_clashes(&self, names: &[String]) -> Result<()> {
        let ledger = ledger(&self.path)?;
        let mut names = STATE.into_iter().chain(names.iter().map(String::as_str));
        match names.find(|name| ledger.is_foreign(name)) {
            Some(name) => Err(FolderError::Foreign(self.path.join(name))),
            None => Ok(()),
        }
    }

    /// Makes room for a new run, without touching the work of an earlier one.
    pub(super) fn begin_run(&self) -> Result<()> {
        let has_work = [POSTERIOR, CHECKPOINT].iter().any(|name| self.path.join(name).exists());
        self.durable.set(false);
        if !has_work {
            return self.remove(|name| name != MODEL);
        }
        let pending = self.path.join(PENDING);
        let cleared = ledger(&pending)?.remove(|_| true);
        let cleared = cleared.and_then(|()| unless_absent(fs::remove_file(pending.join(LEDGER))));
        cleared.map_err(FolderError::writing(&pending))?;
        self.ledger.replace(ledger(&pending)?);
        Ok(())
    }

    /// Lets a run with results take the place of the earlier one.
    pub(crate) fn promote(&self) -> Result<()> {
        if !self.is_pending() {
            return Ok(());
        }
        let pending = self.path.join(PENDING);
        let mut names = disk::names(&pending).map_err(FolderError::reading(&pending))?;
        names.retain(|name| name != LEDGER && name != CONFIG);
        self.refuse_clashes(&names)?;
        let moved = fs::rename(&pending, self.path.join(READY)).and_then(|()| move_up(&self.path));
        moved.map_err(FolderError::writing(&self.path))?;
        self.ledger.replace(ledger(&self.path)?);
        self.sync_folder()
    }

    /// From now on the stored model, and each state that is written, survive a power cut.
    pub(crate) fn make_durable(&self) -> Result<()> {
        if !self.durable.get() {
            let path = self.file(MODEL);
            let file = File::options().append(true).open(&path);
            let synced = file.and_then(|file| unless_unsupported(file.sync_data()));
            synced.map_err(FolderError::writing(&path))?;
            self.durable.set(true);
        }
        Ok(())
    }

    /// Deletes our derived files, but for those named in `kept`.
    pub(crate) fn remove_outputs_except(&self, kept: &[&str]) -> Result<()> {
        self.remove(|name| !STATE.contains(&name) && name != CONFIG && !kept.contains(&name))
    }

    pub(super) fn remove(&self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        self.ledger.borrow().remove(is_stale).map_err(FolderError::writing(&self.path))
    }

    /// Writes a file that can be derived again. A failure leaves its earlier version in place.
    pub(crate) fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.write_file(name, |file| {
            let mut summing = Summing(file, crc32fast::Hasher::new());
            fill(&mut summing)?;
            Ok(summing.1.finalize())
        })
    }

    /// [`Self::write`] for text in memory.
    pub(crate) fn write_text(&self, name: &str, text: &str) -> Result<()> {
        self.write(name, |file| file.write_all(text.as_bytes()))
    }

    /// Writes a file of the run's state, and keeps its earlier version as `backup`.
    pub(super) fn write_state(&self, name: &str, bytes: &[u8], backup: Option<&str>) -> Result<()> {
        let path = self.file(name);
        self.write_file(name, |file| {
            file.write_all(bytes)?;
            if self.durable.get() {
                unless_unsupported(file.sync_data())?;
            }
            if let Some(backup) = backup.filter(|_| path.exists()) {
                self.ledger.borrow_mut().record(backup, 0)?;
                fs::rename(&path, self.file(backup))?;
            }
            Ok(0)
        })?;
        self.sync_folder()
    }

    /// `fill` returns the checksum of what it wrote.
    fn write_file(
        &self,
        name: &str,
        fill: impl FnOnce(&mut File) -> io::Result<u32>,
    ) -> Result<()> {
        let (partial, path) = (self.path.join(PARTIAL), self.file(name));
        if self.ledger.borrow().is_foreign(name) {
            return Err(FolderError::Foreign(path));
        }
        let write = || {
            let checksum = fill(&mut File::create(&partial)?)?;
            if self.is_pending() {
                fs::create_dir_all(self.path.join(PENDING))?;
            }
            self.ledger.borrow_mut().record(name, checksum)?;
            fs::rename(&partial, &path)
        };
        // Removing the part frees the space. If that fails too, the first failure says more.
        write().inspect_err(|_| _ = fs::remove_file(&partial)).map_err(FolderError::writing(&path))
    }

    fn sync_folder(&self) -> Result<()> {
        if !cfg!(unix) || !self.durable.get() {
            return Ok(());
        }
        let synced = File::open(self.ledger.borrow().folder()).and_then(|folder| folder.sync_all());
        unless_unsupported(synced).map_err(FolderError::writing(&self.path))
    }
}

fn ledger(folder: &Path) -> Result<Ledger> {
    Ledger::read(folder).map_err(FolderError::reading(folder))
}

/// Replaces the run at `path` by the one that is ready in its subfolder, if any. It needs no free
/// space, and whoever locks the folder next finishes it after a kill: the ledger moves last.
fn move_up(path: &Path) -> io::Result<()> {
    let ready = path.join(READY);
    if ready.join(LEDGER).exists() {
        let (old, new) = (Ledger::read(path)?, Ledger::read(&ready)?);
        old.remove(|name| !new.lists(name))?;
        for name in disk::names(&ready)?.iter().filter(|name| *name != LEDGER) {
            if name == CONFIG && old.is_foreign(name) {
                fs::remove_file(ready.join(name))?;
            } else {
                fs::rename(ready.join(name), path.join(name))?;
            }
        }
        fs::rename(ready.join(LEDGER), path.join(LEDGER))?;
    }
    unless_absent(fs::remove_dir(ready)).map(drop)
}

fn fresh() -> Result<PathBuf> {
    let (mut path, mut number) = (PathBuf::from("bn-run"), 1);
    loop {
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map_err(FolderError::writing(&path)).map(|()| path.clone()),
        }
        path = format!("bn-run-{number}").into();
    }
}
