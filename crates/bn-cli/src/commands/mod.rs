//! One file for each command.

mod answer;
pub mod check;
pub mod compare;
pub mod effect;
pub mod export;
mod flags;
pub mod infer;
pub mod init;
pub mod merge;
pub mod predict;
pub mod query;
pub mod report;
pub mod resume;
pub mod score;
pub mod simulate;
