//! From a file's numbers to the weights of its edges.

use std::f64::consts::E;

use super::layout::{Evidence, letters};
use super::links::Network;
use super::problem::NetworkProblem;
use super::settings::{NetworkSettings, Numbers};

/// Replaces each number by its weight, and drops the edges of none. Numbers whose meaning neither
/// the settings nor the format give mean `fallback`, or are refused.
pub(super) fn weigh(
    network: &mut Network,
    evidence: Evidence,
    settings: &NetworkSettings,
    fallback: Option<Numbers>,
) -> Result<(), NetworkProblem> {
    let numbers = match (settings.declared(), evidence) {
        (None | Some(Numbers::Ignore | Numbers::Sign), Evidence::NoNumbers) => Numbers::Ignore,
        (Some(_), Evidence::NoNumbers) => return Err(NetworkProblem::NoNumbers),
        (Some(numbers), _) | (None, Evidence::Known(numbers)) => numbers,
        (None, Evidence::Unknown(_)) if all_among(network, &[0.0, 1.0]) => Numbers::Presence,
        (None, Evidence::Unknown(column)) => fallback.ok_or_else(|| refusal(network, column))?,
    };
    let [weakest, strongest] = settings.scale.unwrap_or_default();
    if (numbers == Numbers::Score) != (strongest - weakest).is_normal() {
        return Err(NetworkProblem::BadScale);
    }
    for link in network.links.iter_mut() {
        let value = link.weight;
        let out_of_range =
            |expected| NetworkProblem::OutOfRange { line: link.line.into(), value, expected };
        link.weight = match numbers {
            Numbers::Ignore | Numbers::Sign => 1.0,
            Numbers::Presence => f64::from(value != 0.0),
            Numbers::Probability | Numbers::PValue if !(0.0..=1.0).contains(&value) => {
                return Err(out_of_range("from 0 to 1"));
            }
            Numbers::Probability | Numbers::Weight => value,
            Numbers::PValue => weight_of_p_value(value),
            Numbers::Score => ((value - weakest) / (strongest - weakest)).clamp(0.0, 1.0),
            Numbers::Gcastle => match value {
                1.0 => 1.0,
                0.0 => -1.0,
                -1.0 => 0.0,
                _ => return Err(out_of_range("1, 0 or -1")),
            },
        };
    }
    network.links.retain(|link| link.weight != 0.0);
    network.numbers = numbers;
    Ok(())
}

/// Whether every number of the file is one of `values`.
pub(super) fn all_among(network: &Network, values: &[f64]) -> bool {
    network.links.iter().all(|link| values.contains(&link.weight))
}

/// The probability of the edge less that of none, from even odds and the least Bayes factor that
/// the p-value allows, -e p ln p (Sellke, Bayarri and Berger 2001).
fn weight_of_p_value(p: f64) -> f64 {
    let p = p.clamp(f64::MIN_POSITIVE, 1.0 / E);
    let against = (-E * p * p.ln()).min(1.0);
    if p < 1.0 / E { (1.0 - against) / (1.0 + against) } else { 0.0 }
}

/// Whether a column's name is a usual one for p-values.
pub(super) fn names_p_values(column: &str) -> bool {
    let name = letters(column);
    ["p", "q", "fdr"].contains(&&*name) || ["pval", "padj", "qval"].iter().any(|p| name.contains(p))
}

fn refusal(network: &Network, column: Option<String>) -> NetworkProblem {
    let numbers = || network.links.iter().map(|link| link.weight);
    let lowest = numbers().fold(f64::INFINITY, f64::min);
    let highest = numbers().fold(f64::NEG_INFINITY, f64::max);
    let example = if column.as_deref().is_some_and(names_p_values) {
        "numbers = \"p-value\""
    } else if all_among(network, &[-1.0, 0.0, 1.0]) {
        "numbers = \"sign\""
    } else {
        "numbers = \"ignore\""
    };
    let file = network.path.file_name().unwrap_or_default().to_string_lossy().into();
    NetworkProblem::UnknownMeaning {
        column: column.map(Into::into),
        lowest,
        highest,
        file,
        example,
    }
}
