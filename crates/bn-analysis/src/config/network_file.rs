//! The `file` of a belief.

use std::path::PathBuf;
use std::sync::Arc;

use bn_data::{
    InputColumn, Matched, NameMap, Network, NetworkFileError, NetworkSettings,
    network_from_columns, read_network,
};
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A file of edges: its path, or a table with the path and how to read it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum NetworkFile {
    /// Everything else is guessed.
    Path(PathBuf),
    /// The path with overrides.
    Table(Box<FileTable>),
}

/// A file of edges and how to read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a path, or a table with `path`")]
pub struct FileTable {
    /// The file.
    pub path: PathBuf,
    /// The variables that the file's names stand for.
    #[serde(default)]
    pub names: Names,
    /// What the file does not say of itself.
    #[serde(flatten)]
    pub settings: NetworkSettings,
    /// The edges, if they were given in memory. `path` is then only their name.
    #[serde(skip)]
    pub network: Option<Arc<Network>>,
}

/// The variables that a network's names stand for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`names` is a path, or a table such as { MAPK1 = [\"ERK*\"] }")]
pub enum Names {
    /// For each name, its variables, as names or `*` patterns.
    Map(NameMap),
    /// A table with the names in one column and the variables in another.
    File(PathBuf),
}

impl Default for Names {
    fn default() -> Self {
        Self::Map(NameMap::new())
    }
}

// A derived implementation would hide which key of the table is wrong.
impl<'de> Deserialize<'de> for NetworkFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(path) => Ok(Self::Path(path.into())),
            table => table.try_into().map(Self::Table).map_err(|e| D::Error::custom(e.message())),
        }
    }
}

impl NetworkFile {
    /// An edge list or an adjacency matrix in memory, read as its CSV file of this `name` would be.
    pub fn from_columns(
        name: &str,
        columns: &[InputColumn],
        settings: NetworkSettings,
        names: NameMap,
    ) -> Result<Self, NetworkFileError> {
        let network = Some(Arc::new(network_from_columns(name, columns, &settings)?));
        let names = Names::Map(names);
        Ok(Self::Table(Box::new(FileTable { path: name.into(), names, settings, network })))
    }

    /// The file's edges among the variables of these names.
    pub fn read(&self, variables: &[String]) -> Result<Matched, NetworkFileError> {
        let file = match self {
            Self::Path(path) => &FileTable { path: path.clone(), ..FileTable::default() },
            Self::Table(table) => &**table,
        };
        let network = match &file.network {
            Some(network) => network.clone(),
            None => Arc::new(read_network(&file.path, &file.settings)?),
        };
        match &file.names {
            Names::Map(map) => network.matched(variables, map),
            Names::File(path) => {
                network.matched(variables, &network.read_name_map(path, variables)?)
            }
        }
    }

    pub(super) fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::Path(path) => vec![path],
            Self::Table(table) => match &mut table.names {
                Names::File(names) => vec![&mut table.path, names],
                Names::Map(_) => vec![&mut table.path],
            },
        }
    }
}
