//! Why a command fails.

use std::io;
use std::path::{Path, PathBuf};

use bn_analysis::FolderError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Analysis(bn_analysis::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The arguments do not go together.
    #[error("{0}")]
    Usage(String),
}

impl<E: Into<bn_analysis::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Analysis(error.into())
    }
}

impl Error {
    /// Blames a failed write on `path`.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    /// 1 if the machine failed, and 2 if the input is at fault.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Write { .. } | Self::Threads(_) => 1,
            Self::Analysis(bn_analysis::Error::Folder(FolderError::Write { .. })) => 1,
            _ => 2,
        }
    }
}
