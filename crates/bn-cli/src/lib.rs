//! The bn program: posterior probabilities of edges and paths from a table and beliefs.

pub mod input;

pub mod export;
pub mod figure;
pub mod report;
