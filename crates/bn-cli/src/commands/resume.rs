//! `bn resume`.

use std::path::PathBuf;

use bn_analysis::{Control, Folder, Run};

use super::flags::LimitFlags;
use crate::error::Error;
use crate::terminal::{Status, conclude, warn};
use crate::watch::watched;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(self, clock: Control<'_>) -> Result<Status, Error> {
        let mut run = Run::open(Folder::reopen_latest(&self.dir)?)?;
        if let Some(warning) = run.prepare_to_resume()? {
            warn(format_args!("warning: {warning}"));
        }
        self.limits.apply(&mut run.model.config.sampler)?;
        watched(self.limits.control(clock), |control| run.compute(control))?;
        conclude(&run)
    }
}
