//! An effect in words, for the terminal and the report.

use bn_data::Scalar;
use bn_report::report::{EffectResult, EffectSize};

use super::{Effect, Size};

/// A number to four significant digits.
pub fn significant(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    match value.abs().log10().floor() as i32 {
        power @ -4..=6 => format!("{value:.*}", (3 - power).max(0) as usize),
        _ => format!("{value:.3e}"),
    }
}

impl Effect {
    /// Such as "dose set to 10 in place of 0".
    pub fn contrast(&self) -> String {
        let [from, to] = [&self.from, &self.to].map(|value| match value {
            &Scalar::Number(number) if value.to_string().len() > 8 => significant(number),
            _ => value.to_string(),
        });
        let held = match self.steps {
            None => String::new(),
            Some(1) => " for 1 step".into(),
            Some(steps) => format!(" for {steps} steps"),
        };
        format!("{} set to {to} in place of {from}{held}", self.cause)
    }

    /// Such as "the mean of weight".
    pub fn quantity(&self) -> String {
        match &self.level {
            Some(level) => format!("the probability that {} is {level}", self.outcome),
            None => format!("the mean of {}", self.outcome),
        }
    }

    pub(crate) fn for_report(&self) -> EffectResult {
        let size = |Size { mean, lower, upper }| EffectSize { mean, lower, upper };
        EffectResult {
            label: format!("{} on {}", self.cause, self.outcome),
            contrast: self.contrast(),
            units: format!("Change in {}", self.quantity()),
            overall: size(self.size),
            mcse: self.mcse,
            probability_nonzero: self.probability_nonzero,
            given_path: self.given_path.map(size),
        }
    }
}
