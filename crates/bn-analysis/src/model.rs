//! From a config to a posterior that can be computed.

use std::sync::Arc;

use bn_data::{
    DataSettings, Dataset, InputColumn, Kind, Matched, prepare_table, read_columns, read_scores,
    read_table,
};
use bn_graph::{Edge, Feature, Interventions, Node, Timing, Variables};
use bn_mcmc::Target;
use bn_prior::{Base, BeliefKind, Prior, PriorError, Strength};
use bn_score::{LocalScore, ScoreKind, Table};

use crate::config::ConfigError;
use crate::{Config, Error, Fit};

const COUNTED_TWICE: &str = "local scores often include a prior on parent sets already; if these \
                             do, pass `--base-prior flat`, or sparsity is counted twice";

/// A config with its files read and its names looked up.
#[derive(Clone)]
#[non_exhaustive]
pub struct Model {
    /// The settings, with the kind of score filled in.
    pub config: Config,
    /// The table, whose columns are the nodes, and what was read.
    pub dataset: Dataset,
    /// For each belief, the edges of its `file`.
    pub networks: Vec<Option<Matched>>,
    /// The names of the nodes, the constant columns and the classes.
    pub variables: Variables,
    /// The score times the prior, whose beliefs are in the config's order.
    pub target: Target,
    /// The config's queries, in order.
    pub queries: Vec<Feature>,
    /// The strengths that were chosen from the data.
    pub fit: Fit,
    adjusted: Vec<Node>,
}

impl Model {
    /// Reads the table and the networks that `config` names.
    pub fn load(config: Config) -> Result<Self, Error> {
        if let Some([path]) = config.data.path.as_ref().map(|paths| paths.as_slice())
            && path.to_string_lossy().to_lowercase().trim_end_matches(".gz").ends_with(".jkl")
        {
            let mut dataset = read_scores(path)?;
            if config.prior.base != Base::Flat {
                dataset.description.warnings.push(COUNTED_TWICE.into());
            }
            return Self::with_dataset(config, dataset);
        }
        let dataset = read_table(&data_settings(&config))
            .map_err(|error| blame_data(&config, error.problem.key(), error))?;
        Self::with_dataset(config, dataset)
    }

    /// Takes `columns` in place of the config's file, and treats them as it would that file.
    pub fn from_columns(config: Config, columns: &[InputColumn]) -> Result<Self, Error> {
        let dataset = read_columns(columns, &data_settings(&config))
            .map_err(|problem| blame_data(&config, problem.key(), problem))?;
        Self::with_dataset(config, dataset)
    }

    /// [`Self::from_columns`] for a table whose columns have their kinds already.
    pub fn from_table(config: Config, table: &Table) -> Result<Self, Error> {
        let dataset = prepare_table(table, &data_settings(&config))
            .map_err(|problem| blame_data(&config, problem.key(), problem))?;
        Self::with_dataset(config, dataset)
    }

    /// Takes `dataset` in place of the config's table, and reads the networks.
    pub fn with_dataset(config: Config, dataset: Dataset) -> Result<Self, Error> {
        let names = dataset.description.names();
        let read = config.beliefs.iter().enumerate().map(|(index, belief)| {
            let blame = |error| config.source.blame(&["belief", &index.to_string(), "file"], error);
            belief.file().map(|file| file.read(&names).map_err(blame)).transpose()
        });
        let networks = read.collect::<Result<_, _>>()?;
        let model = Self::new(config, dataset, networks)?;
        let Self { config, variables, target, .. } = &model;
        let checked = config.prior.check_required(variables, target.timing());
        checked.map_err(|error| blame_prior(config, error))?;
        Ok(model)
    }

