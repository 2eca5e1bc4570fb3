//! What can be wrong with a prior.

use bn_graph::{ExpressionError, NameError};

/// Why a prior or a belief cannot be built. Edges are written as in the config.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PriorError {
    /// An edge or an expression cannot be read.
    #[error(transparent)]
    Expression(#[from] ExpressionError),
    /// A name in `tiers` or `adjust_for` is unknown.
    #[error("`{key}`: {error}")]
    Name {
        /// The key of `[prior]`.
        key: &'static str,
        /// What is wrong with the name.
        error: NameError,
    },
    /// A variable is in two tiers.
    #[error("{0:?} is in two tiers; a tier of \"*\" alone takes the variables that no other has")]
    TwoTiers(String),
    /// `adjust_for` leaves no variable to learn about.
    #[error("`adjust_for` covers every variable")]
    AllAdjusted,
    /// A required edge has a constant column at one end.
    #[error("`{0}` is required, but a constant column can have no edges; remove it from `require`")]
    RequiredConstant(String),
    /// A required edge leads to an earlier tier, or into a variable that is adjusted for.
    #[error("`{edge}` is required, but `{key}` rules it out")]
    RequiredButRuledOut {
        /// The edge.
        edge: String,
        /// The key of `[prior]`.
        key: &'static str,
    },
    /// A static network was given an edge from a variable to itself.
    #[error("`{0}` joins a variable to itself, which only a dynamic network can")]
    SelfEdge(String),
    /// One belief holds an edge to be both likely and unlikely.
    #[error("`{0}` is both likely and unlikely: add it to `except` if it is likely")]
    Contradiction(String),
    /// An edge is both required and forbidden.
    #[error("`{0}` is both required and forbidden")]
    RequiredAndForbidden(String),
    /// The required edges form a cycle.
    #[error("the required edges form a cycle: {0}")]
    RequiredCycle(String),
    /// A variable has more required parents than `max_parents`.
    #[error("the required edges {edges} exceed `max_parents` = {limit}")]
    TooManyRequired {
        /// The required edges into the variable.
        edges: String,
        /// The limit.
        limit: usize,
    },
    /// A strength is below 1 or is not finite.
    #[error("`strength` must be a finite number of at least 1, but is {0}")]
    Strength(f64),
    /// A weight is too large or is not a number.
    #[error("the weight of `{0}` must be a number between -1e6 and 1e6")]
    Weight(String),
    /// `expected_edges` is not positive.
    #[error("`expected_edges` must be a positive number, but is {0}")]
    ExpectedEdges(f64),
    /// `expected_edges` was given with a base prior that has no use for it.
    #[error("`expected_edges` applies only to the sparse base prior")]
    ExpectedEdgesUnused,
    /// A belief states nothing.
    #[error("this kind of belief needs {0}")]
    Empty(&'static str),
}
