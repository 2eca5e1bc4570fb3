//! One file for each command.

pub mod check;
pub mod compare;
mod flags;
pub mod infer;
pub mod init;
pub mod merge;
pub mod query;
pub mod report;
pub mod resume;
pub mod score;
pub mod simulate;