    /// Reads no file.
    pub fn new(
        mut config: Config,
        dataset: Dataset,
        networks: Vec<Option<Matched>>,
    ) -> Result<Self, Error> {
        let is_prior_only = config.score.kind == Some(ScoreKind::NoData);
        let tabulated = dataset.scores.clone().filter(|_| !is_prior_only);
        config.score.kind = tabulated.is_none().then(|| config.score.kind());
        if is_prior_only {
            config.report.stamp = Some("Prior only: the data are ignored".into());
        }
        let source = &config.source;
        config.sampler.check().map_err(|error| source.blame(&["sampler"], error))?;
        let variables = variables(&config, &dataset)?;
        let parse = |(name, expression): (&String, &String)| {
            Feature::parse(expression, &variables).map_err(|e| source.blame(&["queries", name], e))
        };
        let queries = config.queries.iter().map(parse).collect::<Result<_, _>>()?;
        let adjusted = config.prior.adjusted(&variables).map_err(|e| blame_prior(&config, e))?;
        let table = &dataset.table;
        let timing = if table.transitions().is_some() { Timing::Dynamic } else { Timing::Static };
        let prior = prior(&config, &variables, timing, &networks, &adjusted)?;
        let in_score = |error| source.blame(&["score"], error);
        let target = match tabulated {
            Some(scores) => Target::new(Arc::new(scores), prior),
            None if table.has_gaps() && !is_prior_only => Target::with_gaps(
                Arc::new(config.score.incomplete(table).map_err(in_score)?),
                prior,
            ),
            None => Target::new(config.score.build(table).map_err(in_score)?, prior),
        };
        let target = target.map_err(|error| match error {
            bn_mcmc::Error::Infeasible(node) => {
                let name = &variables.names()[node];
                let message = format!("the score cannot give {name:?} its required parents alone");
                source.blame(&["prior", "require"], message).into()
            }
            error => Error::from(error),
        })?;
        Ok(Self {
            config,
            dataset,
            networks,
            variables,
            target,
            queries,
            fit: Fit::default(),
            adjusted,
        })
    }

    /// The same config and beliefs on another table of the same variables.
    pub(crate) fn with_table(&self, table: Table) -> Result<Self, Error> {
        let description = self.dataset.description.clone();
        let dataset = Dataset { table, description, scores: None };
        Self::new(self.config.clone(), dataset, self.networks.clone())
    }

    /// The nodes of `adjust_for`, ascending: parents of all others, and no part of the findings.
    pub fn adjusted(&self) -> &[Node] {
        &self.adjusted
    }

    /// For scores from a `.jkl` file: the number of parent sets that it lists, if it omits some
    /// that are no larger than its largest. The posterior then holds only among the listed sets.
    pub fn pruned_sets(&self) -> Option<usize> {
        let scores = self.dataset.scores.as_ref().filter(|_| self.has_data())?;
        let sets =
            (0..scores.nodes()).flat_map(|node| scores.listed_sets(node).into_iter().flatten());
        let (listed, largest) = sets.fold((0, 0), |(n, most), set| (n + 1, set.len().max(most)));
        let others = (scores.nodes() - 1) as f64;
        let (mut of_size, mut possible) = (1.0, 1.0);
        for size in (0..largest).map(|size| size as f64) {
            of_size = of_size * (others - size) / (size + 1.0);
            possible += of_size;
        }
        ((listed as f64) < possible * scores.nodes() as f64).then_some(listed)
    }

    /// The names of the variables that the findings are about, in the table's order. They include
    /// the constant ones, and not those that are adjusted for.
    pub fn finding_names(&self) -> Vec<String> {
        let mut names = self.dataset.description.names();
        names.retain(|name| self.variables.node(name).is_none_or(|v| !self.adjusted.contains(&v)));
        names
    }

    /// Whether an edge is part of the findings.
    pub fn is_finding(&self, edge: Edge) -> bool {
        !self.adjusted.contains(&edge.from) && !self.adjusted.contains(&edge.to)
    }

    /// Whether the score looks at the data.
    pub fn has_data(&self) -> bool {
        self.config.score.kind != Some(ScoreKind::NoData)
    }

    /// The beliefs whose strength the data have yet to choose.
    pub(crate) fn unfitted_beliefs(&self) -> Vec<usize> {
        if self.fit.cut_short.is_some() {
            return self.fit.beliefs.clone();
        }
        let is_auto = |&index: &usize| self.config.beliefs[index].strength == Strength::Auto;
        (0..self.config.beliefs.len()).filter(is_auto).collect()
    }

