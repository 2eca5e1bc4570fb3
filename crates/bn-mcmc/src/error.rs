//! What can stop an inference from starting.

/// Why an inference cannot run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The score and the prior are about different graphs.
    #[error("the score and the prior differ in their number of variables or in being dynamic")]
    Mismatch,
    /// The smallest graph that the prior allows has no weight.
    #[error(
        "variable {0} cannot take its required parents alone: the score or the prior rules that out"
    )]
    Infeasible(usize),
    /// A setting is out of range.
    #[error("`{name}` must be {rule}")]
    Setting {
        /// Its key.
        name: &'static str,
        /// What it must be.
        rule: &'static str,
    },
    /// The problem is beyond the exact method.
    #[error("the exact method cannot take this problem: {0}")]
    NotExact(#[from] crate::exact::Obstacle),
    /// Each temperature would need a filling of its own.
    #[error(
        "tempering needs a complete table; do without it, or set `missing_cells = \"drop\"` under [data]"
    )]
    TemperedGaps,
    /// The caller asked to stop before there was a result.
    #[error("stopped before the result was ready")]
    Stopped,
    /// A checkpoint or a posterior belongs to another problem.
    #[error("the stored results belong to another model")]
    OtherModel,
}

impl Error {
    /// Fails with [`Self::Stopped`] if `stop` says so.
    pub(crate) fn unless_stopped(stop: crate::Stop<'_>) -> Result<(), Self> {
        if stop() { Err(Self::Stopped) } else { Ok(()) }
    }
}
