//! Scores of continuous columns.

mod bge;
mod elimination;
mod moments;
mod normal_wishart;
mod regression;

pub(crate) use bge::Bge;
use moments::Moments;
pub(crate) use normal_wishart::NormalWishart;
pub(crate) use regression::Regression;

use crate::{Column, ScoreError, ScoreKind, Values};

fn numbers(column: &Column, kind: ScoreKind) -> Result<&[f64], ScoreError> {
    match &column.values {
        Values::Continuous(values) => Ok(values),
        Values::Categorical { .. } => Err(ScoreError::NeedsNumbers(kind, column.name.clone())),
    }
}

/// Subtracts the mean and returns it.
fn centre(values: &mut [f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
    values.iter_mut().for_each(|value| *value -= mean);
    mean
}

/// Scales to mean 0 and deviation 1 (with divisor n - 1). A constant column becomes zeros.
fn standardised(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    // Bringing the values near 1 first keeps their squares from overflowing or vanishing.
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    values.iter_mut().for_each(|value| *value /= largest);
    centre(&mut values);
    let variance = moments::dot(&values, &values) / (values.len() as f64 - 1.0);
    let scale = if variance > 0.0 { variance.sqrt().recip() } else { 0.0 };
    values.iter_mut().for_each(|value| *value *= scale);
    values
}
