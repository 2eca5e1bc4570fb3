//! Why an expression cannot be read.

use crate::NameError;

/// How deep parentheses and `not` may nest.
pub const MAX_NESTING: usize = 100;

/// Why an expression cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExpressionError {
    /// The text breaks the grammar.
    #[error("expected {expected} at character {column} of `{text}`")]
    Syntax {
        /// The expression.
        text: String,
        /// The place of the fault, counting characters from 1.
        column: usize,
        /// What the grammar needs there.
        expected: &'static str,
    },
    /// An entry in a list of edges is not `A -> B`.
    #[error("`{0}` is not one edge: write it as `A -> B`")]
    NotAnEdge(String),
    /// Nesting goes past [`MAX_NESTING`].
    #[error("the expression nests deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    /// A name is unknown.
    #[error(transparent)]
    Name(#[from] NameError),
}

impl ExpressionError {
    pub(super) fn syntax(text: &str, byte: usize, expected: &'static str) -> Self {
        Self::Syntax { text: text.to_owned(), column: text[..byte].chars().count() + 1, expected }
    }
}
