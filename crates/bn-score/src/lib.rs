//! Typed tables and local marginal likelihoods for Bayesian networks.

mod table;

pub use table::{Column, MAX_LEVELS, Table, TableError, Transition, Values};
