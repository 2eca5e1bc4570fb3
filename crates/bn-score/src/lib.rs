//! Typed tables, and the local marginal likelihoods that score a Bayesian network on them.
//!
//! ```
//! use bn_graph::ParentSet;
//! use bn_score::{Column, ScoreSettings, Table, Values};
//!
//! let table = Table::new(vec![
//!     Column::new("RAF", Values::coded(2, vec![0, 0, 0, 1, 1, 1])),
//!     Column::new("MEK", Values::coded(2, vec![0, 0, 0, 1, 1, 1])),
//! ])?;
//! let score = ScoreSettings::default().build(&table)?;
//! assert!(score.score(1, &ParentSet::from_iter([0])) > score.score(1, &ParentSet::new()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod categorical;
mod continuous;
mod error;
mod gaps;
mod kind;
mod lagged;
mod local_score;
mod mixed;
pub mod parameters;
mod recipe;
mod settings;
pub mod simulate;
mod table;
mod tabulated;
pub mod transform;

pub use cache::{ExtensionCache, ScoreCache};
pub use error::ScoreError;
pub use gaps::Incomplete;
pub use kind::{PriorMean, ScoreKind};
pub use local_score::{Cost, LocalScore, NoData, SetScore};
pub use mixed::ranks::normal_quantile;
pub use settings::ScoreSettings;
pub use table::{Column, MAX_LEVELS, MISSING_CODE, Table, TableError, Transition, Values};
pub use tabulated::Tabulated;
pub use {bn_graph, rand};
