//! Summaries of lists of numbers.

use bn_report::figure::Interval;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

/// Pearson's correlation, or NaN if either list is constant.
pub fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let covariance = |xs: &[f64], ys: &[f64]| {
        let (x_mean, y_mean) = (mean(xs.iter().copied()), mean(ys.iter().copied()));
        mean(xs.iter().zip(ys).map(|(x, y)| (x - x_mean) * (y - y_mean)))
    };
    covariance(first, second) / (covariance(first, first) * covariance(second, second)).sqrt()
}

pub fn differences<'a>(first: &'a [f64], second: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    first.iter().zip(second).map(|(x, y)| (x - y).abs())
}

pub fn largest_difference(first: &[f64], second: &[f64]) -> f64 {
    differences(first, second).fold(0.0, f64::max)
}

/// The median, between the quantiles at `tail` and `1 - tail`, for drawing at position `at`.
pub fn spread(at: f64, values: impl IntoIterator<Item = f64>, tail: f64) -> Interval {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    let quantile = |share: f64| {
        let place = share * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
        below + place.fract() * (above - below)
    };
    Interval { at, value: quantile(0.5), low: quantile(tail), high: quantile(1.0 - tail) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate() {
        let Interval { value, low, high, .. } = spread(0.0, [8.0, 0.0, 4.0, 2.0], 0.25);
        assert_eq!((low, value, high), (1.5, 3.0, 5.0));
    }

    #[test]
    fn correlation_matches_a_worked_case() {
        assert!((correlation(&[1.0, 2.0, 3.0], &[1.0, 3.0, 2.0]) - 0.5).abs() < 1e-12);
    }
}
