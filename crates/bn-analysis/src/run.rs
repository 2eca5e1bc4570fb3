//! A run: a model, what has been computed of it, and the folder that keeps it, if any.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bn_mcmc::{Inference, Posterior, SamplerSettings};

use crate::config::WORTH_SYNCING;
use crate::findings::{self, Context};
use crate::store::{Checkpoint, Store};
use crate::{
    CheckSettings, Checked, Control, Error, Findings, Folder, FolderError, Model, Phase,
    Provenance, check, strengths,
};

/// By default checkpoints are at least this many seconds apart, and this many times their cost.
const LEAST_INTERVAL: f64 = 5.0;
const INTERVAL_PER_COST: f64 = 40.0;

/// A part of a run. A damaged file stands in the way only of those who need it.
type Part<T> = Result<Option<T>, FolderError>;

/// A model and its results.
pub struct Run {
    /// What is being computed. Of its config, only `[sampler]` and `[report]` may be changed.
    pub model: Model,
    provenance: Provenance,
    posterior: Part<Posterior>,
    checked: Part<Checked>,
    checkpoint: Option<Checkpoint>,
    store: Option<Store>,
}

impl Run {
    /// A run that has not started. Fails if the config's method cannot take the model.
    pub fn new(model: Model) -> Result<Self, Error> {
        Inference::new(&model.target, &model.queries, &model.config.sampler)?;
        model.check_effects()?;
        let provenance = Provenance::new(&model.dataset, model.config.sampler.seed);
        Ok(Self::with_result(model, provenance, None))
    }

    pub(crate) fn with_result(
        model: Model,
        provenance: Provenance,
        posterior: Option<Posterior>,
    ) -> Self {
        let (posterior, checked) = (Ok(posterior), Ok(None));
        Self { model, provenance, posterior, checked, checkpoint: None, store: None }
    }

    /// The run in `folder`, rebuilt without the files that it first read. If the folder is locked,
    /// all further work is kept there.
    pub fn open(folder: Folder) -> Result<Self, Error> {
        let (store, model, provenance) = Store::open(folder)?;
        let (posterior, checked) = (store.posterior(&model), store.checked(&model));
        Ok(Self { model, provenance, posterior, checked, checkpoint: None, store: Some(store) })
    }

