//! ROC curves, in counts of edges as the papers draw them.

use bn_cli::figure::{Axis, Chart, Series};
use bn_graph::{Dag, Edge, Roc, RocPoint};

use super::networks::all_edges;
use super::report::{Sheet, row};
use super::statistics::mean;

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

/// At each number of false positives, the mean over curves of the least and then of the most true
/// positives. Ties are crossed in a straight line.
pub fn mean_curve(curves: &[Roc]) -> impl Iterator<Item = (f64, f64)> {
    let heights = |curve: &Roc, at: usize| {
        let points = curve.points();
        let first = points.partition_point(|point| point.false_positives < at);
        let last = points.partition_point(|point| point.false_positives <= at) - 1;
        let [(right, top), (left, bottom)] = [first, last].map(|index| coordinates(&points[index]));
        if first <= last {
            return [top, bottom];
        }
        [bottom + (top - bottom) * (at as f64 - left) / (right - left); 2]
    };
    (0..=curves[0].negatives()).flat_map(move |at| {
        [0, 1].map(|end| (at as f64, mean(curves.iter().map(|curve| heights(curve, at)[end]))))
    })
}

/// Empty axes, which may stop at a number of false positives.
pub fn roc_frame(positives: usize, most_false: Option<usize>) -> Chart {
    let x = Axis::linear("False positives");
    let x = most_false.into_iter().fold(x, |x, most| x.range(0.0, most as f64));
    Chart::new(x, Axis::linear("True positives").range(0.0, positives as f64))
}

pub fn roc_chart(curves: &[(&str, Roc)], most_false: Option<usize>) -> Chart {
    let first = &curves[0].1;
    // Curves often coincide, and dashes let the one below show.
    let lines = curves.iter().enumerate().map(|(index, (name, curve))| {
        let line = Series::line(*name, curve.points().iter().map(coordinates));
        if index % 2 == 1 { line.dashed() } else { line }
    });
    roc_frame(first.positives(), most_false.or(Some(first.negatives()))).all_series(lines)
}

pub fn curve_sheet(curves: &[(&str, Roc)]) -> Sheet {
    let rows = curves.iter().flat_map(|(name, curve)| {
        curve.points().iter().map(|point| row![*name, point.false_positives, point.true_positives])
    });
    Sheet::new(["Ranking", "False positives", "True positives"], rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_curve_rises_at_steps_and_slopes_across_ties() {
        let perfect = Roc::new([(0.9, true), (0.2, false), (0.1, false)]);
        let tied = Roc::new([(0.5, true), (0.5, false), (0.5, false)]);
        let heights = Vec::from_iter(mean_curve(&[perfect, tied]).map(|(_, height)| height));
        assert_eq!(heights, [0.0, 0.5, 0.75, 0.75, 1.0, 1.0]);
    }
}
