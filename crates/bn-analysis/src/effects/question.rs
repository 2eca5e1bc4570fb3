//! From the names and values of an effect to nodes and codes.

use bn_data::{Scalar, list};
use bn_graph::{NameError, Node, Timing};
use bn_score::parameters::{Contrast, Outcome, rising_levels};
use bn_score::{Column, Values};

use super::{EffectSettings, significant};
use crate::Model;

/// The most steps for which a cause can be held.
const MOST_STEPS: usize = 100;

/// Why an effect cannot be worked out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EffectProblem {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("{0:?} is not one variable whose values vary")]
    NotAVariable(String),
    #[error("this needs an outcome")]
    NoOutcome,
    #[error("the cause and the outcome are both {0:?}")]
    SameVariable(String),
    #[error("{variable:?} has no level {level:?}; it has {}", list(levels))]
    NoSuchLevel { variable: String, level: String, levels: Vec<String> },
    #[error("{variable:?} is a measurement, and {value:?} is not a number of a usable size")]
    NotANumber { variable: String, value: String },
    #[error("{0:?} is a measurement, and has no levels")]
    NoLevels(String),
    #[error("`from` and `to` are both {0}")]
    SameValue(String),
    #[error("{0:?} takes only two values, and can be set to no other")]
    TwoValues(String),
    #[error("`steps` is for time courses, and must be from 1 to {MOST_STEPS}")]
    Steps,
    #[error("the effect overflows; hold the cause for fewer steps, or set it nearer to its values")]
    Overflow,
}

pub(crate) struct Question {
    pub contrast: Contrast,
    /// The cause's two values, as the user would write them.
    pub values: [Scalar; 2],
    /// For each outcome, the level whose probability is read.
    pub levels: Vec<Option<String>>,
    pub notes: Vec<String>,
}

impl Question {
    pub fn new(model: &Model, settings: &EffectSettings) -> Result<Self, EffectProblem> {
        let columns = model.dataset.table.columns();
        let is_dynamic = model.target.timing() == Timing::Dynamic;
        let steps = match settings.steps {
            None => usize::from(is_dynamic),
            Some(steps @ 1..=MOST_STEPS) if is_dynamic => steps,
            Some(_) => return Err(EffectProblem::Steps),
        };
        let cause = node(model, &settings.cause)?;
        let can_respond = |&node: &Node| is_dynamic || node != cause;
        let nodes = match &settings.outcome {
            Some(name) => vec![node(model, name)?],
            None if settings.level.is_some() => return Err(EffectProblem::NoOutcome),
            None => (0..columns.len())
                .filter(|node| can_respond(node) && !model.adjusted().contains(node))
                .collect(),
        };
        if !nodes.iter().all(can_respond) {
            return Err(EffectProblem::SameVariable(settings.cause.clone()));
        }
        let read = nodes.iter().map(|&node| outcome(node, &columns[node], settings.level.as_ref()));
        let (outcomes, levels) = read.collect::<Result<_, _>>()?;
        let mut notes = Vec::new();
        let values = values(&columns[cause], settings, &mut notes)?;
        let contrast = Contrast { cause, values, outcomes, steps };
        Ok(Self {
            contrast,
            values: values.map(|value| shown(&columns[cause], value)),
            levels,
            notes,
        })
    }
}

fn node(model: &Model, name: &str) -> Result<Node, EffectProblem> {
    model.variables.resolve(name)?;
    model.variables.node(name).ok_or_else(|| EffectProblem::NotAVariable(name.into()))
}

/// Also returns the name of the level, if one is read.
fn outcome(
    node: Node,
    column: &Column,
    level: Option<&Scalar>,
) -> Result<(Outcome, Option<String>), EffectProblem> {
    let Values::Categorical { levels, .. } = &column.values else {
        return match level {
            Some(_) => Err(EffectProblem::NoLevels(column.name.clone())),
            None => Ok((Outcome { node, worth: None }, None)),
        };
    };
    let numbers: Option<Vec<f64>> = levels.iter().map(|level| number(level)).collect();
    let code = match level {
        Some(level) => value(column, level)?,
        None if levels.len() > 2 && numbers.is_some() => {
            return Ok((Outcome { node, worth: numbers }, None));
        }
        None => present_values(column).pop().unwrap_or(0.0),
    } as usize;
    let worth = (0..levels.len()).map(|other| f64::from(other == code)).collect();
    Ok((Outcome { node, worth: Some(worth) }, Some(levels[code].clone())))
}

