//! The parameters behind a score, and what follows from them: effects, signs and predictions.
//!
//! A score integrates its parameters out. [`Parameters`] gives them back, one family at a time, as a
//! [`Mechanism`] on the scale on which the score works. [`Units`] lead to and from the user's.

mod chances;
mod effect;
mod fitted;
mod fitting;
mod gaussian;
mod linear;
mod mechanism;
mod noise;
mod order;
mod predict;
mod products;
mod signs;
#[cfg(test)]
mod tests;
mod units;

use bn_graph::{Node, ParentSet};
pub use effect::{Contrast, Experiment, Outcome};
pub use fitting::Fitting;
pub use mechanism::Mechanism;
pub use order::rising_levels;
pub use predict::{Fill, Guess, Predictor, Tally, Unpredictable};
use rand::Rng;
pub use signs::Signs;
pub use units::Units;

use crate::Table;

/// The posterior of a score's parameters, which are independent between families.
pub trait Parameters: Send + Sync {
    /// The rows that were scored, on the scale of the mechanisms and without gaps.
    fn table(&self) -> &Table;

    /// How `node` depends on `parents`, under one draw from the posterior.
    fn draw(&self, node: Node, parents: &ParentSet, rng: &mut dyn Rng) -> Mechanism;

    /// How it depends on them in a new row, with the parameters averaged out.
    fn predictive(&self, node: Node, parents: &ParentSet) -> Mechanism;

    /// How the user's values of `node` map to those of [`Self::table`]. By default they are the same.
    fn units(&self, node: Node) -> Units {
        Units::own(&self.table().columns()[node].values)
    }
}

/// Turns logarithms of weights into shares, and returns the logarithm of the total weight.
fn normalise_logs(weights: &mut [f64]) -> f64 {
    let top = weights.iter().copied().fold(f64::MIN, f64::max);
    // The floor leaves even shares where every weight is zero.
    weights.iter_mut().for_each(|weight| *weight = (weight.max(f64::MIN) - top).exp());
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    top + total.ln()
}
