//! `bn infer`.

use bn_mcmc::{Inference, Method};

use super::flags::{LimitFlags, ModelFlags, OutFlags};
use super::{Status, conclude, say};
use crate::run::{Clock, Run};
use crate::{Error, Model, check};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelFlags,
    /// auto, exact, gibbs or mc3 [default: auto]
    #[arg(long)]
    method: Option<Method>,
    /// Fixes every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Skip the check of beliefs; `bn check` makes it later
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self, clock: &Clock) -> Result<Status, Error> {
        let mut config = self.model.config()?;
        self.limits.apply(&mut config.sampler)?;
        config.sampler.method = self.method.unwrap_or(config.sampler.method);
        config.sampler.seed = self.seed.unwrap_or(config.sampler.seed);
        config.report.skip |= self.out.no_report;

        let mut model = Model::load(config)?;
        tracing::info!(seconds = clock.elapsed(), "read the input");
        model.choose_strengths(clock)?;
        let inference = Inference::new(&model.target, &model.queries, &model.config.sampler)?;
        // Only input that is known to be good may touch the folder.
        let (folder, seeds) = (self.out.create()?, vec![model.config.sampler.seed]);
        let run = Run::create(model, folder, seeds)?;
        say(run.model.input_lines().join("\n"))?;
        tracing::info!(seconds = clock.elapsed(), "stored the model");

        let posterior = run.drive(inference, clock, self.limits.checkpoint_every)?;
        run.save_posterior(&posterior)?;
        tracing::info!(seconds = clock.elapsed(), "stored the posterior");
        if !self.no_check
            && let Some(checked) = check::in_passing(&run.model, &posterior, clock)?
        {
            run.save_check(&checked)?;
            tracing::info!(seconds = clock.elapsed(), "checked the beliefs");
        }
        let status = conclude(&run, &posterior);
        tracing::info!(seconds = clock.elapsed(), "wrote the results");
        status
    }
}
