//! How one variable depends on its parents, under given parameters.

use std::sync::Arc;

use super::chances::{Chances, Grid};
use super::linear::{Factor, Linear, Term};
use super::noise::Noise;
use super::normalise_logs;
use super::units::Units;

/// The distribution of a variable given its parents, which are its inputs in ascending order. A
/// category's value is its code.
pub struct Mechanism(pub(super) Form);

pub(super) enum Form {
    Measurement(Linear),
    /// The chances given the other categories are updated by Bayes' rule with each measured parent,
    /// as in linear discriminant analysis. The child is the last input of those regressions.
    Category(Chances, Vec<(usize, Linear)>),
}

impl Mechanism {
    /// A measurement that is normal about `intercept` plus each parent times its slope.
    pub fn linear(intercept: f64, slopes: Vec<f64>, deviation: f64) -> Self {
        let term = |input| Term::Product(vec![Factor { input, centre: 0.0, scale: 1.0 }]);
        let terms = (0..slopes.len()).map(term).collect();
        Self(Form::Measurement(Linear { intercept, terms, weights: slopes, deviation }))
    }

    /// A category whose parents are categories with `parent_levels` levels. `chances` has a
    /// distribution for each of their configurations in turn, and the last parent varies fastest.
    pub fn table(parent_levels: &[usize], chances: Vec<f64>) -> Self {
        let levels = chances.len() / parent_levels.iter().product::<usize>();
        let inputs = parent_levels.iter().copied().enumerate().collect();
        let grid = Arc::new(Grid { inputs, listed: None, levels });
        Self(Form::Category(Chances { grid, values: chances }, Vec::new()))
    }

    /// The chance of each level of a category, when its parents have these values.
    pub fn chances(&self, units: &Units, parents: &[f64]) -> Vec<f64> {
        let (inputs, mut found) = (Vec::from_iter(parents.chunks(1)), Vec::new());
        self.each_case(units, &inputs, 1, |_, chances| found = units.by_level(chances));
        found
    }

    /// A value for each case. Any number can come out for a measurement.
    pub(super) fn simulate(
        &self,
        units: &Units,
        inputs: &[&[f64]],
        cases: usize,
        noise: Noise,
    ) -> Vec<f64> {
        let Form::Measurement(linear) = &self.0 else {
            return self.simulate_steps(units, inputs, cases, noise);
        };
        let mut values = linear.means(inputs, cases);
        noise.add_normal(&mut values, linear.deviation);
        values
    }

    /// For each case, one of the steps of `units`, which must have some.
    pub(super) fn simulate_steps(
        &self,
        units: &Units,
        inputs: &[&[f64]],
        cases: usize,
        noise: Noise,
    ) -> Vec<f64> {
        let mut values = vec![0.0; cases];
        self.each_case(units, inputs, cases, |case, chances| {
            values[case] = units.steps[noise.choose(case, chances)].working;
        });
        values
    }

    /// For each case, the log probability of its value, or its log density on the working scale.
    pub(super) fn log_likelihoods(
        &self,
        units: &Units,
        inputs: &[&[f64]],
        values: &[f64],
    ) -> Vec<f64> {
        if let (Form::Measurement(linear), false) = (&self.0, units.is_discrete()) {
            return linear.log_densities(inputs, values);
        }
        let mut logs = vec![0.0; values.len()];
        self.each_case(units, inputs, values.len(), |case, chances| {
            logs[case] = chances[units.step_at(values[case])].max(f64::MIN_POSITIVE).ln();
        });
        logs
    }

    /// Visits each case with the chance of each step of `units`, which must have some.
    pub(super) fn each_case(
        &self,
        units: &Units,
        inputs: &[&[f64]],
        cases: usize,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let mut row = vec![0.0; units.steps.len()];
        match &self.0 {
            Form::Category(chances, measured) if measured.is_empty() => {
                chances.of(inputs, cases).enumerate().for_each(|(case, row)| visit(case, row));
            }
            Form::Category(chances, measured) => {
                let by_level = (0..row.len()).map(|code| log_evidence(measured, inputs, code));
                let by_level = Vec::from_iter(by_level);
                for (case, prior) in chances.of(inputs, cases).enumerate() {
                    for ((log, prior), evidence) in row.iter_mut().zip(prior).zip(&by_level) {
                        *log = prior.ln() + evidence[case];
                    }
                    normalise_logs(&mut row);
                    visit(case, &row);
                }
            }
            Form::Measurement(linear) => {
                for (case, mean) in linear.means(inputs, cases).into_iter().enumerate() {
                    for (log, step) in row.iter_mut().zip(&units.steps) {
                        let distance = (step.working - mean) / linear.deviation;
                        *log = step.log_width - distance * distance / 2.0;
                    }
                    normalise_logs(&mut row);
                    visit(case, &row);
                }
            }
        }
    }
}

/// For each case, the log density of its measured parents if the child's level is `code`.
fn log_evidence(measured: &[(usize, Linear)], inputs: &[&[f64]], code: usize) -> Vec<f64> {
    let child = vec![code as f64; inputs[0].len()];
    let inputs = [inputs, &[&child[..]]].concat();
    let mut sums = vec![0.0; child.len()];
    for (input, linear) in measured {
        let densities = linear.log_densities(&inputs, inputs[*input]);
        sums.iter_mut().zip(densities).for_each(|(sum, density)| *sum += density);
    }
    sums
}
