//! `bn export`.

use std::io::Write;
use std::path::PathBuf;

use bn_analysis::{ExportFormat, Run};

use super::answer::conclude;
use crate::error::Error;
use crate::files::write_new;
use crate::terminal::{Status, say};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// bif (categories, with their probabilities), bnlearn or dagitty
    #[arg(long)]
    format: ExportFormat,
    /// A new file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let run = Run::read(&self.dir)?;
        let export = run.export(self.format)?;
        match &self.out {
            Some(path) => write_new(path, |file| file.write_all(export.text.as_bytes()))?,
            None => say(export.text.trim_end())?,
        }
        conclude(&run, &export.notes)
    }
}
