//! Posterior probabilities of the edges and other features of a Bayesian network: exact where
//! that is cheap, and otherwise by Markov chains that tune themselves and say when they are done.
//!
//! ```
//! use bn_graph::{Edge, Timing};
//! use bn_mcmc::{SamplerSettings, Target, infer};
//! use bn_prior::{Base, Prior};
//! use bn_score::{Column, ScoreSettings, Table, Values};
//!
//! let table = Table::new(vec![
//!     Column::new("RAF", Values::coded(2, vec![0, 0, 0, 0, 1, 1, 1, 1])),
//!     Column::new("MEK", Values::coded(2, vec![0, 0, 0, 0, 1, 1, 1, 1])),
//!     Column::new("noise", Values::coded(2, vec![0, 1, 0, 1, 0, 1, 0, 1])),
//! ])?;
//! let score = ScoreSettings::default().build(&table)?;
//! let target = Target::new(score, Prior::new(3, Timing::Static, Base::Sparse))?;
//!
//! let posterior = infer(&target, &[], &SamplerSettings::default())?;
//! assert!(posterior.converged);
//! assert!(posterior.edges.get(Edge::new(0, 1)).probability > 0.45);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod block;
mod chain;
pub mod check;
mod error;
mod exact;
mod inference;
mod kernel;
mod lattice;
mod modes;
mod posterior;
mod problem;
mod progress;
mod ranking;
mod sampler;
mod settings;
mod tables;
mod target;
mod tempering;
pub mod testing;
mod walker;

pub use chain::Chain;
pub use error::Error;
pub use exact::{Exact, Obstacle};
pub use inference::{Checkpoint, Inference, infer};
pub use kernel::{BlockGibbs, CoveredEdges, EdgeMoves, Kernel, Mc3, Toggles};
pub use posterior::{
    Diagnostics, Disagreement, Doubts, Draw, Draws, EdgeProbabilities, Estimate, Link, Mixing,
    Odds, Posterior, RankedGraph, Remedy, Tempering, mean_and_error,
};
pub use progress::{Position, Progress};
pub use settings::{Method, SamplerSettings};
pub use target::{Heat, Target};
pub use walker::{Change, Revision, Walker};
pub use {bn_graph, bn_prior, bn_score, rand, rand_xoshiro};

/// The random number generator of every chain.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// Generators whose sequences overlap neither one another nor what is left of `rng`.
fn streams(rng: &mut Generator, count: usize) -> Vec<Generator> {
    let split = |_| {
        let stream = rng.clone();
        rng.jump();
        stream
    };
    (0..count).map(split).collect()
}

/// Asked often, from any thread, during long work: true means give up now.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);
