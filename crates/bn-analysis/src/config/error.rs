//! A mistake in a config, and where it is.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A mistake in a config. It is shown with its line where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{shown}")]
#[non_exhaustive]
pub struct ConfigError {
    /// What is wrong.
    pub message: String,
    /// The keys that lead to the setting, where a number picks from a list. Empty if the text
    /// does not parse.
    pub keys: Vec<String>,
    /// Where it stands, if the config was read from text.
    pub place: Option<Box<Place>>,
    pub(super) shown: String,
}

/// A place in a config file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl ConfigError {
    pub(super) fn new(message: String) -> Self {
        Self { shown: message.clone(), message, keys: Vec::new(), place: None }
    }

    pub(super) fn unreadable(path: &Path, problem: &impl Display) -> Self {
        Self::new(format!("{}: {problem}", path.display()))
    }
}
