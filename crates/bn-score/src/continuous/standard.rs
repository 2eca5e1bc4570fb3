//! Shifting and scaling a column.

use super::moments::dot;

/// The map `x ↦ (x / unit - centre) × scale`.
#[derive(Clone, Copy)]
pub(crate) struct Standard {
    /// Bringing the values near 1 first keeps their squares from overflowing or vanishing.
    unit: f64,
    pub centre: f64,
    scale: f64,
}

impl Standard {
    /// Takes `values` to mean 0.
    pub fn centring(values: &[f64]) -> Self {
        let centre = values.iter().sum::<f64>() / values.len().max(1) as f64;
        Self { unit: 1.0, centre, scale: 1.0 }
    }

    /// Takes `values` to mean 0 and deviation 1 (with divisor n - 1), or a constant to zeros.
    pub fn of(values: &[f64]) -> Self {
        let unit = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let mut values = Vec::from_iter(values.iter().map(|value| value / unit));
        let centre = Self::centring(&values).centre;
        values.iter_mut().for_each(|value| *value -= centre);
        let variance = dot(&values, &values) / (values.len() as f64 - 1.0);
        Self { unit, centre, scale: if variance > 0.0 { variance.sqrt().recip() } else { 0.0 } }
    }

    /// The same map as `x ↦ (x - centre) × scale`.
    pub fn centre_and_scale(&self) -> (f64, f64) {
        (self.centre * self.unit, self.scale / self.unit)
    }

    #[inline]
    pub fn apply(&self, value: f64) -> f64 {
        // Only a forced value can be so far out, and its square must stay finite.
        ((value / self.unit - self.centre) * self.scale).clamp(-1e30, 1e30)
    }
}

/// The values at mean 0 and deviation 1.
pub(super) fn standardised(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let values = Vec::from_iter(values);
    let standard = Standard::of(&values);
    values.into_iter().map(|value| standard.apply(value)).collect()
}
