//! Flags that several commands share. Each overrides the config.

use std::path::PathBuf;

use bn_analysis::{Config, Control, Run, shell_word};
use bn_mcmc::SamplerSettings;
use bn_prior::Base;
use bn_score::ScoreKind;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use schemars::{JsonSchema, schema_for};
use serde::de::DeserializeOwned;

use crate::error::Error;

/// The table and the model.
#[derive(clap::Args)]
pub(super) struct ModelFlags {
    /// The table: delimited text, gzipped or not, a workbook, or .jkl scores; - is standard input
    pub data: Option<PathBuf>,
    /// A TOML file of settings, beliefs and queries
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The marginal likelihood; none shows the prior alone [default: mixed]
    #[arg(long, value_name = "KIND", value_parser = one_of::<ScoreKind>())]
    score: Option<ScoreKind>,
    /// The prior before any belief [default: sparse]
    #[arg(long, value_name = "BASE", value_parser = one_of::<Base>())]
    base_prior: Option<Base>,
    /// A hard limit on each variable's parents [default: none]
    #[arg(long, value_name = "K")]
    max_parents: Option<usize>,
}

/// The choices that the config takes for a setting, so that help and completions offer them.
pub(super) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static,
{
    let schema = schema_for!(T);
    let choices = schema.as_value()["oneOf"].as_array().into_iter().flatten();
    let names =
        Vec::from_iter(choices.filter_map(|choice| Some(choice["const"].as_str()?.to_owned())));
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

impl ModelFlags {
    /// The config file, if any, with these flags applied.
    pub fn config(&self) -> Result<Config, Error> {
        if let Some(path) =
            self.data.as_ref().filter(|path| path.extension() == Some("toml".as_ref()))
        {
            let path = shell_word(path);
            return Err(Error::Usage(format!(
                "{path} is a config, not a table: use `--config {path}`"
            )));
        }
        Ok(self.apply(self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default()))
    }

    /// `config` with these flags applied.
    pub fn apply(&self, mut config: Config) -> Config {
        config.data.path = self.data.as_ref().map(Into::into).or(config.data.path);
        config.score.kind = self.score.or(config.score.kind);
        config.prior.max_parents = self.max_parents.or(config.prior.max_parents);
        if let Some(base) = self.base_prior {
            config.prior.base = base;
            config.prior.expected_edges.take_if(|_| base != Base::Sparse);
        }
        config
    }
}

/// When to stop.
#[derive(clap::Args)]
pub(super) struct LimitFlags {
    /// The largest Monte Carlo standard error of any edge or query [default: 0.01]
    #[arg(long, value_name = "X")]
    precision: Option<f64>,
    /// The time limit of the whole process [default: 600]
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<f64>,
    /// The limit on each chain's iterations [default: none]
    #[arg(long, value_name = "N")]
    iterations: Option<u64>,
    /// The time between checkpoints [default: 5, or more if they are slow]
    #[arg(long, value_name = "SECONDS")]
    checkpoint_every: Option<f64>,
    /// Skip the check of beliefs; `bn check` makes it later
    #[arg(long)]
    no_check: bool,
}

impl LimitFlags {
    pub fn control<'a>(&self, clock: Control<'a>) -> Control<'a> {
        clock.with_checkpoint_interval(self.checkpoint_every).with_check(!self.no_check)
    }

    /// Checks the flags on their own, so that no line of the config is blamed for them.
    pub fn apply(&self, settings: &mut SamplerSettings) -> Result<(), Error> {
        let overridden = |settings: &SamplerSettings| {
            settings
                .clone()
                .with_precision(self.precision.unwrap_or(settings.precision))
                .with_max_time(self.max_time.unwrap_or(settings.max_time))
                .with_iterations(self.iterations.or(settings.iterations))
        };
        overridden(&SamplerSettings::default()).check()?;
        *settings = overridden(settings);
        Ok(())
    }
}

/// Where a new run goes.
#[derive(clap::Args)]
pub(super) struct OutFlags {
    /// The folder for the results [default: bn-run, then bn-run-2 and so on]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the run that is in that folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Skip the report, the figures and the exports; `bn report` writes them later
    #[arg(long)]
    pub no_report: bool,
}

impl OutFlags {
    pub fn keep(&self, run: &mut Run) -> Result<(), Error> {
        Ok(run.keep_in(self.out.as_deref(), self.force)?)
    }
}
