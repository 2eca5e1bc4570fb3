//! Directed acyclic graphs for Bayesian networks: single-edge moves, features and their
//! expression language, equivalence classes and enumeration. No data and no probabilities.
//!
//! ```
//! use bn_graph::{Dag, Edge, Feature, Variables};
//!
//! let variables = Variables::new(["RAF", "MEK", "ERK"])?;
//! let mut graph = Dag::new(3);
//! graph.add(Edge::new(0, 1))?;
//! graph.add(Edge::new(1, 2))?;
//! assert!(graph.add(Edge::new(2, 0)).is_err());
//!
//! let indirect = Feature::parse("RAF ~> ERK and not RAF -> ERK", &variables)?;
//! assert!(indirect.holds(&graph));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod causal;
mod dag;
mod edge;
mod enumerate;
mod equivalence;
mod feature;
mod moves;
mod node_set;
mod packed;
mod parent_set;
mod roc;
mod spreadsheet;
mod variables;

pub use causal::Relations;
pub use dag::{Dag, EditError};
pub use edge::{Edge, Move, Timing};
pub use enumerate::{count_dags, for_each_dag};
pub use equivalence::{Cpdag, Interventions, hamming_distance};
pub use feature::{Case, ExpressionError, Feature, MAX_NESTING, parse_edge_pattern, quote};
pub use moves::Neighbourhood;
pub use node_set::NodeSet;
pub use packed::PackedDag;
pub use parent_set::ParentSet;
pub use roc::{Roc, RocPoint};
pub use spreadsheet::{protect, unprotect};
pub use variables::{NameError, Variables, closest_name, matches_pattern};

/// A variable, by its position.
pub type Node = usize;

/// The most nodes that a graph can have. It lets compact forms store a node in 16 bits.
pub const MAX_NODES: usize = u16::MAX as usize;
