//! A run on disk.
//!
//! What is stored has types of its own, with named fields, so that a new setting or sampler changes
//! no old file's meaning. A field may be added, with a default; any other change needs a new format.

mod checkpoint;
mod disk;
mod error;
mod folder;
mod format_1;
mod ledger;
mod model;
mod names;
mod results;
mod sealed;
#[cfg(test)]
mod tests;

use bn_mcmc::Posterior;
pub(crate) use checkpoint::Checkpoint;
pub use error::FolderError;
pub use folder::Folder;
use model::StoredModel;
use names::{CHECK, CHECKPOINT, CONFIG, MODEL, POSTERIOR, PREVIOUS_CHECKPOINT};
use results::{StoredCheck, StoredPosterior};
pub use sealed::FORMAT_VERSION;
use sealed::Record;

use crate::{Checked, Error, Model, Provenance};

/// A folder, and the run that owns it.
pub(crate) struct Store {
    pub folder: Folder,
    /// Seals the results, so that those of another run are not taken for this one's.
    identity: u32,
}

impl Store {
    pub fn create(
        folder: Folder,
        model: &Model,
        provenance: &Provenance,
    ) -> Result<Self, FolderError> {
        let tables = model.config.model_tables();
        let parts = (provenance.data_fingerprint, tables, &model.networks, &provenance.seeds);
        let identity = crc32fast::hash(&postcard::to_vec(&parts).expect("these are plain data"));
        let store = Self { folder, identity };
        store.folder.begin_run()?;
        store.save_model(model, provenance)?;
        Ok(store)
    }

    pub fn open(folder: Folder) -> Result<(Self, Model, Provenance), Error> {
        let stored: Option<StoredModel> = sealed::read(&folder.file(MODEL), MODEL, 0)?;
        let stored = stored.ok_or_else(|| FolderError::NotARun(folder.path().into()))?;
        let identity = stored.identity;
        let (model, provenance) = stored.restore(folder.path())?;
        Ok((Self { folder, identity }, model, provenance))
    }

    /// Only `[sampler]` and `[report]` may have changed since the model was last stored.
    pub fn save_model(&self, model: &Model, provenance: &Provenance) -> Result<(), FolderError> {
        let stored = StoredModel::new(model, provenance, self.identity);
        self.folder.write_state(MODEL, &sealed::seal(MODEL, 0, &stored), None)?;
        match self.folder.write_text(CONFIG, &stored.config) {
            // Users edit this copy to make their next run. Nothing reads it for this one.
            Err(FolderError::Foreign(_)) => Ok(()),
            written => written,
        }
    }

    pub fn posterior(&self, model: &Model) -> Result<Option<Posterior>, FolderError> {
        let stored = self.read::<StoredPosterior>(POSTERIOR)?;
        Ok(stored.and_then(|stored| stored.restore(&model.target)))
    }

    pub fn save_posterior(&self, posterior: &Posterior) -> Result<(), FolderError> {
        self.write(POSTERIOR, &StoredPosterior::new(posterior), None)
    }

    pub fn checked(&self, model: &Model) -> Result<Option<Checked>, FolderError> {
        Ok(self.read::<StoredCheck>(CHECK)?.map(|stored| stored.restore(model.target.nodes())))
    }

    pub fn save_checked(&self, checked: &Checked) -> Result<(), FolderError> {
        self.write(CHECK, &StoredCheck::new(checked), None)
    }

    /// The newest good checkpoint, and whether a newer one was damaged.
    pub fn checkpoint(&self) -> Result<(Option<Checkpoint>, bool), FolderError> {
        match self.read(CHECKPOINT) {
            Ok(Some(checkpoint)) => Ok((Some(checkpoint), false)),
            Ok(None) => Ok((self.read(PREVIOUS_CHECKPOINT)?, false)),
            Err(damage) => {
                let Ok(Some(previous)) = self.read(PREVIOUS_CHECKPOINT) else { return Err(damage) };
                if self.folder.is_writable() {
                    // Left in place, it would push out the good one at the next save.
                    self.folder.remove(|name| name == CHECKPOINT)?;
                }
                Ok((Some(previous), true))
            }
        }
    }

    pub fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<(), FolderError> {
        self.write(CHECKPOINT, checkpoint, Some(PREVIOUS_CHECKPOINT))
    }

    fn read<T: Record>(&self, name: &str) -> Result<Option<T>, FolderError> {
        sealed::read(&self.folder.file(name), name, self.identity)
    }

    fn write(
        &self,
        name: &str,
        value: &impl Record,
        backup: Option<&str>,
    ) -> Result<(), FolderError> {
        self.folder.write_state(name, &sealed::seal(name, self.identity, value), backup)
    }
}
