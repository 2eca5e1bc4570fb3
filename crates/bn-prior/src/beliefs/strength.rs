//! How strongly a belief is held, as users write it.

use serde::{Deserialize, Serialize};

/// The factor by which one unit of concordance multiplies the prior.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase", expecting = "`strength` must be a number or \"auto\"")]
pub enum Strength {
    /// The strength with the highest evidence.
    Auto,
    /// A number of at least 1.
    #[serde(untagged)]
    Fixed(f64),
}

impl Default for Strength {
    fn default() -> Self {
        Self::Fixed(std::f64::consts::E)
    }
}
