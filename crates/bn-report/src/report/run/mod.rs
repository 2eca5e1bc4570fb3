//! The report of one run: its plain data, and a file for each part of the page.

mod beliefs;
mod convergence;
mod data;
mod edges;
mod effects;
mod graphs;
mod network;
mod reliability;
mod rows;
mod whole;

pub use data::*;
