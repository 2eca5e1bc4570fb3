//! Choosing and building a score.

use std::borrow::Cow;
use std::sync::Arc;

use derive_setters::Setters;
use serde::{Deserialize, Serialize};

use crate::continuous::NormalWishart;
use crate::error::MAX_HYPERPARAMETER;
use crate::recipe::Recipe;
use crate::table::MAX_ROWS;
use crate::{Column, LocalScore, PriorMean, ScoreError, ScoreKind, Table};

/// The `[score]` table of a config.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Setters)]
#[setters(prefix = "with_")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScoreSettings {
    /// By default `mixed`.
    pub kind: Option<ScoreKind>,
    /// Whether `mixed` takes the ranks of measurements. If not, they stay on their own scale.
    pub ranks: bool,
    /// The equivalent sample size of `bdeu` and `mixed`.
    pub ess: f64,
    /// Whether `bge`, and `mixed` without `ranks`, scale each continuous column to mean 0 and deviation 1.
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
            ranks: true,
            ess: 1.0,
            standardise: true,
            prior_mean: PriorMean::Zero,
            alpha_mu: 1.0,
            alpha_w: None,
        }
    }
}

impl ScoreSettings {
    /// The kind of score, which by default is `mixed`.
    pub fn kind(&self) -> ScoreKind {
        self.kind.unwrap_or(ScoreKind::Mixed)
    }

    /// The score of graphs on `table`, which honours its interventions and transitions.
    pub fn build(&self, table: &Table) -> Result<Arc<dyn LocalScore>, ScoreError> {
        if table.has_gaps() && self.kind() != ScoreKind::NoData {
            return Err(ScoreError::Gaps);
        }
        let (recipe, table) = self.recipe(table)?;
        recipe.score(&table)
    }

    /// How to score `table`, and the table on the scale of that score.
    pub(crate) fn recipe<'a>(
        &self,
        table: &'a Table,
    ) -> Result<(Recipe, Cow<'a, Table>), ScoreError> {
        let continuous = table.columns().iter().filter_map(Column::numbers).count() as f64;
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
        let ranks = self.ranks && self.kind() == ScoreKind::Mixed;
        let standardise = self.standardise || ranks;
        let prior =
            NormalWishart::new(standardise, self.prior_mean, self.alpha_mu, alpha_w - continuous);
        Recipe::new(self.kind(), table, ranks, self.ess, prior)
    }
}
