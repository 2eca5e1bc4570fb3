//! Choosing and building a score.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use bn_graph::Timing;
use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::categorical::{Dirichlet, MAX_ROWS, Pseudocounts};
use crate::continuous::{Bge, NormalWishart, Regression};
use crate::lagged::Lagged;
use crate::mixed::Mixed;
use crate::{LocalScore, NoData, Table, Values};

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
    /// Both kinds of column: Gaussian within each combination of categories.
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

/// The `[score]` table of a config.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ScoreSettings {
    /// By default `bdeu` for categorical columns, `bge` for continuous ones and `mixed` for both.
    pub kind: Option<ScoreKind>,
    /// The equivalent sample size of `bdeu` and `mixed`.
    pub ess: f64,
    /// Whether `bge` and `mixed` scale each continuous column to mean 0 and deviation 1.
    pub standardise: bool,
    /// The prior mean of `bge` and `mixed`. It matters only without `standardise`.
    pub prior_mean: PriorMean,
    /// The pseudo-rows behind the prior mean of `bge` and `mixed`.
    pub alpha_mu: f64,
    /// The Wishart degrees of freedom of `bge` and `mixed`: by default the number of continuous
    /// columns plus 2.
    pub alpha_w: Option<f64>,
}

impl Default for ScoreSettings {
    fn default() -> Self {
        Self {
            kind: None,
            ess: 1.0,
            standardise: true,
            prior_mean: PriorMean::Zero,
            alpha_mu: 1.0,
            alpha_w: None,
        }
    }
}

/// Why a score cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ScoreError {
    /// A categorical score met a continuous column.
    #[error(
        "the {0} score needs categorical columns, but {1:?} is continuous: \
         split it at its median, or use the bge or mixed score"
    )]
    NeedsCategories(ScoreKind, String),
    /// A continuous score met a categorical column.
    #[error(
        "the {0} score needs continuous columns, but {1:?} is categorical: \
         leave it out, or use the bdeu or mixed score"
    )]
    NeedsNumbers(ScoreKind, String),
    /// A hyperparameter is out of range.
    #[error("`{name}` must be above {above} and at most {MAX_HYPERPARAMETER}, but is {value}")]
    OutOfRange {
        /// Its key.
        name: &'static str,
        /// The exclusive lower limit.
        above: f64,
        /// Its value.
        value: f64,
    },
    /// A column's squares overflow.
    #[error("column {0:?} is too large to score as it is: standardise or rescale it")]
    TooLarge(String),
    /// A score is a function of complete rows.
    #[error("the table has missing cells; set `missing_cells = \"drop\"` to leave their rows out")]
    Gaps,
    /// The table has too many rows to count.
    #[error("the table has {0} rows, and the limit is {MAX_ROWS}")]
    TooManyRows(usize),
    /// A list of scores is malformed.
    #[error("the scores of variable {0} must be finite, and its parents must be other variables")]
    BadList(usize),
}

/// Beyond this, differences of log-gamma values lose their precision.
const MAX_HYPERPARAMETER: f64 = 1e9;

impl ScoreSettings {
    /// The kind that [`Self::build`] takes for `table`.
    pub fn kind_for(&self, table: &Table) -> ScoreKind {
        self.kind.unwrap_or(match continuous_columns(table) {
            0 => ScoreKind::Bdeu,
            count if count == table.columns().len() => ScoreKind::Bge,
            _ => ScoreKind::Mixed,
        })
    }

    /// The score of graphs on `table`, which honours its interventions and transitions.
    pub fn build(&self, table: &Table) -> Result<Arc<dyn LocalScore>, ScoreError> {
        let continuous = continuous_columns(table) as f64;
        let alpha_w = self.alpha_w.unwrap_or(continuous + 2.0);
        for (name, value, above) in [
            ("ess", self.ess, 0.0),
            ("alpha_mu", self.alpha_mu, 0.0),
            ("alpha_w", alpha_w, continuous + 1.0),
        ] {
            if !(value > above && value <= MAX_HYPERPARAMETER) {
                return Err(ScoreError::OutOfRange { name, above, value });
            }
        }
        if table.rows() > MAX_ROWS {
            return Err(ScoreError::TooManyRows(table.rows()));
        }
        if table.has_gaps() && self.kind != Some(ScoreKind::NoData) {
            return Err(ScoreError::Gaps);
        }
        let prior = NormalWishart::new(self, alpha_w - continuous);
        let kind = self.kind_for(table);
        match table.two_slices() {
            Some(slices) => Ok(Arc::new(Lagged(self.build_static(kind, prior, &slices)?))),
            None => self.build_static(kind, prior, table),
        }
    }

    fn build_static(
        &self,
        kind: ScoreKind,
        prior: NormalWishart,
        table: &Table,
    ) -> Result<Arc<dyn LocalScore>, ScoreError> {
        Ok(match kind {
            ScoreKind::Bdeu => Arc::new(Dirichlet::new(table, Pseudocounts::Spread(self.ess))?),
            ScoreKind::K2 => Arc::new(Dirichlet::new(table, Pseudocounts::One)?),
            ScoreKind::Bge => Arc::new(Bge::new(table, prior)?),
            ScoreKind::Regression => Arc::new(Regression::new(table)?),
            ScoreKind::Mixed => Arc::new(Mixed::new(table, self.ess, prior)?),
            ScoreKind::NoData => {
                Arc::new(NoData { nodes: table.columns().len(), timing: Timing::Static })
            }
        })
    }
}

fn continuous_columns(table: &Table) -> usize {
    table.columns().iter().filter(|column| matches!(column.values, Values::Continuous(_))).count()
}
