//! What can be wrong with a BIF file.

use crate::file::ReadProblem;

/// Why a file holds no BIF network.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BifProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error("line {line}: {message}")]
    Invalid { line: usize, message: String },
    #[error("variable {0:?} has no `probability` block")]
    NoTable(String),
    #[error("the edge from {0:?} to {1:?} closes a cycle")]
    Cycle(String, String),
}
