//! `bn check`.

use std::path::PathBuf;

use bn_analysis::findings::SCORED_AGAIN;
use bn_analysis::{CheckSettings, Control, Folder, Run};

use crate::error::Error;
use crate::terminal::{Status, conclude, warn};
use crate::watch::watched;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// How many shuffled tables to analyse
    #[arg(long, value_name = "N", default_value_t = CheckSettings::default().shuffles)]
    shuffles: usize,
    /// How many random parts of the table to analyse
    #[arg(long, value_name = "N", default_value_t = CheckSettings::default().resamples)]
    resamples: usize,
    /// The time limit
    #[arg(long, value_name = "SECONDS", default_value_t = CheckSettings::default().max_time)]
    max_time: f64,
}

impl Args {
    pub fn run(self, clock: Control<'_>) -> Result<Status, Error> {
        let mut settings = CheckSettings::default();
        (settings.shuffles, settings.resamples) = (self.shuffles, self.resamples);
        settings.max_time = self.max_time;
        let mut run = Run::open(Folder::reopen(&self.dir)?)?;
        if run.provenance().has_former_score {
            warn(format_args!("warning: {SCORED_AGAIN}"));
        }
        let is_settled = watched(clock, |control| run.check(&settings, control))?;
        if !is_settled && run.checked()?.is_some_and(|kept| kept.is_settled) {
            warn("unfinished: the earlier check stands; raise `--max-time` for a full one");
        }
        let status = conclude(&run)?;
        Ok(if is_settled { status } else { Status::Unfinished })
    }
}