    /// The run at `path`, which stays as it is.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::open(Folder::read_only(path)?)
    }

    /// Writes the run to a folder, and keeps all further work there. By default that is the first
    /// free one of `bn-run`, `bn-run-2` and so on. With `force` it need not be empty, and an earlier
    /// run there gives way once this one has results.
    pub fn keep_in(&mut self, path: Option<&Path>, force: bool) -> Result<(), Error> {
        self.fetch_checkpoint()?;
        let outputs = findings::file_names(&self.model, self.checked()?.is_some());
        let folder = Folder::create(path, force, &outputs)?;
        let store = Store::create(folder, &self.model, &self.provenance)?;
        if let Some(checkpoint) = &self.checkpoint {
            store.save_checkpoint(checkpoint)?;
        }
        if let Some(checked) = self.checked()? {
            store.save_checked(checked)?;
        }
        self.store = Some(store);
        if self.has_result() { self.publish() } else { Ok(()) }
    }

    /// Gives up the lock on the folder. Further work stays in memory.
    pub fn release_folder(&mut self) {
        self.store.iter_mut().for_each(|store| store.folder.unlock());
    }

    /// Where the run is kept, or was read from.
    pub fn path(&self) -> Option<&Path> {
        self.store.as_ref().map(|store| store.folder.path())
    }

    /// The seeds and the data's fingerprint.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// Whether any graph has been summed or sampled.
    pub fn has_result(&self) -> bool {
        matches!(self.posterior, Ok(Some(_)))
    }

    /// The result so far. Fails with [`Error::NoResult`] if there is none.
    pub fn posterior(&self) -> Result<&Posterior, Error> {
        self.posterior.as_ref().map_err(Clone::clone)?.as_ref().ok_or(Error::NoResult)
    }

    /// What the checks have found, if any was made.
    pub fn checked(&self) -> Result<Option<&Checked>, Error> {
        Ok(self.checked.as_ref().map_err(Clone::clone)?.as_ref())
    }

    /// The result by name, as tables, words and a page.
    pub fn findings(&self) -> Result<Findings<'_>, Error> {
        Ok(Findings::new(self.context(), self.posterior()?, self.checked()?))
    }

    /// The same at less cost, without the columns of edges that take a pass over the draws.
    pub fn brief_findings(&self) -> Result<Findings<'_>, Error> {
        Ok(Findings::plain(self.context(), self.posterior()?, self.checked()?))
    }

    /// What can be said of the run with or without a result.
    pub fn context(&self) -> Context<'_> {
        Context { model: &self.model, provenance: &self.provenance, path: self.path() }
    }

    /// Readies the run to go on: finds its checkpoint, and lifts the limits that ended it. Returns
    /// what the user should know first.
    pub fn prepare_to_resume(&mut self) -> Result<Option<&'static str>, Error> {
        if self.provenance.is_merged() {
            return Err(Error::Merged);
        }
        let diagnostics = self.posterior().ok().and_then(|found| found.diagnostics.as_ref());
        let done = diagnostics.map_or(0, |diagnostics| diagnostics.iterations);
        let settings = &mut self.model.config.sampler;
        settings.max_time = settings.max_time.max(SamplerSettings::default().max_time);
        settings.iterations.take_if(|limit| done >= *limit);
        if self.provenance.has_former_score {
            return Ok(Some(findings::SCORED_AGAIN));
        }
        let is_damaged = self.fetch_checkpoint()?;
        Ok(is_damaged
            .then_some("the last checkpoint is damaged, so this continues from the one before"))
    }

    /// Chooses any `auto` strengths, computes the posterior and checks the beliefs, going on from
    /// wherever the run stands. Running out of time or being cancelled is no error: see
    /// [`Self::has_result`] and [`Posterior::converged`].
    pub fn compute(&mut self, control: &Control<'_>) -> Result<(), Error> {
        if self.provenance.is_merged() {
            return Err(Error::Merged);
        }
        self.model.config.sampler.check()?;
        self.refuse_clashes(false)?;
        let is_unfitted = !self.model.unfitted_beliefs().is_empty();
        if is_unfitted {
            strengths::choose(&mut self.model, control)?;
        }
        if is_unfitted || self.provenance.has_former_score {
            self.start_over()?;
        } else {
            self.save_settings()?;
        }
        self.infer(control)?;
        self.publish()?;
        tracing::info!(seconds = control.elapsed(), "wrote the results");

        let wants_check = control.checks_beliefs
            && !self.model.config.beliefs.is_empty()
            && self.model.has_data()
            && matches!(self.checked, Ok(None));
        if let Ok(posterior) = self.posterior()
            && posterior.converged
            && wants_check
        {
            let checked = check::in_passing(&self.model, posterior, control)?;
            self.keep_check(checked)?;
            tracing::info!(seconds = control.elapsed(), "checked the beliefs");
        }
        Ok(())
    }

    /// Checks and sweeps the beliefs, and analyses shuffled and resampled tables. Returns whether
    /// there was time for all of it. If not, an earlier check that was complete stands.
    pub fn check(
        &mut self,
        settings: &CheckSettings,
        control: &Control<'_>,
    ) -> Result<bool, Error> {
        SamplerSettings::default().with_max_time(settings.max_time).check()?;
        if !self.model.has_data() {
            return Err(Error::PriorOnly);
        }
        self.refuse_clashes(true)?;
        let checked = check::in_full(&self.model, self.posterior()?, settings, control)?;
        let is_settled = checked.is_settled;
        if is_settled || !matches!(&self.checked, Ok(Some(earlier)) if earlier.is_settled) {
            self.keep_check(checked)?;
        }
        Ok(is_settled)
    }

    /// Writes the page, the figures and the exports, also where the run skipped them.
    pub fn write_report(&mut self) -> Result<(), Error> {
        self.posterior()?;
        self.model.config.report.skip = false;
        self.refuse_clashes(self.checked()?.is_some())?;
        self.save_settings()?;
        self.write_files()
    }

    /// The folder, if it is locked for writing.
    pub(crate) fn folder(&self) -> Option<&Folder> {
        self.store.as_ref().map(|store| &store.folder).filter(|folder| folder.is_writable())
    }

    fn writer(&self) -> Option<&Store> {
        self.store.as_ref().filter(|store| store.folder.is_writable())
    }

    fn refuse_clashes(&self, with_check: bool) -> Result<(), FolderError> {
        let names = findings::file_names(&self.model, with_check);
        self.folder().map_or(Ok(()), |folder| folder.refuse_clashes(&names))
    }

    fn save_settings(&self) -> Result<(), FolderError> {
        self.writer().map_or(Ok(()), |store| store.save_model(&self.model, &self.provenance))
    }

    /// Reads the stored checkpoint, unless a newer one is at hand. True if the last was damaged.
    fn fetch_checkpoint(&mut self) -> Result<bool, FolderError> {
        let (None, Some(store)) = (&self.checkpoint, &self.store) else { return Ok(false) };
        let (checkpoint, is_damaged) = store.checkpoint()?;
        self.checkpoint = checkpoint;
        Ok(is_damaged)
    }

    /// The model has changed, so that nothing computed so far belongs to it.
    fn start_over(&mut self) -> Result<(), Error> {
        (self.posterior, self.checked, self.checkpoint) = (Ok(None), Ok(None), None);
        self.provenance.has_former_score = false;
        if let Some(store) = self.store.take().filter(|store| store.folder.is_writable()) {
            self.store = Some(Store::create(store.folder, &self.model, &self.provenance)?);
        }
        Ok(())
    }

    fn infer(&mut self, control: &Control<'_>) -> Result<(), Error> {
        self.fetch_checkpoint()?;
        let Model { target, queries, config, .. } = &self.model;
        let mut inference = match &self.checkpoint {
            Some(checkpoint) => checkpoint.resume(target, queries, &config.sampler)?,
            None => Inference::new(target, queries, &config.sampler)?,
        };
        self.drive(&mut inference, control);
        tracing::info!(seconds = control.elapsed(), "stopped computing");

        self.checkpoint = Checkpoint::of(&inference);
        if let Some(store) = self.writer() {
            if control.elapsed() > WORTH_SYNCING {
                store.folder.make_durable()?;
            }
            self.checkpoint.iter().try_for_each(|checkpoint| store.save_checkpoint(checkpoint))?;
        }
        // An exact sum starts again. If that is cut short, the earlier one still stands.
        let earlier = std::mem::replace(&mut self.posterior, Ok(None)).unwrap_or(None);
        let mut posterior = inference.posterior().or(earlier);
        if let Some(found) = &mut posterior {
            found.converged &= self.model.fit.cut_short.is_none()
                && found.worst_mcse() <= self.model.config.sampler.precision;
        }
        self.posterior = Ok(posterior);
        Ok(())
    }

    /// Runs until the deadline, reporting each step and saving a checkpoint now and then.
    fn drive(&self, inference: &mut Inference, control: &Control<'_>) {
        let (deadline, precision) = (self.model.deadline(), self.model.config.sampler.precision);
        // A slice of sampling cannot be cut short, so none starts unless one like the last would fit.
        let slice_nanos = AtomicU64::new(0);
        let stop = || control.is_past(deadline - 1e-9 * slice_nanos.load(Relaxed) as f64);
        let (mut last, mut step_start) = (bn_mcmc::Progress::default(), control.elapsed());
        let mut next_save = step_start + control.checkpoint_interval.unwrap_or(LEAST_INTERVAL);
        inference.run(&stop, |inference, progress| {
            let now = control.elapsed();
            if progress.iterations > last.iterations && last.iterations > 0 {
                slice_nanos.store((1e9 * (now - step_start)) as u64, Relaxed);
            }
            tracing::debug!(seconds = now, ?progress);
            if progress.worst_mcse != last.worst_mcse {
                tracing::info!(seconds = now, progress.iterations, progress.worst_mcse);
            }
            control.report(Phase::Posterior, deadline, progress.worst_mcse.zip(Some(precision)));
            if now >= next_save && !progress.finished {
                self.save_in_passing(inference);
                let cost = control.elapsed() - now;
                let usual = LEAST_INTERVAL.max(INTERVAL_PER_COST * cost);
                next_save = now + cost + control.checkpoint_interval.unwrap_or(usual);
            }
            (last, step_start) = (progress, control.elapsed());
        });
    }

    fn save_in_passing(&self, inference: &Inference) {
        let Some(store) = self.writer() else { return };
        let Some(checkpoint) = Checkpoint::of(inference) else { return };
        let saved = store.folder.make_durable().and_then(|()| store.save_checkpoint(&checkpoint));
        if let Err(error) = saved {
            tracing::warn!("{error}; the run goes on, and will try again");
        }
    }

    fn keep_check(&mut self, checked: Checked) -> Result<(), Error> {
        self.writer().map_or(Ok(()), |store| store.save_checked(&checked))?;
        self.checked = Ok(Some(checked));
        self.write_files()
    }

    /// Stores the result and its files. Only then does it take the place of an earlier run.
    fn publish(&self) -> Result<(), Error> {
        let Some(store) = self.writer() else { return Ok(()) };
        let Ok(posterior) = self.posterior() else {
            return Ok(self.context().write_files_without_result(&store.folder)?);
        };
        store.save_posterior(posterior)?;
        self.write_files()?;
        Ok(store.folder.promote()?)
    }

    fn write_files(&self) -> Result<(), Error> {
        match self.folder() {
            Some(folder) => Ok(self.findings()?.write_files(folder)?),
            None => Ok(()),
        }
    }
}
