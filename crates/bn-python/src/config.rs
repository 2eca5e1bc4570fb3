//! A config from a file, keyword arguments and networks in memory.

use std::path::PathBuf;
use std::sync::Arc;

use bn_analysis::Config;
use bn_analysis::config::{NetworkFile, Source};
use bn_data::network_from_columns;
use bn_prior::BeliefKind;
use pyo3::FromPyObject;
use toml::{Table, Value};

use crate::columns::Columns;
use crate::error::Failure;

/// A `Request` of `_keywords.py`.
#[derive(FromPyObject)]
pub struct Request {
    file: Option<PathBuf>,
    /// Each keyword, and the line of TOML that it stands for.
    lines: Vec<(String, String)>,
    /// The place of a belief, and the edges that stand for its `file`.
    networks: Vec<(usize, Columns)>,
}

impl Request {
    pub fn config(self) -> Result<Config, Failure> {
        let base = self.file.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let mut config = overridden(&base, &self.lines)?;
        for (index, mut columns) in self.networks {
            let kind = config.beliefs.get_mut(index).map(|belief| &mut belief.kind);
            if let Some(BeliefKind::Edges { file, .. } | BeliefKind::Network { file, .. }) = kind
                && let Some(NetworkFile::Table(file)) = file
            {
                let name = file.path.to_string_lossy();
                let network = network_from_columns(&name, &columns.take(), &file.settings);
                let blame = |error| Failure::config(format!("belief.{index}.file: {error}"));
                file.network = Some(Arc::new(network.map_err(blame)?));
            }
        }
        Ok(config)
    }
}

/// `base`, with each line's setting in place of its own.
pub fn overridden(base: &Config, lines: &[(String, String)]) -> Result<Config, Failure> {
    let mut whole = Table::try_from(base).map_err(|error| Failure::config(error.to_string()))?;
    for (keyword, line) in lines {
        let source = Source::new(line, keyword.as_ref());
        let blame = |error: bn_analysis::config::ConfigError| {
            Failure::config(format!("{keyword}: {}", error.message))
        };
        // Read alone, a line's mistake is known to be that keyword's.
        source.deserialize::<Config>().map_err(blame)?;
        for (key, value) in source.deserialize::<Table>().map_err(blame)? {
            // `table.key = value` sets one key, and `table = { .. }` the whole table.
            let is_one_key = line[key.len()..].starts_with('.');
            match (whole.get_mut(&key), value) {
                (Some(Value::Table(old)), Value::Table(new)) if is_one_key => old.extend(new),
                (_, value) => _ = whole.insert(key, value),
            }
        }
    }
    let mut config: Config = Source::new(&whole.to_string(), "keywords".as_ref()).deserialize()?;
    config.source = base.source.clone();
    Ok(config)
}
