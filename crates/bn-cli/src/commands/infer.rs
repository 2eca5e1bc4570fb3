//! `bn infer`.

use bn_analysis::{Control, Model, Run};
use bn_mcmc::Method;

use super::flags::{LimitFlags, ModelFlags, OutFlags, one_of};
use crate::error::Error;
use crate::terminal::{Status, conclude, say};
use crate::watch::watched;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelFlags,
    /// How to compute the posterior [default: auto]
    #[arg(long, value_parser = one_of::<Method>())]
    method: Option<Method>,
    /// Fixes every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self, clock: Control<'_>) -> Result<Status, Error> {
        let mut config = self.model.config()?;
        self.limits.apply(&mut config.sampler)?;
        config.sampler.method = self.method.unwrap_or(config.sampler.method);
        config.sampler.seed = self.seed.unwrap_or(config.sampler.seed);
        config.report.skip |= self.out.no_report;

        let mut run = Run::new(Model::load(config)?)?;
        tracing::info!(seconds = clock.elapsed(), "read the input");
        // Only input that is known to be good may touch the folder.
        self.out.keep(&mut run)?;
        say(run.model.input_lines().join("\n"))?;
        tracing::info!(seconds = clock.elapsed(), "stored the model");
        watched(self.limits.control(clock), |control| run.compute(control))?;
        conclude(&run)
    }
}
