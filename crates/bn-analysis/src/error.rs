//! Why an analysis fails.

use bn_data::{FileError, GraphError, ScoresProblem, TableFileError, TableProblem};

use crate::config::ConfigError;
use crate::store::FolderError;

/// Why an analysis fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    TableFile(#[from] TableFileError),
    #[error(transparent)]
    Table(#[from] TableProblem),
    #[error(transparent)]
    Scores(#[from] FileError<ScoresProblem>),
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[error(transparent)]
    Simulation(#[from] bn_score::simulate::SimulateError),
    #[error(transparent)]
    Expression(#[from] bn_graph::ExpressionError),
    #[error(transparent)]
    Inference(#[from] bn_mcmc::Error),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Effect(#[from] crate::EffectProblem),
    #[error(transparent)]
    Export(#[from] crate::ExportProblem),
    #[error(
        "this needs the score's parameters, and the run's score has none; use a run on a table"
    )]
    NoParameters,
    #[error("the run is of a time course, and its config names no `time` column for new rows")]
    NoTimes,
    #[error("row {row}: {variable:?} took only two values in the run, and this is neither")]
    ThirdValue { row: usize, variable: String },
    #[error("cannot compare the runs: {0}")]
    Incomparable(&'static str),
    #[error("the run has no result yet; continue it with `bn resume`")]
    NoResult,
    #[error("the run shows the prior alone; use a run on data")]
    PriorOnly,
    #[error("this is a merged run: resume the runs that it came from, and merge them again")]
    Merged,
    /// The runs are given by their places in the list, from 0.
    #[error("cannot merge runs {} and {}: {problem}", runs[0] + 1, runs[1] + 1)]
    Merge { runs: [usize; 2], problem: MergeProblem },
}

/// Why two runs cannot be pooled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MergeProblem {
    #[error("their models differ in the {0}")]
    Differ(&'static str),
    #[error("both used seed {0}; give each its own")]
    SameSeed(u64),
    #[error("the latter has no result yet; continue it with `bn resume`")]
    NoResult,
}
