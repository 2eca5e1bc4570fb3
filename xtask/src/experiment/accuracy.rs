//! ROC curves, in counts of edges as the papers draw them.

use bn_graph::{Dag, Edge, Roc, RocPoint};
use bn_report::figure::{Axis, Chart, Series};

use super::networks::all_edges;
use super::report::{Sheet, row};

/// Ranks edges by a matrix of scores. A reversed edge is a false one.
pub fn edge_roc(scores: &[f64], truth: &Dag) -> Roc {
    let score = |edge: Edge| scores[edge.from * truth.nodes() + edge.to];
    Roc::of_edges(truth.nodes(), truth.timing(), score, |edge| truth.has(edge))
}

/// Ranks pairs by the probability of an edge either way.
pub fn pair_roc(probabilities: &[f64], truth: &Dag) -> Roc {
    let of = |edge: Edge| probabilities[edge.from * truth.nodes() + edge.to];
    Roc::new(all_edges(truth.nodes()).filter(|edge| edge.from < edge.to).map(|edge| {
        (of(edge) + of(edge.reversed()), truth.has(edge) || truth.has(edge.reversed()))
    }))
}

/// The false positives and the true ones.
pub fn coordinates(point: &RocPoint) -> (f64, f64) {
    (point.false_positives as f64, point.true_positives as f64)
}

/// The curves of one truth, up to `most_false` false positives or else in full.
pub fn roc_chart(curves: &[(&str, Roc)], most_false: Option<usize>) -> Chart {
    let first = &curves[0].1;
    // Curves often coincide, and dashes let the one below show.
    let lines = curves.iter().enumerate().map(|(index, (name, curve))| {
        let line = Series::line(*name, curve.points().iter().map(coordinates));
        if index % 2 == 1 { line.dashed() } else { line }
    });
    let most_false = most_false.unwrap_or(first.negatives()) as f64;
    // The margins keep the curves off the frame.
    let x = Axis::linear("False positives").range(-0.02 * most_false, most_false);
    let y = Axis::linear("True positives").range(0.0, 1.04 * first.positives() as f64);
    Chart::new(x, y).all_series(lines)
}

pub fn curve_sheet(curves: &[(&str, Roc)]) -> Sheet {
    let rows = curves.iter().flat_map(|(name, curve)| {
        curve.points().iter().map(|point| row![*name, point.false_positives, point.true_positives])
    });
    Sheet::new(["Ranking", "False positives", "True positives"], rows)
}