/// The two values of the cause, with a note on any that was chosen here or is out of range.
fn values(
    column: &Column,
    settings: &EffectSettings,
    notes: &mut Vec<String>,
) -> Result<[f64; 2], EffectProblem> {
    let (name, present) = (&column.name, present_values(column));
    let given = |setting: &Option<Scalar>| setting.as_ref().map(|is| value(column, is)).transpose();
    let ([low, high], source) = usual_values(column, &present);
    let values = match (given(&settings.from)?, given(&settings.to)?) {
        (Some(from), Some(to)) => [from, to],
        (Some(from), None) => [from, if from == high { low } else { high }],
        (None, Some(to)) => [if to == low { high } else { low }, to],
        (None, None) => [low, high],
    };
    if values[0] == values[1] {
        return Err(EffectProblem::SameValue(shown(column, values[0]).to_string()));
    }
    if settings.from.is_none() || settings.to.is_none() {
        notes.push(format!("{name:?} is set to {source}; `from` and `to` choose other values"));
    }
    for value in values {
        let is_inside = match column.numbers() {
            Some(_) => present.first() <= Some(&value) && Some(&value) <= present.last(),
            None => present.contains(&value),
        };
        if !is_inside {
            let value =
                column.numbers().map_or(shown(column, value).to_string(), |_| significant(value));
            notes
                .push(format!("no row of {name:?} comes to {value}, so the data say little of it"));
        }
    }
    Ok(values)
}

/// From the lowest to the highest: every measurement, or once each the codes that occur.
fn present_values(column: &Column) -> Vec<f64> {
    let mut values = column.values.as_numbers();
    values.retain(|value| !value.is_nan());
    values.sort_unstable_by(f64::total_cmp);
    if column.numbers().is_none() {
        values.dedup();
    }
    let Some(codes) = rising_levels(column) else { return values };
    codes.into_iter().map(|code| code as f64).filter(|code| values.contains(code)).collect()
}

/// The default values, and what they are in words.
fn usual_values(column: &Column, present: &[f64]) -> ([f64; 2], &'static str) {
    let at = |values: &[f64], share: f64| {
        let place = (share * values.len().saturating_sub(1) as f64).round() as usize;
        values.get(place).copied().unwrap_or(0.0)
    };
    if column.numbers().is_none() {
        let words = match rising_levels(column) {
            Some(_) => "its lowest and highest levels",
            None => "its first and last levels",
        };
        return ([at(present, 0.0), at(present, 1.0)], words);
    }
    let [low, high] = [0.25, 0.75].map(|share| at(present, share));
    if low < high {
        return ([low, high], "its quartiles");
    }
    let others = Vec::from_iter(present.iter().copied().filter(|&value| value != low));
    let other = at(&others, 0.5);
    ([low.min(other), low.max(other)], "its commonest value and the median of the others")
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e300)
}

/// A measurement, or a level's code.
fn value(column: &Column, given: &Scalar) -> Result<f64, EffectProblem> {
    let (variable, text) = (column.name.clone(), given.to_string());
    let Values::Categorical { levels, .. } = &column.values else {
        return number(&text).ok_or(EffectProblem::NotANumber { variable, value: text });
    };
    let is_alike = |level: &String| match number(level) {
        Some(level) => number(&text) == Some(level),
        None => level.to_lowercase() == text.to_lowercase(),
    };
    let code = levels.iter().position(|level| *level == text);
    let code = code.or_else(|| levels.iter().position(is_alike)).map(|code| code as f64);
    code.ok_or_else(|| EffectProblem::NoSuchLevel { variable, level: text, levels: levels.clone() })
}

fn shown(column: &Column, value: f64) -> Scalar {
    match &column.values {
        Values::Categorical { levels, .. } => Scalar::Text(levels[value as usize].clone()),
        Values::Continuous(_) => Scalar::Number(value),
    }
}
