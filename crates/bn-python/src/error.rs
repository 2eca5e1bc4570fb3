//! Failures as the exceptions of `bninfer.errors`.

use bn_analysis::Error;
use pyo3::{PyErr, import_exception};

import_exception!(bninfer.errors, ConfigError);
import_exception!(bninfer.errors, ExpressionError);
import_exception!(bninfer.errors, FolderError);
import_exception!(bninfer.errors, InputError);
import_exception!(bninfer.errors, NoResultError);
import_exception!(bninfer.errors, TableError);

/// An exception, which `?` makes of any error of an analysis.
pub struct Failure(PyErr);

impl Failure {
    pub fn config(message: String) -> Self {
        Self(ConfigError::new_err(message))
    }

    pub fn input(message: String) -> Self {
        Self(InputError::new_err(message))
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let message = error.to_string();
        Self(match error {
            // With no line of a file to show, the keys say where the mistake is.
            Error::Config(error) if error.place.is_none() && !error.keys.is_empty() => {
                ConfigError::new_err(format!("{}: {message}", error.keys.join(".")))
            }
            Error::Config(_) => ConfigError::new_err(message),
            Error::Table(_) | Error::TableFile(_) | Error::Scores(_) => {
                TableError::new_err(message)
            }
            Error::Expression(_) => ExpressionError::new_err(message),
            Error::Folder(_) => FolderError::new_err(message),
            Error::NoResult => {
                NoResultError::new_err("the run has no result yet; continue it with `resume()`")
            }
            _ => InputError::new_err(message),
        })
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
