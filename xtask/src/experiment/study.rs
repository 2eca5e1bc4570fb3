//! From the tables that an experiment shares with `bn` to data and posteriors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bn_analysis::config::{ReportSettings, Source};
use bn_analysis::{Config, Model};
use bn_data::{DataSettings, Dataset, prepare_table};
use bn_mcmc::Target;
use bn_prior::Strength;
use serde::Deserialize;

use super::report::Report;
use super::simulation::Simulation;

/// One of the priors that an experiment compares: the base prior times some of the beliefs.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedPrior {
    pub name: String,
    beliefs: Vec<String>,
}

/// The data, score, classes and beliefs of an experiment.
#[derive(Clone)]
pub struct Study {
    pub config: Config,
    download: Option<String>,
}

impl Study {
    /// Takes the `config` that was read from `text` at `path`, and the file given by `--data`.
    pub fn new(
        config: &Config,
        (text, path): (&str, &Path),
        data: Option<PathBuf>,
        download: Option<String>,
    ) -> Result<Self> {
        let unused = !config.queries.is_empty() || config.report != ReportSettings::default();
        ensure!(!unused, "[queries] and [report] have no effect on an experiment: remove them");
        let tuned = config.beliefs.iter().any(|belief| belief.strength == Strength::Auto);
        ensure!(!tuned, "an experiment needs a number for each `strength`");
        // Parsing makes the paths relative to the config's folder.
        let mut config = Config::parse(&toml::to_string(config)?, path)?;
        config.source = Source::new(text, path);
        config.data.path = data.map(Into::into).or(config.data.path);
        Ok(Self { config, download })
    }

    /// The model of the measurements if there are any and otherwise of a simulated table, with a
    /// report that starts by describing the data.
    pub fn open(&self, simulation: Option<&Simulation>, seed: u64) -> Result<(Model, Report)> {
        let (model, source) = match (&self.config.data.path, simulation) {
            (Some(path), _) => {
                (Model::load(self.config.clone())?, format!("Read from {}", path.first().display()))
            }
            (None, Some(simulation)) => {
                (self.simulate(simulation, seed)?, format!("Simulated with seed {seed}"))
            }
            (None, None) => {
                let file = self.download.as_deref().unwrap_or("a table of measurements");
                bail!("this experiment needs `--data FILE`: get {file}")
            }
        };
        let mut report = Report::new(self.config.data.path.is_none());
        report.section("Data", &format!("{source}: {}.", model.input_lines().join("; ")));
        Ok((model, report))
    }

    /// [`Self::open`] for an experiment that is judged against the simulated graph.
    pub fn open_simulated(&self, simulation: &Simulation, seed: u64) -> Result<(Model, Report)> {
        let measured = self.config.data.path.is_some();
        ensure!(!measured, "this experiment needs the true graph, so it takes no data file");
        self.open(Some(simulation), seed)
    }

    /// The model of a simulated table, preprocessed as measurements would be.
    pub fn simulate(&self, simulation: &Simulation, seed: u64) -> Result<Model> {
        let DataSettings { floor_zeros, log, median_split, .. } = self.config.data.clone();
        let settings = DataSettings::default()
            .with_floor_zeros(floor_zeros)
            .with_log(log)
            .with_median_split(median_split);
        let data = prepare_table(&simulation.table(seed)?, &settings)?;
        let whole = data.table.columns().len() == simulation.variables.len();
        ensure!(whole, "a variable came out constant with seed {seed}: simulate more rows");
        self.model(data)
    }

    /// The model of `data` under all the beliefs.
    pub fn model(&self, data: Dataset) -> Result<Model> {
        Ok(Model::with_dataset(self.config.clone(), data)?)
    }
}

/// The posterior under each of `priors`, by name.
pub fn targets(model: &Model, priors: &[NamedPrior]) -> Result<Vec<(String, Target)>> {
    ensure!(!priors.is_empty(), "`priors` is empty");
    let base = model.config.prior.build(&model.variables, model.target.timing())?;
    let target = |NamedPrior { name, beliefs }: &NamedPrior| {
        let mut prior = base.clone();
        for belief in beliefs {
            let found = model.target.prior().beliefs().iter().find(|one| one.name() == belief);
            let found = found.with_context(|| format!("no [[belief]] is named {belief:?}"))?;
            prior = prior.with_belief(found.clone());
        }
        Ok((name.clone(), model.target.with_prior(prior)?))
    };
    priors.iter().map(target).collect()
}

/// The place in `priors` of the one that `key` names.
pub fn position(priors: &[NamedPrior], key: &str, name: &str) -> Result<usize> {
    let place = priors.iter().position(|prior| prior.name == name);
    place.with_context(|| format!("`{key}` names {name:?}, which is not one of `priors`"))
}
