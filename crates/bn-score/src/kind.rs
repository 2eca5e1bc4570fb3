//! The choices among scores.

use std::fmt;
use std::str::FromStr;

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

/// A family of marginal likelihoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ScoreKind {
    /// Categorical columns, with `ess` pseudo-rows spread evenly over each table of counts.
    Bdeu,
    /// Categorical columns, with one pseudo-row in every cell.
    K2,
    /// Continuous columns, linear and Gaussian.
    Bge,
    /// Continuous columns: a g-prior regression on all products of the parents.
    Regression,
    /// Any mix of columns: counts for categories, and a Gaussian model on the ranks of measurements.
    Mixed,
    /// Ignores the values, which shows what the prior alone implies.
    #[serde(rename = "none")]
    NoData,
}

impl FromStr for ScoreKind {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for ScoreKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Where the Gaussian scores expect each column's mean to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum PriorMean {
    /// At zero.
    #[default]
    Zero,
    /// At the column's own mean.
    Sample,
}
