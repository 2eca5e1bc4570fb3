//! Why a score cannot be built.

use crate::ScoreKind;
use crate::table::MAX_ROWS;

/// Why a score cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// A categorical score met a continuous column.
    #[error(
        "the {0} score needs categorical columns, but {1:?} is continuous: \
         split it at its median, or use the bge or mixed score"
    )]
    NeedsCategories(ScoreKind, String),
    /// A continuous score met a categorical column.
    #[error(
        "the {0} score needs continuous columns, but {1:?} is categorical: \
         leave it out, or use the bdeu or mixed score"
    )]
    NeedsNumbers(ScoreKind, String),
    /// A hyperparameter is out of range.
    #[error("`{name}` must be above {above} and at most {MAX_HYPERPARAMETER}, but is {value}")]
    OutOfRange {
        /// Its key.
        name: &'static str,
        /// The exclusive lower limit.
        above: f64,
        /// Its value.
        value: f64,
    },
    /// A column's squares overflow.
    #[error("column {0:?} is too large to score as it is: standardise or rescale it")]
    TooLarge(String),
    /// The score, or the use that is made of it, needs complete rows.
    #[error(
        "the table has missing cells, and this needs complete rows; set `missing_cells = \"drop\"` under [data] to leave the others out"
    )]
    Gaps,
    /// Every cell of a column is missing.
    #[error("column {0:?} has no value")]
    Empty(String),
    /// The table has too many rows to count.
    #[error("the table has {0} rows, and the limit is {MAX_ROWS}")]
    TooManyRows(usize),
    /// A list of scores is malformed.
    #[error("the scores of variable {0} must be finite, and its parents must be other variables")]
    BadList(usize),
}

/// Beyond this, differences of log-gamma values lose their precision.
pub(crate) const MAX_HYPERPARAMETER: f64 = 1e9;
