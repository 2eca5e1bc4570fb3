//! The prior before any belief.

use std::str::FromStr;

use bn_graph::Timing;
use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

/// A weight on each node's number of parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Base {
    /// Each edge costs a factor: the expected number of edges over the possible number.
    #[default]
    Sparse,
    /// Each number of parents has the same total weight.
    Fair,
    /// Every graph has the same weight.
    Flat,
}

impl Base {
    /// The log weight of one parent set of each size, from none to all candidates.
    pub(crate) fn log_weights(self, nodes: usize, timing: Timing, expected_edges: f64) -> Vec<f64> {
        let candidates = nodes.saturating_sub(usize::from(timing == Timing::Static));
        let step = |size: usize| match self {
            Self::Sparse => (expected_edges / (nodes * candidates) as f64).ln(),
            Self::Fair => (size as f64 / (candidates + 1 - size) as f64).ln(),
            Self::Flat => 0.0,
        };
        let mut weights = vec![0.0];
        (1..=candidates).for_each(|size| weights.push(weights[size - 1] + step(size)));
        weights
    }
}

impl FromStr for Base {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
