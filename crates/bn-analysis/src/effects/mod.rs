//! The effect of setting one variable on others, averaged over graphs and parameters.

mod estimate;
mod question;
mod words;

use bn_data::Scalar;
pub(crate) use estimate::estimate;
pub use question::EffectProblem;
pub(crate) use question::Question;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use words::significant;

use crate::config::ConfigError;
use crate::{Error, Model, Run};

/// Which effect is wanted. It is also an `[[effect]]` of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EffectSettings {
    /// The variable that is set.
    pub cause: String,
    /// The variable that responds. Default: each of the others.
    pub outcome: Option<String>,
    /// The cause's value for reference. Default: its lower quartile, or its lowest level.
    pub from: Option<Scalar>,
    /// The value that it is set to instead. Default: its upper quartile, or its highest level.
    pub to: Option<Scalar>,
    /// The level of the outcome whose probability is wanted. Default: its highest, or the mean if it
    /// has more than two levels and they are numbers.
    pub level: Option<Scalar>,
    /// In a time course, for how many steps the cause is held before the outcome is read. Default: 1.
    pub steps: Option<usize>,
}

impl EffectSettings {
    /// The effect of `cause` on `outcome`, between the default values.
    pub fn new(cause: impl Into<String>, outcome: impl Into<String>) -> Self {
        Self { cause: cause.into(), outcome: Some(outcome.into()), ..Self::default() }
    }
}

/// The change in the mean of `outcome`, or in the probability of its `level`, when `cause` is set to
/// `to` in place of `from`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The variable that is set.
    pub cause: String,
    /// The variable that responds.
    pub outcome: String,
    /// A number, or the name of a level.
    pub from: Scalar,
    /// Likewise.
    pub to: Scalar,
    /// The level whose probability changes, unless it is the mean that does.
    pub level: Option<String>,
    /// In a time course, how long the cause is held.
    pub steps: Option<usize>,
    /// Over all graphs, those in which it is zero included.
    #[serde(flatten)]
    pub size: Size,
    /// The probability of a directed path from the cause to the outcome.
    pub probability_nonzero: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse: f64,
    /// Over the graphs that have such a path, if any was drawn.
    pub given_path: Option<Size>,
    /// The probability of a path from the outcome to the cause, under which the effect is zero. It
    /// is 0 in a time course, where one path does not rule out the other.
    pub probability_reversed: f64,
    /// The most probable sets that remove confounding, given a path. Only for a named outcome of a
    /// static network.
    pub adjustment_sets: Vec<AdjustmentSet>,
    /// Whether the run is finished.
    pub converged: bool,
    /// The defaults that were taken, and reasons for care.
    pub notes: Vec<String>,
}

/// A posterior mean and its central 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Size {
    pub mean: f64,
    pub lower: f64,
    pub upper: f64,
}

/// Variables that block every back-door path, and of which none can be spared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AdjustmentSet {
    /// Their names. There are none if nothing confounds.
    pub variables: Vec<String>,
    /// The share of the graphs with a path in which this is the set.
    pub probability: f64,
}

impl Model {
    /// Finds the mistakes in the config's effects before any work is done.
    pub(crate) fn check_effects(&self) -> Result<(), ConfigError> {
        for (index, settings) in self.config.effects.iter().enumerate() {
            let blame = |error| self.config.source.blame(&["effect", &index.to_string()], error);
            if self.dataset.scores.is_none() {
                Question::new(self, settings).map_err(blame)?;
            }
        }
        Ok(())
    }
}

impl Run {
    /// The effect on the outcome that `settings` names.
    pub fn effect(&self, settings: &EffectSettings) -> Result<Effect, Error> {
        settings.outcome.as_ref().ok_or(EffectProblem::NoOutcome)?;
        Ok(self.effects(settings)?.remove(0))
    }

    /// The same or, if it names none, the effect on every variable, the most probable first.
    pub fn effects(&self, settings: &EffectSettings) -> Result<Vec<Effect>, Error> {
        estimate(self.context(), self.posterior()?, settings)
    }
}
