//! Putting each column on the scale on which the default score works.

use std::f64::consts::{SQRT_2, TAU};

use crate::continuous::reference;
use crate::{Column, MISSING_CODE, Values};

/// Two values make a category, however they are written, and more than two in an order make a
/// measurement. With `ranks`, a measurement becomes its normal scores.
pub(crate) fn encode(column: &Column, ranks: bool) -> Column {
    let values = match &column.values {
        Values::Categorical { levels, codes } if column.ordered && levels.len() > 2 => codes
            .iter()
            .map(|&code| if code == MISSING_CODE { f64::NAN } else { code.into() })
            .collect(),
        Values::Categorical { .. } => return column.clone(),
        Values::Continuous(values) => values.clone(),
    };
    let values = match two_values(&values) {
        Some([_, high]) => {
            let code =
                |&value: &f64| if value.is_nan() { MISSING_CODE } else { (value == high).into() };
            Values::coded(2, values.iter().map(code).collect())
        }
        None if ranks => Values::Continuous(normal_scores(&values, reference(column, &values))),
        None => Values::Continuous(values),
    };
    Column { forced: column.forced.clone(), ..Column::new(&column.name, values) }
}

/// The lower and the higher, if there are just two.
pub(crate) fn two_values(values: &[f64]) -> Option<[f64; 2]> {
    let mut present = values.iter().copied().filter(|value| !value.is_nan());
    let first = present.next()?;
    let second = present.find(|&value| value != first)?;
    present
        .all(|value| value == first || value == second)
        .then_some([first.min(second), first.max(second)])
}

/// The `natural` values set the scale, so that forced ones do not move them. Those fall between and
/// beyond as their ranks among all the values do.
fn normal_scores(values: &[f64], natural: Vec<f64>) -> Vec<f64> {
    let mut order =
        Vec::from_iter(values.iter().copied().zip(0_u32..).filter(|(value, _)| !value.is_nan()));
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut steps = steps(&Vec::from_iter(order.iter().map(|&(value, _)| value)));
    if natural.len() < order.len() {
        let overall = |value| steps[steps.partition_point(|&(other, _)| other < value)].1;
        let knots = Vec::from_iter(
            sorted_steps(natural).into_iter().map(|(value, score)| (overall(value), score)),
        );
        steps.iter_mut().for_each(|(_, score)| *score = interpolate(&knots, *score, 1.0));
    }
    let mut scores = vec![f64::NAN; values.len()];
    for (ties, (_, score)) in order.chunk_by(|a, b| a.0 == b.0).zip(steps) {
        ties.iter().for_each(|&(_, row)| scores[row as usize] = score);
    }
    scores
}

fn sorted_steps(mut values: Vec<f64>) -> Vec<(f64, f64)> {
    values.sort_unstable_by(f64::total_cmp);
    steps(&values)
}

/// Each different one of the `sorted` values, with the mean of a standard normal over its share of
/// the ranks. So ties stay tied.
fn steps(sorted: &[f64]) -> Vec<(f64, f64)> {
    let count = sorted.len() as f64;
    let (mut below, mut quantile, mut density, mut steps) = (0, 0.0, 0.0, Vec::new());
    for ties in sorted.chunk_by(|a, b| a == b) {
        below += ties.len();
        let mut next_density = 0.0;
        if below < sorted.len() {
            quantile = normal_quantile(below as f64 / count, quantile);
            next_density = normal_density(quantile);
        }
        steps.push((ties[0], (density - next_density) * count / ties.len() as f64));
        density = next_density;
    }
    steps
}

/// The broken line through `knots`, which rise, and has the slope `beyond` outside them.
pub(crate) fn interpolate(knots: &[(f64, f64)], x: f64, beyond: f64) -> f64 {
    let above = knots.partition_point(|&(knot, _)| knot < x);
    let ((x0, y0), (x1, y1)) = (knots[above.max(1) - 1], knots[above.min(knots.len() - 1)]);
    y1 + (x - x1) * if x1 > x0 { (y1 - y0) / (x1 - x0) } else { beyond }
}

fn normal_density(x: f64) -> f64 {
    (-x * x / 2.0).exp() / TAU.sqrt()
}

/// The point below which a standard normal falls with probability `level`, by Newton's method from
/// `guess`, with steps short enough not to overshoot into a tail.
pub fn normal_quantile(level: f64, mut guess: f64) -> f64 {
    loop {
        let shortfall = level - libm::erfc(-guess / SQRT_2) / 2.0;
        let step = (shortfall / normal_density(guess)).clamp(-0.5, 0.5);
        guess += step;
        if step.abs() < 1e-7 {
            return guess;
        }
    }
}
