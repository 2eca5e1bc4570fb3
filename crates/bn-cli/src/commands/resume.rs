//! `bn resume`.

use std::path::PathBuf;

use bn_mcmc::{Inference, Posterior, SamplerSettings};

use super::flags::LimitFlags;
use super::{Status, conclude, warn};
use crate::run::{Clock, Folder, Run, has_result};
use crate::{Error, Model};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's folder
    dir: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(self, clock: &Clock) -> Result<Status, Error> {
        let mut run = Run::open(Folder::reopen(&self.dir)?)?;
        if run.is_merged() {
            return Err(Error::Usage(format!(
                "{} is a merged run: resume the runs that it came from, and merge them again",
                self.dir.display()
            )));
        }
        if run.model.fit.is_cut_short {
            let advice = run.advice();
            return Err(Error::Usage(format!(
                "its search for strengths ran out of time. {advice}"
            )));
        }
        // A damaged posterior is about to be computed again.
        let earlier = run.stored_posterior().ok().flatten();
        let has_ended = self.dir.join("summary.json").exists();
        let settings = &mut run.model.config.sampler;
        lift_limits(settings, earlier.as_ref().filter(|_| has_ended));
        self.limits.apply(settings)?;

        let (checkpoint, damage) = run.checkpoint()?;
        if damage {
            warn("warning: the last checkpoint is damaged, so this continues from the one before");
        }
        let Model { target, queries, config, .. } = &run.model;
        let inference = match checkpoint {
            Some(checkpoint) => Inference::resume(target, queries, &config.sampler, checkpoint)?,
            None => Inference::new(target, queries, &config.sampler)?,
        };
        run.save_model()?;
        let posterior = run.drive(inference, clock, self.limits.checkpoint_every)?;
        // An exact sum starts again. If that is cut short, the earlier one still stands.
        let posterior = match earlier {
            Some(earlier) if !has_result(&posterior) && has_result(&earlier) => {
                let is_precise = earlier.worst_mcse() <= config.sampler.precision;
                Posterior { converged: earlier.converged && is_precise, ..earlier }
            }
            _ => posterior,
        };
        run.save_posterior(&posterior)?;
        conclude(&run, &posterior)
    }
}

/// Keeps the limits that ended a run from ending it again at once.
fn lift_limits(settings: &mut SamplerSettings, ended_with: Option<&Posterior>) {
    settings.max_time = settings.max_time.max(SamplerSettings::default().max_time);
    let diagnostics = ended_with.and_then(|posterior| posterior.diagnostics.as_ref());
    settings.iterations.take_if(|limit| diagnostics.is_some_and(|done| done.iterations >= *limit));
}
