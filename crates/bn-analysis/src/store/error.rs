//! Why a run folder cannot be used.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{CHECK, MODEL};

/// Why a run folder cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FolderError {
    #[error("{0} is not empty; choose another `--out`, or replace its run with `--force`")]
    NotEmpty(PathBuf),
    #[error(
        "{0} is not part of a run, or has been edited since, and bn would overwrite it; move it away first"
    )]
    Foreign(PathBuf),
    #[error("{0} is a file, and `--out` needs a folder")]
    NotAFolder(PathBuf),
    #[error("another bn process is writing to {0}; wait for it to end")]
    Locked(PathBuf),
    #[error("{0} is not a run folder: it has no {MODEL}")]
    NotARun(PathBuf),
    #[error("{0} is damaged, or belongs to another run; {fix}", fix = repair(.0))]
    Damaged(PathBuf),
    #[error(
        "{0} has a format that this bn cannot read; use the version named in its first line, or a later one"
    )]
    OtherVersion(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: Arc<io::Error> },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: Arc<io::Error> },
}

impl FolderError {
    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause: cause.into() }
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause: cause.into() }
    }
}

fn repair(path: &Path) -> &'static str {
    if path.ends_with(MODEL) {
        "restore it, or start again with `bn infer`"
    } else if path.ends_with(CHECK) {
        "`bn check` computes it again"
    } else {
        "delete it, and `bn resume` computes it again"
    }
}
