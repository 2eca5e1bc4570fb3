//! From a table and beliefs to the posterior of a Bayesian network, its checks and its report.
//!
//! A [`Config`] and a table make a [`Model`], and a [`Run`] computes its posterior. No file is
//! needed, though a run can be [kept in a folder](Run::keep_in) as `bn` keeps it.
//!
//! ```
//! use bn_analysis::bn_score::{Column, Table, Values};
//! use bn_analysis::{Config, Control, Model, Run};
//!
//! let codes = [0, 1].repeat(10);
//! let column = |name| Column::new(name, Values::coded(2, codes.clone()));
//! let table = Table::new(vec![column("RAF"), column("MEK")])?;
//! let config: Config = "belief = [{ kind = 'edges', likely = ['RAF -> MEK'] }]".parse()?;
//!
//! let mut run = Run::new(Model::from_table(config, &table)?)?;
//! run.compute(&Control::new())?;
//! assert!(run.query("RAF -> MEK")?.estimate.probability > 0.7);
//! assert!(run.findings()?.html().contains("RAF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod compare;
pub mod config;
mod control;
mod difference;
mod effects;
mod error;
mod export;
pub mod findings;
mod fit;
mod fitting;
mod merge;
mod model;
mod prediction;
mod provenance;
mod query;
mod relations;
mod run;
mod shell;
mod store;
mod strengths;

pub use check::{CheckSettings, Checked, EdgeCount};
pub use compare::{Comparison, Measure};
pub use config::Config;
pub use control::{Control, Phase, Progress};
pub use difference::{Differences, EdgeDifference};
pub use effects::{AdjustmentSet, Effect, EffectProblem, EffectSettings, Size, significant};
pub use error::{Error, MergeProblem};
pub use export::{Export, ExportFormat, ExportProblem};
pub use findings::Findings;
pub use fit::Fit;
pub use model::Model;
pub use prediction::{PredictedColumn, Prediction};
pub use provenance::Provenance;
pub use query::Answer;
pub use run::Run;
pub use shell::shell_word;
pub use store::{FORMAT_VERSION, Folder, FolderError};
pub use {bn_data, bn_graph, bn_mcmc, bn_prior, bn_report, bn_score, indexmap};
