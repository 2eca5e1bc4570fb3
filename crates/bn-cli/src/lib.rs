//! The bn program: posterior probabilities of edges and paths from a table and beliefs.
//!
//! A [`Config`] and the files that it names make a [`Model`], which `bn_mcmc` takes from there.
//!
//! ```no_run
//! use bn_cli::{Config, Model};
//!
//! let model = Model::load(Config::read("examples/egfr.toml".as_ref())?)?;
//! let posterior = bn_mcmc::infer(&model.target, &model.queries, &model.config.sampler)?;
//! # Ok::<(), bn_cli::Error>(())
//! ```

pub mod check;
pub mod commands;
pub mod config;
mod error;
pub mod export;
pub mod figure;
pub mod input;
mod model;
pub mod output;
pub mod report;
pub mod run;

pub use config::Config;
pub use error::Error;
pub use model::Model;
