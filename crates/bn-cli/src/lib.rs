//! The bn program: posterior probabilities of edges and paths from a table and beliefs.
//!
//! A [`Config`] and the files that it names make a [`Model`], which `bn_mcmc` takes from there.
//!
//! ```
//! use bn_cli::{Config, Model};
//!
//! let folder = tempfile::tempdir()?;
//! let rows = "on,on\noff,off\n".repeat(10) + "on,off\n";
//! std::fs::write(folder.path().join("cells.csv"), format!("RAF,MEK\n{rows}"))?;
//! let text = "data.path = 'cells.csv'\nqueries.joined = 'RAF -- MEK'";
//!
//! let model = Model::load(Config::parse(text, &folder.path().join("bn.toml"))?)?;
//! let posterior = bn_mcmc::infer(&model.target, &model.queries, &model.config.sampler)?;
//! assert!(posterior.queries[0].probability > 0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod check;
pub mod commands;
pub mod config;
mod error;
pub mod export;
pub mod figure;
mod fit;
pub mod input;
mod model;
pub mod output;
pub mod report;
pub mod run;

pub use config::Config;
pub use error::Error;
pub use fit::Fit;
pub use model::Model;
