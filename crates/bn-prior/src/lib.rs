//! Priors on graphs: a base prior, hard constraints and beliefs, each of which multiplies the
//! prior by `strength ^ concordance` (Mukherjee and Speed, PNAS 2008).
//!
//! ```
//! use bn_graph::{Dag, Edge, Timing};
//! use bn_prior::{Base, Belief, InDegree, Prior};
//!
//! let few_parents = Belief::new("few parents", InDegree { limit: 1 }, 100.0)?;
//! let prior = Prior::new(3, Timing::Static, Base::Flat).with_belief(few_parents);
//!
//! let collider = Dag::from_edges(3, Timing::Static, [Edge::new(0, 2), Edge::new(1, 2)])?;
//! assert_eq!(prior.log_weight(&collider), -100_f64.ln());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base;
mod beliefs;
mod concordance;
mod design;
mod error;
mod patterns;
mod prior;
mod settings;

pub use base::Base;
pub use beliefs::{
    BeliefKind, BeliefSettings, ClassLinks, EdgeWeights, InDegree, ScaleFree, Strength,
};
pub use bn_graph;
pub use concordance::{Belief, Concordance, StandIn};
pub use error::PriorError;
pub use prior::{Prior, Tally};
pub use settings::PriorSettings;
