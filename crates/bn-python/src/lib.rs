//! `bninfer._native`: Python's objects in and out of `bn_analysis`. Users meet only the Python
//! package around it, in `python/bninfer`, whose `_native.pyi` has the types of what is here.

mod columns;
mod config;
mod error;
mod run;
mod table;
mod worker;

use pyo3::pymodule;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::run::Run;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `bn` program and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bn_cli::main(arguments))
    }
}
