//! Between a variable's values as the user has them and the scale on which a score works.

use crate::continuous::reference;
use crate::mixed::ranks::{interpolate, two_values};
use crate::{Column, Values, normal_quantile};

/// The knots of a ranked measurement are this far apart on the normal scale, times the number of
/// rows to the power -1/5, which is how the best width of a density estimate shrinks.
const SPACING: f64 = 1.5;
/// A measurement with this share of its rows on one value is too lumpy for a smooth curve.
const HEAVY_TIE: f64 = 0.15;

/// The map from a variable's values, or a category's codes, to the scale of the mechanisms.
#[derive(Clone, Debug, Default)]
pub struct Units {
    /// A rising broken line from values to the working scale, and the same turned round. Without
    /// knots the two scales are one, or there are only steps.
    knots: Vec<(f64, f64)>,
    inverse: Vec<(f64, f64)>,
    /// Ascending: all the values that it can take or, beside knots, the lumps that it comes in.
    pub(super) steps: Vec<Step>,
    levels: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub value: f64,
    pub working: f64,
    /// The step's share of the rows, over the density there of a normal with the column's mean and
    /// variance. Times another normal density, it gives that one's chance of the step.
    pub log_width: f64,
}

impl Units {
    /// For values that the score takes as they are.
    pub fn own(values: &Values) -> Self {
        let Values::Categorical { levels, .. } = values else { return Self::default() };
        let steps = steps((0..levels.len()).map(|code| (code as f64, code as f64, 1.0)));
        Self { steps, levels: levels.len(), ..Self::default() }
    }

    /// For a column that the score has turned into `encoded`.
    pub(super) fn new(column: &Column, encoded: &Values, is_ranked: bool) -> Self {
        let (own, values) = (Self::own(&column.values), column.values.as_numbers());
        let Values::Continuous(working) = encoded else {
            return match (two_values(&values), Self::own(encoded)) {
                (Some([low, high]), coded) if coded.levels != own.levels => {
                    Self { steps: steps([(low, 0.0, 1.0), (high, 1.0, 1.0)]), ..own }
                }
                _ => own,
            };
        };
        if own.levels == 0 && !is_ranked {
            return own;
        }
        let present = values.iter().copied().zip(working.iter().copied());
        let mut points = Vec::from_iter(present.filter(|(value, _)| !value.is_nan()));
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let spacing = SPACING * (points.len() as f64).powf(-0.2);
        points.dedup();
        let mut natural = reference(column, &values);
        natural.sort_unstable_by(f64::total_cmp);
        let working = |value| interpolate(&points, value, 1.0);
        if own.levels > 0 {
            let step = |Step { value, .. }| {
                let rows = natural.iter().filter(|&&other| other == value).count();
                (value, working(value), rows as f64 + 0.5)
            };
            return Self { steps: steps(own.steps.iter().copied().map(step)), ..own };
        }
        let ties = || natural.chunk_by(|a, b| a == b).map(|ties| (ties[0], ties.len() as f64));
        let is_lumpy = ties().any(|(_, rows)| rows > (HEAVY_TIE * natural.len() as f64).max(2.0));
        let ties = ties().filter(|_| is_lumpy).map(|(value, rows)| (value, working(value), rows));
        Self { steps: steps(lumps(ties, spacing)), ..Self::curve(thinned(&points, spacing)) }
    }

    fn curve(knots: Vec<(f64, f64)>) -> Self {
        let inverse = knots.iter().map(|&(value, working)| (working, value)).collect();
        Self { knots, inverse, ..Self::default() }
    }

    /// Whether the variable takes only the values of its steps.
    pub(super) fn is_discrete(&self) -> bool {
        self.knots.is_empty() && !self.steps.is_empty()
    }

    /// Where `value` is on the working scale, unless the model has no place for it.
    pub fn working(&self, value: f64) -> Option<f64> {
        if self.is_discrete() {
            return self.steps.iter().find(|step| step.value == value).map(|step| step.working);
        }
        Some(along(&self.knots, value).0)
    }

    /// The log of the factor that takes a density on the working scale to one at `value`.
    pub(super) fn log_slope(&self, value: f64) -> f64 {
        along(&self.knots, value).1.ln()
    }

    /// The value at a point of the working scale, which must be a step if there are any.
    pub(super) fn value(&self, working: f64) -> f64 {
        if self.steps.is_empty() {
            return along(&self.inverse, working).0;
        }
        self.steps[self.step_at(working)].value
    }

    pub(super) fn step_at(&self, working: f64) -> usize {
        self.steps.partition_point(|step| step.working < working).min(self.steps.len() - 1)
    }

    /// The chances of a category's steps as those of its levels.
    pub(super) fn by_level(&self, chances: &[f64]) -> Vec<f64> {
        let mut by_level = vec![0.0; self.levels];
        for (step, &chance) in self.steps.iter().zip(chances).take(self.levels) {
            by_level[step.value as usize] = chance;
        }
        by_level
    }

