//! `bn report`.

use std::path::PathBuf;

use super::{Status, conclude};
use crate::Error;
use crate::run::{Folder, Run};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's folder
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let mut run = Run::open(Folder::reopen(&self.dir)?)?;
        let posterior = run.posterior()?;
        run.model.config.report.skip = false;
        run.save_model()?;
        conclude(&run, &posterior)
    }
}
