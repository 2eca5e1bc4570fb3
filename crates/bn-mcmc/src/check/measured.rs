//! A number with an error.

use std::ops::Sub;

use serde::{Deserialize, Serialize};

/// A number and its Monte Carlo standard error, which is 0 where it is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// The number.
    pub value: f64,
    /// Its standard error.
    pub mcse: f64,
}

/// The difference of two independent estimates.
impl Sub for Measured {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, mcse: self.mcse.hypot(other.mcse) }
    }
}