    /// Ranks are themselves estimates. These are the units that `values` might as well have given:
    /// for each set of row weights of a Bayesian bootstrap, the change that it makes and its mirror
    /// image, so that the changes cancel on average.
    pub(super) fn resampled(
        &self,
        values: &Values,
        weights: impl Iterator<Item = Vec<f64>>,
    ) -> Vec<Self> {
        let (Values::Continuous(values), false) = (values, self.knots.is_empty()) else {
            return vec![self.clone()];
        };
        // A row is on a knot, at an odd place, or between two.
        let place = |&value: &f64| {
            let below = self.knots.partition_point(|knot| knot.0 < value);
            let is_on = self.knots.get(below).is_some_and(|knot| knot.0 == value);
            (!value.is_nan()).then_some(2 * below + usize::from(is_on))
        };
        let places = Vec::from_iter(values.iter().map(place));
        let quantiles = |weights: &[f64]| {
            let mut sums = vec![0.0; 2 * self.knots.len() + 1];
            for (place, weight) in places.iter().zip(weights) {
                place.inspect(|&place| sums[place] += weight);
            }
            let (total, mut below) = (sums.iter().sum::<f64>(), 0.0);
            let quantile = |&[under, on]: &[f64; 2]| {
                below += under + on;
                normal_quantile(((below - on / 2.0) / total).clamp(1e-8, 1.0 - 1e-8), 0.0)
            };
            Vec::from_iter(sums.as_chunks().0.iter().map(quantile))
        };
        let usual = quantiles(&vec![1.0; values.len()]);
        let shifted = |drawn: &[f64], sign: f64| {
            let (mut knots, mut least) = (self.knots.clone(), f64::MIN);
            for ((knot, drawn), usual) in knots.iter_mut().zip(drawn).zip(&usual) {
                knot.1 = (knot.1 + sign * (drawn - usual)).max(least);
                least = knot.1 + 0.1;
            }
            Self { steps: self.steps.clone(), ..Self::curve(knots) }
        };
        let pair = |weights: Vec<f64>| {
            let drawn = quantiles(&weights);
            [1.0, -1.0].map(|sign| shifted(&drawn, sign))
        };
        weights.flat_map(pair).collect()
    }
}

/// The height and the slope of a broken line, whose end pieces go on for ever.
fn along(knots: &[(f64, f64)], x: f64) -> (f64, f64) {
    if knots.len() < 2 {
        return (x, 1.0);
    }
    let above = knots.partition_point(|&(knot, _)| knot < x).clamp(1, knots.len() - 1);
    let ((x0, y0), (x1, y1)) = (knots[above - 1], knots[above]);
    let slope = (y1 - y0) / (x1 - x0);
    (y0 + (x - x0) * slope, slope)
}

/// Both ends of `points`, and between them those that are `spacing` apart on the working scale.
fn thinned(points: &[(f64, f64)], spacing: f64) -> Vec<(f64, f64)> {
    let [first, between @ .., last] = points else { return Vec::new() };
    let mut knots = vec![*first];
    for &point in between {
        if point.1 - knots[knots.len() - 1].1 >= spacing && last.1 - point.1 >= spacing {
            knots.push(point);
        }
    }
    knots.push(*last);
    knots
}

/// A value, its place on the working scale, and its rows.
type Lump = (f64, f64, f64);

/// Pools neighbours that are less than `spacing` apart, at their mean.
fn lumps(ties: impl Iterator<Item = Lump>, spacing: f64) -> Vec<Lump> {
    let (mut lumps, mut start) = (Vec::<Lump>::new(), f64::MIN);
    for (value, working, rows) in ties {
        match lumps.last_mut() {
            Some(lump) if working - start < spacing => {
                lump.2 += rows;
                lump.0 += (value - lump.0) * rows / lump.2;
                lump.1 += (working - lump.1) * rows / lump.2;
            }
            _ => {
                lumps.push((value, working, rows));
                start = working;
            }
        }
    }
    lumps
}

fn steps(lumps: impl IntoIterator<Item = Lump>) -> Vec<Step> {
    let lumps = Vec::from_iter(lumps);
    let total: f64 = lumps.iter().map(|lump| lump.2).sum();
    let mean = lumps.iter().map(|lump| lump.2 * lump.1).sum::<f64>() / total;
    let variance = lumps.iter().map(|lump| lump.2 * (lump.1 - mean).powi(2)).sum::<f64>() / total;
    let step = |(value, working, rows): Lump| {
        let log_width = rows.ln() + (working - mean).powi(2) / (2.0 * variance.max(1e-12));
        Step { value, working, log_width }
    };
    lumps.into_iter().map(step).collect()
}
