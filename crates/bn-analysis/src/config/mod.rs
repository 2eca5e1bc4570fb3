//! The TOML config: each layer's own settings, side by side.

mod error;
mod network_file;
mod source;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use bn_mcmc::SamplerSettings;
use bn_prior::{BeliefKind, BeliefSettings, PriorSettings};
use bn_score::ScoreSettings;
use derive_setters::Setters;
pub use error::{ConfigError, Place};
use indexmap::IndexMap;
pub use network_file::{FileTable, Names, NetworkFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use source::Source;

use bn_data::{DataSettings, Paths, read_text};

/// A run of more seconds than this waits for the disk, and sets aside this long for that.
pub(crate) const WORTH_SYNCING: f64 = 1.0;
const SYNCING: f64 = 0.05;

/// An analysis: the table, the model, the questions and how to answer them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(prefix = "with_")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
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
    /// Effects to show in the report.
    #[serde(rename = "effect", skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<crate::EffectSettings>,
    /// How to compute the posterior.
    pub sampler: SamplerSettings,
    /// The page and its figures.
    pub report: ReportSettings,
    /// The text that this was read from, for pointing at mistakes.
    #[serde(skip)]
    pub source: Source,
}

/// The `[report]` table of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(prefix = "with_")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportSettings {
    /// The page's heading. Default: the table's file name.
    pub title: Option<String>,
    /// A mark for the page and every figure, such as "Simulated data".
    pub stamp: Option<String>,
    /// Leave out the page, the figures and the exports, which `bn report` writes later.
    pub skip: bool,
}

/// Paths in the text are relative to the working folder.
impl FromStr for Config {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::parse(text, Path::new("config"))
    }
}

impl Config {
    /// The JSON Schema of a config, for editors.
    pub fn schema() -> String {
        format!("{:#}", schemars::schema_for!(Self).as_value())
    }

    /// Reads a config file.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let text = read_text(path).map_err(|problem| ConfigError::unreadable(path, &problem))?;
        Self::parse(&text, path)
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
        self.toml_with_paths(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()))
    }

    /// The same with bare file names, for a page that may be sent to others.
    pub fn to_shareable_toml(&self) -> String {
        self.toml_with_paths(|path| path.file_name().unwrap_or_default().into())
    }

    fn toml_with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> String {
        let mut config = self.clone();
        config.paths().for_each(|path| *path = change(path).to_string_lossy().as_ref().into());
        toml::to_string(&config).expect("every setting has a TOML form")
    }

    /// The seconds after which computing must stop, for the results of a network of `nodes`
    /// variables to be written within `max_time`.
    pub(crate) fn deadline(&self, nodes: usize) -> f64 {
        let (nodes, limit) = (nodes as f64, self.sampler.max_time);
        // Seconds: fixed, for each pair, and for each variable once the store of draws is full.
        // Until it is full, the draws and parent sets cost at most a share of the time they took.
        let (fixed, per_pair, per_node, share) =
            if self.report.skip { (4e-4, 4e-8, 1e-3, 0.08) } else { (5e-3, 5e-7, 4e-3, 0.25) };
        let writing = fixed + per_pair * nodes * nodes + (per_node * nodes).min(share * limit);
        let syncing = if limit > WORTH_SYNCING { SYNCING } else { 0.0 };
        (limit - writing - syncing).max(limit / 2.0)
    }

    /// The paths of the files to read, standard input aside.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let networks = self.beliefs.iter_mut().filter_map(|belief| match &mut belief.kind {
            BeliefKind::Edges { file, .. } | BeliefKind::Network { file, .. } => file.as_mut(),
            _ => None,
        });
        let paths = self.data.path.iter_mut().flat_map(Paths::as_mut_slice);
        let paths = paths.chain(networks.flat_map(NetworkFile::paths_mut));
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
