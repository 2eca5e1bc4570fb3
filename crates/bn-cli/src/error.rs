//! Why a command fails.

use std::io;
use std::path::{Path, PathBuf};

use crate::config::ConfigError;
use crate::input::jkl::JklProblem;
use crate::input::{BifProblem, FileError, NetworkFileError, TableFileError};
use crate::run::FolderError;

/// Why a command fails.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Table(#[from] TableFileError),
    #[error(transparent)]
    Network(#[from] NetworkFileError),
    #[error(transparent)]
    Bif(#[from] FileError<BifProblem>),
    #[error(transparent)]
    Scores(#[from] FileError<JklProblem>),
    #[error(transparent)]
    Simulation(#[from] bn_score::simulate::SimulateError),
    #[error(transparent)]
    Expression(#[from] bn_graph::ExpressionError),
    #[error(transparent)]
    Inference(#[from] bn_mcmc::Error),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The arguments do not go together.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    /// Blames a failed read on `path`.
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    /// Blames a failed write on `path`.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    /// 1 if the machine failed, and 2 if the input is at fault.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Write { .. } | Self::Threads(_)) { 1 } else { 2 }
    }
}