    pub(crate) fn deadline(&self) -> f64 {
        self.config.deadline(self.target.nodes())
    }

    /// The experiments that were made: which nodes were forced together.
    pub fn interventions(&self) -> Interventions {
        Interventions::new(self.dataset.table.columns().iter().map(|column| &column.forced[..]))
    }

    /// What was read from the table and the network files, in lines.
    pub fn input_lines(&self) -> Vec<String> {
        let table = self.dataset.description.to_string();
        let networks = self.config.beliefs.iter().zip(&self.networks);
        let networks = networks.filter_map(|(belief, network)| {
            Some(format!("belief {:?}: {}", belief.name(), network.as_ref()?))
        });
        table.lines().map(String::from).chain(networks).collect()
    }
}

/// Points at the `key` of `[data]` that is at fault, if one is.
fn blame_data(config: &Config, key: Option<&str>, error: impl Into<Error>) -> Error {
    match key {
        Some(key) => config.source.blame(&["data", key], error.into()).into(),
        None => error.into(),
    }
}

/// A named score says what integers must be.
fn data_settings(config: &Config) -> DataSettings {
    let mut settings = config.data.clone();
    settings.covariates.clone_from(&config.prior.adjust_for);
    settings.integers = settings.integers.or(match config.score.kind {
        Some(ScoreKind::Bdeu | ScoreKind::K2) => Some(Kind::Categorical),
        Some(ScoreKind::Bge | ScoreKind::Regression) => Some(Kind::Continuous),
        _ => None,
    });
    settings
}

fn variables(config: &Config, dataset: &Dataset) -> Result<Variables, ConfigError> {
    let in_data = |error| config.source.blame(&["data"], error);
    let mut variables = Variables::new(dataset.table.names()).map_err(in_data)?;
    for constant in dataset.description.variables.iter().filter(|variable| variable.constant) {
        variables.add_inert(&constant.name).map_err(in_data)?;
    }
    for (name, members) in &config.classes {
        variables
            .add_class(name, members)
            .map_err(|e| config.source.blame(&["classes", name], e))?;
    }
    Ok(variables)
}

fn blame_prior(config: &Config, error: PriorError) -> ConfigError {
    let key = match error {
        PriorError::RequiredCycle(_)
        | PriorError::RequiredAndForbidden(_)
        | PriorError::RequiredButRuledOut { .. }
        | PriorError::RequiredConstant(_)
        | PriorError::TooManyRequired { .. } => "require",
        PriorError::TwoTiers(_) => "tiers",
        PriorError::AllAdjusted => "adjust_for",
        PriorError::Name { key, .. } => key,
        _ => return config.source.blame(&["prior"], error),
    };
    config.source.blame(&["prior", key], error)
}

fn prior(
    config: &Config,
    variables: &Variables,
    timing: Timing,
    networks: &[Option<Matched>],
    adjusted: &[Node],
) -> Result<Prior, ConfigError> {
    let prior = config.prior.build(variables, timing).map_err(|e| blame_prior(config, e))?;
    let mut beliefs = Vec::new();
    for (index, (belief, network)) in config.beliefs.iter().zip(networks).enumerate() {
        // In a run that version 0.1 stored, each listed edge is wholly inside a `network`.
        let is_ungraded = matches!(belief.kind, BeliefKind::Network { .. })
            && network.as_ref().is_some_and(|network| network.numbers.is_none());
        let edges = network.iter().flat_map(|network| &network.edges).filter_map(|edge| {
            let weight = if is_ungraded { 1.0 } else { edge.weight };
            Some((Edge::new(variables.node(&edge.from)?, variables.node(&edge.to)?), weight))
        });
        let belief = belief.build_adjusted(variables, timing, &Vec::from_iter(edges), adjusted);
        let blame = |error| config.source.blame(&["belief", &index.to_string()], error);
        beliefs.push(belief.map_err(blame)?);
    }
    Ok(prior.with_beliefs(beliefs))
}
