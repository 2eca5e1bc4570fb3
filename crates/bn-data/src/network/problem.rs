//! What can be wrong with a network file.

use crate::file::{FileError, ReadProblem};
use crate::limits::MAX_EDGES;
use crate::names::{UnknownName, list};

/// Why a file gives no [`Network`](crate::Network), or none that fits the variables.
pub type NetworkFileError = FileError<NetworkProblem>;

/// What can be wrong with a network file. Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum NetworkProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error("it holds no edges")]
    NoEdges,
    #[error("it holds more than the limit of {MAX_EDGES} edges")]
    TooLarge,
    #[error("line {line} lacks one end of its edge; complete it, or set `format` or `delimiter`")]
    Incomplete { line: u64 },
    #[error("line {line} should have the form `{form}`")]
    Malformed { line: u64, form: &'static str },
    #[error(
        "line {line}, column {column}: {cell:?} is not a finite number; correct it, or set `decimal`"
    )]
    NotANumber { line: u64, column: usize, cell: String },
    #[error(
        "the numbers{}, from {lowest:?} to {highest:?}, could mean several things; say which, as in `file = {{ path = {file:?}, {example} }}`. \
         `numbers` is \"ignore\", \"presence\", \"sign\", \"probability\", \"p-value\", \"weight\" or \"gcastle\"; for other scores, set `scale = [WEAKEST, STRONGEST]`",
        column.as_ref().map(|name| format!(" under {name:?}")).unwrap_or_default()
    )]
    UnknownMeaning {
        column: Option<Box<str>>,
        lowest: f64,
        highest: f64,
        file: Box<str>,
        example: &'static str,
    },
    #[error("line {line}: {value} is not {expected}; correct it, or set `numbers` or `scale`")]
    OutOfRange { line: u64, value: f64, expected: &'static str },
    #[error(
        "scores need `scale = [WEAKEST, STRONGEST]`, two different numbers, and no other `numbers`"
    )]
    BadScale,
    #[error("`numbers` or `scale` is set, but no column holds numbers; name one with `weight`")]
    NoNumbers,
    #[error("line {line} does not fit a square matrix with one row for each name in the header")]
    NotSquare { line: u64 },
    #[error(
        "line {line}: cannot tell which columns are the ends of the edges; set `from` and `to` to their names, or `format`"
    )]
    UnknownLayout { line: u64 },
    #[error("among the columns, {0}")]
    UnknownColumn(UnknownName),
    #[error("the name map: among the variables, {0}")]
    UnknownVariable(UnknownName),
    #[error("no line holds both a name of the network and a variable of the table")]
    UselessNameMap,
    #[error(
        "none of its {edges} edges joins two variables: it names {}, and the table has {}; give a name map",
        list(file_names),
        list(variables)
    )]
    NoMatch { edges: usize, file_names: Vec<String>, variables: Vec<String> },
}
