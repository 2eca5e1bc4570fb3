//! The TOML config: each layer's own settings, side by side.

mod network_file;
mod source;

use std::path::{Path, PathBuf};

use bn_mcmc::SamplerSettings;
use bn_prior::{BeliefKind, BeliefSettings, PriorSettings};
use bn_score::ScoreSettings;
use indexmap::IndexMap;
pub use network_file::{FileTable, NetworkFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use source::{ConfigError, Source};

use crate::Error;
use crate::input::{DataSettings, read_text};

/// An analysis: the table, the model, the questions and how to answer them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Where the measurements are, and how to read and prepare them.
    pub data: DataSettings,
    /// The marginal likelihood.
    pub score: ScoreSettings,
    /// Named groups of variables, each a list of variables, `*` patterns and earlier classes.
    pub classes: IndexMap<String, Vec<String>>,
    /// The base prior and the hard constraints.
    pub prior: PriorSettings,
    /// Beliefs, each of which multiplies the prior by its strength to the power of its concordance.
    #[serde(rename = "belief", skip_serializing_if = "Vec::is_empty")]
    pub beliefs: Vec<BeliefSettings<NetworkFile>>,
    /// Named expressions whose probabilities are wanted.
    pub queries: IndexMap<String, String>,
    /// How to compute the posterior.
    pub sampler: SamplerSettings,
    /// The page and its figures.
    pub report: ReportSettings,
    /// The text that this was read from, for pointing at mistakes.
    #[serde(skip)]
    pub source: Source,
}

/// The `[report]` table of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReportSettings {
    /// The page's heading. Default: the table's file name.
    pub title: Option<String>,
    /// A mark for the page and every figure, such as "Simulated data".
    pub stamp: Option<String>,
    /// Leave out the page, the figures and the exports, which `bn report` writes later.
    pub skip: bool,
}

impl Config {
    /// Reads a config file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)
            .map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))?;
        Ok(Self::parse(&text, path)?)
    }

    /// Reads the text of the config file at `path`, to whose folder its paths are relative.
    pub fn parse(text: &str, path: &Path) -> Result<Self, ConfigError> {
        let source = Source::new(text, path);
        let mut config: Self = source.deserialize()?;
        let folder = path.parent().unwrap_or(path);
        config.paths().for_each(|path| *path = folder.join(&*path));
        Ok(Self { source, ..config })
    }

    /// The config with every default spelled out and every path absolute.
    pub fn to_toml(&self) -> String {
        let mut config = self.clone();
        for path in config.paths() {
            let absolute = std::path::absolute(&*path).unwrap_or_else(|_| path.clone());
            *path = absolute.to_string_lossy().as_ref().into();
        }
        toml::to_string(&config).expect("every setting has a TOML form")
    }

    /// The paths of the files to read, standard input aside.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let networks = self.beliefs.iter_mut().filter_map(|belief| match &mut belief.kind {
            BeliefKind::Edges { file, .. } | BeliefKind::Network { file, .. } => file.as_mut(),
            _ => None,
        });
        let paths = self.data.path.iter_mut().chain(networks.map(NetworkFile::path_mut));
        paths.filter(|path| path.as_os_str() != "-")
    }

    /// The tables that define the posterior and the questions, whatever files they came from.
    pub(crate) fn model_tables(&self) -> [(&'static str, String); 5] {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("every setting has a JSON form")
        }
        let mut config = self.clone();
        config.paths().for_each(|path| *path = PathBuf::new());
        [
            ("score", json(&config.score)),
            ("classes", json(&config.classes)),
            ("prior", json(&config.prior)),
            ("beliefs", json(&config.beliefs)),
            ("queries", json(&config.queries)),
        ]
    }
}
