//! How to compute a posterior, as users write it.

use std::fmt;
use std::str::FromStr;

use derive_setters::Setters;
use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A way to compute the posterior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// `exact` where that is cheap or `gibbs` proves slower, and otherwise `gibbs`.
    #[default]
    Auto,
    /// Sums over all graphs.
    Exact,
    /// Block Gibbs sampling with single-edge moves, and jumps between distant modes.
    Gibbs,
    /// Single-edge Metropolis-Hastings.
    Mc3,
}

impl FromStr for Method {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The `[sampler]` table of a config.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Setters)]
#[setters(prefix = "with_")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SamplerSettings {
    /// How to compute the posterior.
    pub method: Method,
    /// The largest Monte Carlo standard error of any edge or query in a finished run.
    pub precision: f64,
    /// The limit in seconds.
    pub max_time: f64,
    /// The limit on each chain's iterations; by default there is none.
    pub iterations: Option<u64>,
    /// Fixes every random choice.
    pub seed: u64,
    /// The number of independent chains.
    pub chains: usize,
    /// For `mc3`: how strongly proposals favour graphs with a higher prior.
    pub proposal_strength: Option<f64>,
    /// Fixed temperatures for parallel tempering, rising from 1. By default there is no tempering.
    pub temperatures: Option<Vec<f64>>,
    /// With `temperatures`: the chance of proposing a swap in each iteration.
    pub swap_probability: f64,
    /// For `gibbs`: temper the likelihood, on a ladder that tunes itself.
    pub always_temper: bool,
}

impl Default for SamplerSettings {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            precision: 0.01,
            max_time: 600.0,
            iterations: None,
            seed: 1,
            chains: 4,
            proposal_strength: None,
            temperatures: None,
            swap_probability: 0.1,
            always_temper: false,
        }
    }
}

impl SamplerSettings {
    /// Fails with the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let require =
            |holds: bool, name, rule| holds.then_some(()).ok_or(Error::Setting { name, rule });
        require(
            self.precision > 0.0 && self.precision <= 0.5,
            "precision",
            "above 0 and at most 0.5",
        )?;
        require(self.max_time > 0.0, "max_time", "a positive number of seconds")?;
        require(self.iterations != Some(0), "iterations", "at least 1")?;
        require((2..=256).contains(&self.chains), "chains", "from 2 to 256")?;
        if let Some(strength) = self.proposal_strength {
            require((1.0..=1e6).contains(&strength), "proposal_strength", "from 1 to 1e6")?;
        }
        check_tempering(self.temperatures.as_deref().unwrap_or(&[1.0]), self.swap_probability)
    }
}

pub(crate) fn check_tempering(temperatures: &[f64], swap_probability: f64) -> Result<(), Error> {
    let rising = temperatures.is_sorted_by(|a, b| a < b && b.is_finite());
    if temperatures.first() != Some(&1.0) || !rising || temperatures.len() > 100 {
        let rule = "up to 100 numbers that start at 1 and rise";
        return Err(Error::Setting { name: "temperatures", rule });
    }
    if !(0.0..=1.0).contains(&swap_probability) {
        return Err(Error::Setting { name: "swap_probability", rule: "from 0 to 1" });
    }
    Ok(())
}
