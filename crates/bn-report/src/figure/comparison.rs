//! The edge probabilities of two runs, side by side.

use std::collections::HashMap;

use super::chart::{Axis, Chart, Interval, Reference, Series};
use super::frame::Figure;
use super::labels::labels;
use crate::estimates::{EdgeEstimates, Estimate};

/// The most edges that the figure names.
const MAX_NAMED: usize = 15;
/// A smaller difference is not worth naming, however precise.
const LEAST_NAMED: f64 = 0.05;

/// One edge in two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// Its parent and child, by their places in the first run.
    pub edge: (usize, usize),
    /// Its probability in each run.
    pub estimates: [Estimate; 2],
}

impl Difference {
    /// The second run's probability less the first's.
    pub fn change(&self) -> Estimate {
        let [first, second] = self.estimates;
        Estimate { value: second.value - first.value, mcse: first.mcse.hypot(second.mcse) }
    }

    /// Whether the change is at least 0.05, and more than twice its Monte Carlo error.
    pub fn is_clear(&self) -> bool {
        let Estimate { value, mcse } = self.change();
        value.abs() >= LEAST_NAMED && value.abs() > 2.0 * mcse
    }
}

/// The edges that either run finds among the variables that both name, largest change first.
pub fn differences(first: &EdgeEstimates, second: &EdgeEstimates) -> Vec<Difference> {
    let places: HashMap<&String, usize> = second.names.iter().zip(0..).collect();
    let places = Vec::from_iter(first.names.iter().map(|name| places.get(name).copied()));
    let difference = |(from, to): (usize, usize)| {
        let estimates = [first.estimate(from, to), second.estimate(places[from]?, places[to]?)];
        let is_found = estimates.iter().any(|estimate| estimate.value > 0.0);
        is_found.then_some(Difference { edge: (from, to), estimates })
    };
    let mut found = Vec::from_iter(first.pairs().filter_map(difference));
    found.sort_by(|a, b| b.change().value.abs().total_cmp(&a.change().value.abs()));
    found
}

/// Draws every edge of one run against the other, and names those that differ most, with their
/// errors. Each run comes with a name of its own. Variables are matched by name.
pub fn compare_runs(runs: [(&str, &EdgeEstimates); 2]) -> Figure {
    let [(first_name, first), (second_name, second)] = runs;
    let all = differences(first, second);
    let clear = Vec::from_iter(all.iter().filter(|difference| difference.is_clear()));
    let named = &clear[..clear.len().min(MAX_NAMED)];
    let axis = |label: String| Axis::linear(label).range(0.0, 1.0);

    let points = all.iter().map(|edge| (edge.estimates[0].value, edge.estimates[1].value));
    let [x, y] = [first_name, second_name].map(|name| axis(format!("Probability in {name}")));
    let overview = Chart::new(x, y).title("Every edge").size(300.0, 300.0);
    let overview = overview.series(Series::scatter("", points)).reference(Reference::Diagonal, "");
    if named.is_empty() {
        let note = format!("No edge differs by {LEAST_NAMED} and beyond its Monte Carlo error.");
        return overview.figure().note(note);
    }

    let labels = labels(first.names);
    let label =
        |found: &&Difference| format!("{} → {}", labels[found.edge.0], labels[found.edge.1]);
    let bars = |run: usize| {
        let bar = |(found, at): (&&Difference, u8)| {
            let Estimate { value, mcse } = found.estimates[run];
            Interval { at: at.into(), value, low: value - 2.0 * mcse, high: value + 2.0 * mcse }
        };
        Series::intervals(runs[run].0, named.iter().zip(0..).map(bar))
    };
    let largest = Chart::new(axis("Probability".into()), Axis::categories(named.iter().map(label)))
        .title(format!("The largest differences: {} of {}", named.len(), clear.len()))
        .size(300.0, 300f64.min(40.0 * named.len() as f64))
        .all_series([bars(0), bars(1)]);
    Chart::grid(&[largest, overview], 2).note(
        "Bars: ± 2 Monte Carlo standard errors. They leave out the chance variation between tables.",
    )
}
