//! `bn effect`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bn_analysis::{Effect, EffectSettings, Run, Size, significant};
use bn_data::Scalar;

use super::answer::{conclude, json};
use crate::error::Error;
use crate::terminal::{Status, say, table};

/// A case less probable than this is not listed.
const NEGLIGIBLE: f64 = 0.0005;
/// The direction is undecided if the path and its reverse are both this probable.
const UNDECIDED: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The variable that is set
    cause: String,
    /// The variable that responds [default: each of the others]
    outcome: Option<String>,
    /// The cause's value for reference [default: its lower quartile, or its lowest level]
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    from: Option<String>,
    /// The value that it is set to instead [default: its upper quartile, or its highest level]
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    to: Option<String>,
    /// The level of the outcome whose probability is wanted [default: its highest]
    #[arg(long, value_name = "L", allow_hyphen_values = true, requires = "outcome")]
    level: Option<String>,
    /// In a time course, for how many steps the cause is held [default: 1]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Print one JSON object, or without an outcome a list of them
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let Self { dir, cause, outcome, from, to, level, steps, .. } = self;
        let [from, to, level] = [from, to, level].map(|text| text.map(Scalar::Text));
        let (run, settings) =
            (Run::read(&dir)?, EffectSettings { cause, outcome, from, to, level, steps });
        let effects = run.effects(&settings)?;
        say(match (settings.outcome, self.json) {
            (Some(_), true) => json(&effects[0]),
            (Some(_), false) => one(&effects[0]).join("\n"),
            (None, true) => json(&effects),
            (None, false) => all(&effects).join("\n"),
        })?;
        conclude(&run, BTreeSet::from_iter(effects.iter().flat_map(|effect| &effect.notes)))
    }
}

fn interval(Size { mean, lower, upper }: Size) -> String {
    format!("{} ({} to {})", significant(mean), significant(lower), significant(upper))
}

fn one(effect: &Effect) -> Vec<String> {
    let Effect {
        cause, outcome, probability_nonzero: path, probability_reversed: reversed, ..
    } = effect;
    let mut lines = vec![
        format!("{} changes {} by", effect.contrast(), effect.quantity()),
        format!("{}, the mean and 95% interval over all graphs", interval(effect.size)),
        format!(
            "P(not zero) = {path:.3}; Monte Carlo error of the mean {}",
            significant(effect.mcse)
        ),
    ];
    let given_path = effect.given_path.map_or("unknown".into(), interval);
    let cases = [
        (format!("{cause} acts on {outcome}"), *path, given_path),
        (format!("{outcome} acts on {cause}"), *reversed, "0".into()),
        ("No path".into(), 1.0 - path - reversed, "0".into()),
    ];
    let cases = cases.into_iter().filter(|case| case.1 >= NEGLIGIBLE);
    let rows =
        cases.map(|(case, probability, size)| (case, format!("{probability:<11.3}  {size}")));
    lines.extend(table("If", "probability  effect", rows.collect()));
    if path.min(*reversed) >= UNDECIDED {
        lines.push("The direction is undecided: read the cases, not their average. Tiers, beliefs or interventions can decide it.".into());
    }
    let sets = effect.adjustment_sets.iter().map(|set| {
        let names =
            if set.variables.is_empty() { "(nothing)".into() } else { set.variables.join(", ") };
        (names, format!("{:.3}", set.probability))
    });
    lines.extend(table("Adjust for", "probability, given a path", sets.collect()));
    lines.push(
        "\nThis assumes that no common cause is hidden, and the score's form of dependence.".into(),
    );
    lines
}

fn all(effects: &[Effect]) -> Vec<String> {
    let Some(first) = effects.first() else { return vec!["There is no other variable.".into()] };
    let overall = Vec::from_iter(effects.iter().map(|effect| interval(effect.size)));
    let heading = "change (95% interval)";
    let width = overall.iter().map(String::len).fold(heading.len(), usize::max);
    let row = |(effect, overall): (&Effect, &String)| {
        let level = effect.level.as_ref().map(|level| format!("P({} = {level})", effect.outcome));
        let given_path = effect.given_path.map(interval).unwrap_or_default();
        let cells = format!("{:<11.3}  {overall:width$}  {given_path}", effect.probability_nonzero);
        (level.unwrap_or_else(|| effect.outcome.clone()), cells)
    };
    let headings = format!("P(not zero)  {heading:width$}  if there is a path");
    let rows = table("Outcome", &headings, effects.iter().zip(&overall).map(row).collect());
    [vec![first.contrast()], rows].concat()
}
