//! The `bn` program: flags, signals and what the terminal says. `bn_analysis` does the work.
//!
//! It is a library only so that the Python package can hold the same program.

mod cli;
mod commands;
mod error;
mod files;
mod terminal;
mod watch;

pub use cli::main;
