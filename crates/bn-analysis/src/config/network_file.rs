//! The `file` of a belief.

use std::path::PathBuf;

use bn_data::{Matched, NameMap, NetworkFileError, NetworkSettings, read_network};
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
    /// For a name in the file, the variables that it stands for, as names or `*` patterns.
    #[serde(default)]
    pub names: NameMap,
    /// Overrides for the guesses.
    #[serde(flatten)]
    pub settings: NetworkSettings,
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
    /// The file's edges among the variables of these names.
    pub fn read(&self, variables: &[String]) -> Result<Matched, NetworkFileError> {
        let file = match self {
            Self::Path(path) => &FileTable { path: path.clone(), ..FileTable::default() },
            Self::Table(table) => &**table,
        };
        read_network(&file.path, &file.settings)?.matched(variables, &file.names)
    }

    pub(super) fn path_mut(&mut self) -> &mut PathBuf {
        match self {
            Self::Path(path) => path,
            Self::Table(table) => &mut table.path,
        }
    }
}
