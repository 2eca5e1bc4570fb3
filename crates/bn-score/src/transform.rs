//! The preprocessing of Mukherjee and Speed (2008): floor the zeros, take logs, split at the median.

use crate::Values;

/// A value that has no logarithm.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{value} has no logarithm")]
pub struct NotPositive {
    /// Its index.
    pub row: usize,
    /// The value.
    pub value: f64,
}

/// Raises each zero to 1/100 of the smallest positive value, or of 1 if there is none.
pub fn floor_zeros(values: &mut [f64]) {
    let smallest = values.iter().copied().filter(|&value| value > 0.0).reduce(f64::min);
    let floor = smallest.unwrap_or(1.0) / 100.0;
    values.iter_mut().filter(|value| **value == 0.0).for_each(|value| *value = floor);
}

/// Takes natural logarithms, or changes nothing if a value is not positive.
pub fn log(values: &mut [f64]) -> Result<(), NotPositive> {
    if let Some(row) = values.iter().position(|&value| value <= 0.0) {
        return Err(NotPositive { row, value: values[row] });
    }
    values.iter_mut().for_each(|value| *value = libm::log(*value));
    Ok(())
}

/// Codes values above the median as "high" and the rest, ties with the median included, as "low".
pub fn median_split(values: &[f64]) -> Values {
    // No value lies between the two middle ones, so the lower one splits as their mean does.
    let lower_middle = match values.len() {
        0 => 0.0,
        rows => *values.to_vec().select_nth_unstable_by((rows - 1) / 2, f64::total_cmp).1,
    };
    Values::Categorical {
        levels: vec!["low".into(), "high".into()],
        codes: values.iter().map(|&value| u8::from(value > lower_middle)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_become_a_hundredth_of_the_smallest_value() {
        let mut values = [0.0, 50.0, 200.0];
        assert_eq!(log(&mut values), Err(NotPositive { row: 0, value: 0.0 }));
        floor_zeros(&mut values);
        assert_eq!(values, [0.5, 50.0, 200.0]);
    }

    #[test]
    fn ties_with_the_median_are_low() {
        let codes = |values: &[f64]| match median_split(values) {
            Values::Categorical { codes, .. } => codes,
            Values::Continuous(_) => unreachable!(),
        };
        assert_eq!(codes(&[4.0, 1.0, 3.0, 2.0]), [1, 0, 1, 0]);
        assert_eq!(codes(&[2.0, 1.0, 2.0, 3.0, 2.0]), [0, 0, 0, 1, 0]);
        assert_eq!(codes(&[5.0, 5.0, 1.0]), [0, 0, 0]);
    }
}
