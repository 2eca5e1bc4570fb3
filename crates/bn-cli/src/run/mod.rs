//! A run: a model, the folder that keeps it, and the loop that computes its posterior.

mod clock;
mod drive;
mod folder;
mod sealed;

use std::path::Path;

use bn_mcmc::{Checkpoint, Inference, Method, Posterior};
pub use clock::Clock;
use folder::{CHECK, CHECKPOINT, CONFIG, MODEL, POSTERIOR, PREVIOUS_CHECKPOINT};
pub use folder::{Folder, FolderError};
use serde::Serialize;

use crate::check::Checked;
use crate::input::{Dataset, Matched};
use crate::{Config, Error, Fit, Model};

/// The version of the run folder's layout and of `summary.json`.
pub const FORMAT_VERSION: u32 = 1;

/// The config as TOML, the table, the edges of each belief's file, the fitted strengths, and the seeds.
type StoredModel = (String, Dataset, Vec<Option<Matched>>, Fit, Vec<u64>);

/// A model and its folder.
pub struct Run {
    /// What is being computed.
    pub model: Model,
    /// Where it is kept.
    pub folder: Folder,
    /// The seed, or for a merged run the seeds of all its parts.
    pub seeds: Vec<u64>,
    /// A checksum of the prepared table.
    pub data_fingerprint: u32,
    /// Seals the results, so that those of another run are not taken for this one's.
    identity: u32,
}

impl Run {
    /// Stores `model` in a folder that is locked for writing.
    pub fn create(model: Model, folder: Folder, seeds: Vec<u64>) -> Result<Self, Error> {
        let run = Self::new(model, folder, seeds);
        run.save_model()?;
        Ok(run)
    }

    /// The run in `folder`, rebuilt without the files that it first read.
    pub fn open(folder: Folder) -> Result<Self, Error> {
        let stored: Option<StoredModel> = sealed::read(&folder, MODEL, 0)?;
        let (config, dataset, networks, fit, seeds) =
            stored.ok_or_else(|| FolderError::NotARun(folder.path().into()))?;
        let config = Config::parse(&config, &folder.path().join(CONFIG))?;
        Ok(Self::new(Model { fit, ..Model::new(config, dataset, networks)? }, folder, seeds))
    }

    /// The run at `path`, for reading only.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::open(Folder::unlocked(path))
    }

    fn new(model: Model, folder: Folder, seeds: Vec<u64>) -> Self {
        let data_fingerprint = checksum(&(&model.dataset.table, &model.dataset.scores));
        let tables = model.config.model_tables();
        let identity = checksum(&(data_fingerprint, tables, &model.networks, &seeds));
        Self { model, folder, seeds, data_fingerprint, identity }
    }

    /// Stores the model. Only `[sampler]` and `[report]` may have changed since it was last stored.
    pub fn save_model(&self) -> Result<(), Error> {
        let Model { config, dataset, networks, fit, .. } = &self.model;
        let config = config.to_toml();
        let stored = (&config, dataset, networks, fit, &self.seeds);
        self.folder.write_state(MODEL, &sealed::seal(MODEL, 0, &stored), None)?;
        self.folder.write_text(CONFIG, &config)
    }

    /// The stored result, if the run has got as far as storing one.
    pub fn stored_posterior(&self) -> Result<Option<Posterior>, Error> {
        sealed::read(&self.folder, POSTERIOR, self.identity)
    }

    /// The stored result, which must be more than a placeholder.
    pub fn posterior(&self) -> Result<Posterior, Error> {
        let posterior = self.stored_posterior()?.filter(has_result);
        Ok(posterior.ok_or_else(|| FolderError::NoResult(self.folder.path().into()))?)
    }

    /// Stores the result.
    pub fn save_posterior(&self, posterior: &Posterior) -> Result<(), Error> {
        let bytes = sealed::seal(POSTERIOR, self.identity, posterior);
        self.folder.write_state(POSTERIOR, &bytes, None)
    }

    /// The check of beliefs, if one was made.
    pub fn stored_check(&self) -> Result<Option<Checked>, Error> {
        sealed::read(&self.folder, CHECK, self.identity)
    }

    /// Stores a check of beliefs.
    pub fn save_check(&self, checked: &Checked) -> Result<(), Error> {
        self.folder.write_state(CHECK, &sealed::seal(CHECK, self.identity, checked), None)
    }

    /// The newest good checkpoint, and whether a newer one was damaged.
    pub fn checkpoint(&self) -> Result<(Option<Checkpoint>, bool), Error> {
        let read = |name| sealed::read(&self.folder, name, self.identity);
        match read(CHECKPOINT) {
            Ok(Some(checkpoint)) => Ok((Some(checkpoint), false)),
            Ok(None) => Ok((read(PREVIOUS_CHECKPOINT)?, false)),
            Err(damage) => {
                let Ok(Some(previous)) = read(PREVIOUS_CHECKPOINT) else { return Err(damage) };
                // Left in place, it would push out the good one at the next save.
                self.folder.remove(CHECKPOINT)?;
                Ok((Some(previous), true))
            }
        }
    }

    fn save_checkpoint(&self, inference: &Inference) -> Result<(), Error> {
        let bytes = sealed::seal(CHECKPOINT, self.identity, &inference.checkpoint());
        self.folder.write_state(CHECKPOINT, &bytes, Some(PREVIOUS_CHECKPOINT))
    }

    /// Whether this pools several runs, and so has no chains of its own.
    pub fn is_merged(&self) -> bool {
        self.seeds.len() > 1
    }

    /// What to do if the run is unfinished.
    pub fn advice(&self) -> String {
        if self.model.fit.is_cut_short {
            "Run `bn infer` again with a longer `--max-time`, or give each belief a strength."
                .into()
        } else if self.is_merged() {
            "Continue the runs with `bn resume`, or add more, and merge them again.".into()
        } else {
            format!("Continue with: bn resume {}", shell_word(self.folder.path()))
        }
    }
}

/// `path` as one word of a POSIX shell command, which no program takes for a flag.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shlex::try_quote(&text).map_or_else(|_| "DIR".into(), String::from)
}

/// Whether any graph was summed or sampled. If not, the posterior is a placeholder.
pub fn has_result(posterior: &Posterior) -> bool {
    posterior.diagnostics.as_ref().is_none_or(|diagnostics| diagnostics.iterations > 0)
}

/// Whether the edge probabilities have no sampling error.
pub fn is_exact(posterior: &Posterior) -> bool {
    posterior.method == Method::Exact && has_result(posterior)
}

fn checksum(value: &impl Serialize) -> u32 {
    crc32fast::hash(&sealed::encode(value, Vec::new()))
}
