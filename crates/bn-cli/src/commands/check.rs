//! `bn check`.

use std::path::PathBuf;

use bn_mcmc::SamplerSettings;

use super::{Status, conclude};
use crate::run::{Clock, Folder, Run};
use crate::{Error, check};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// How many shuffled tables to analyse
    #[arg(long, value_name = "N", default_value_t = 5)]
    shuffles: u16,
    /// The time limit
    #[arg(long, value_name = "SECONDS", default_value_t = 120.0)]
    max_time: f64,
}

impl Args {
    pub fn run(self, clock: &Clock) -> Result<Status, Error> {
        SamplerSettings { max_time: self.max_time, ..Default::default() }.check()?;
        let run = Run::open(Folder::reopen(&self.dir)?)?;
        if !check::has_data(&run.model) {
            let dir = self.dir.display();
            return Err(Error::Usage(format!("{dir} shows the prior alone; check a run on data")));
        }
        let posterior = run.posterior()?;
        clock.catch_signals();
        let shuffles = self.shuffles.into();
        let checked = check::in_full(&run.model, &posterior, shuffles, clock, self.max_time)?;
        // A check that was cut short must not replace one that was not.
        let earlier = run.stored_check().ok().flatten();
        if checked.is_settled || !earlier.is_some_and(|earlier| earlier.is_settled) {
            run.save_check(&checked)?;
        } else {
            super::warn("unfinished: the earlier check stands; raise `--max-time` for a full one");
        }
        let status = conclude(&run, &posterior)?;
        Ok(if checked.is_settled { status } else { Status::Unfinished })
    }
}
