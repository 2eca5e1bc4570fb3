//! `bn report`.

use std::path::PathBuf;

use bn_analysis::{Folder, Run};

use crate::error::Error;
use crate::terminal::{Status, conclude};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let mut run = Run::open(Folder::reopen(&self.dir)?)?;
        run.write_report()?;
        conclude(&run)
    }
}
