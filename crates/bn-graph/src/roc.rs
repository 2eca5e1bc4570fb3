//! How well a ranking of edges recovers a true graph.

use crate::{Edge, Timing};

/// What is called present at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RocPoint {
    /// The lowest score that counts as present; infinite where nothing does.
    pub threshold: f64,
    /// The true edges at or above it.
    pub true_positives: usize,
    /// The false edges at or above it.
    pub false_positives: usize,
}

/// The counts at every threshold of a ranking. Candidates with equal scores enter together, so no
/// result depends on their order.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc(Vec<RocPoint>);

impl Roc {
    /// From each candidate's score, higher being more likely, and whether it is true.
    pub fn new(candidates: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let mut candidates = Vec::from_iter(candidates);
        candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut point =
            RocPoint { threshold: f64::INFINITY, true_positives: 0, false_positives: 0 };
        let mut points = vec![point];
        for tied in candidates.chunk_by(|a, b| a.0 == b.0) {
            let hits = tied.iter().filter(|(_, is_true)| *is_true).count();
            point.threshold = tied[0].0;
            point.true_positives += hits;
            point.false_positives += tied.len() - hits;
            points.push(point);
        }
        Self(points)
    }

    /// Ranks every possible edge among `nodes` nodes. A reversed edge is a false one.
    pub fn of_edges(
        nodes: usize,
        timing: Timing,
        score: impl Fn(Edge) -> f64,
        is_true: impl Fn(Edge) -> bool,
    ) -> Self {
        let pairs = (0..nodes).flat_map(|from| (0..nodes).map(move |to| Edge { from, to }));
        Self::new(pairs.filter(|&edge| timing.admits(edge)).map(|e| (score(e), is_true(e))))
    }

    /// The points, from calling nothing present to calling everything present.
    pub fn points(&self) -> &[RocPoint] {
        &self.0
    }

    /// The number of true candidates.
    pub fn positives(&self) -> usize {
        self.0.last().map_or(0, |all| all.true_positives)
    }

    /// The number of false candidates.
    pub fn negatives(&self) -> usize {
        self.0.last().map_or(0, |all| all.false_positives)
    }

    /// The area under the ROC curve: the chance that a true candidate outranks a false one, a tie
    /// counting half. NaN unless there are both kinds.
    pub fn area(&self) -> f64 {
        let doubled = self.0.windows(2).map(|step| {
            let width = step[1].false_positives - step[0].false_positives;
            width as f64 * (step[0].true_positives + step[1].true_positives) as f64
        });
        doubled.sum::<f64>() / (2.0 * self.positives() as f64 * self.negatives() as f64)
    }

    /// The area under the precision-recall curve taken as steps: the mean, over true candidates, of
    /// the precision at their score. NaN if none is true.
    pub fn average_precision(&self) -> f64 {
        let gains = self.0.windows(2).map(|step| {
            (step[1].true_positives - step[0].true_positives) as f64 * step[1].precision()
        });
        gains.sum::<f64>() / self.positives() as f64
    }

    /// The true candidates that outrank every false one.
    pub fn true_before_first_false(&self) -> usize {
        let clean = self.0.iter().take_while(|point| point.false_positives == 0);
        clean.last().map_or(0, |point| point.true_positives)
    }

    /// The false candidates that must be accepted to find every true one.
    pub fn false_to_find_all(&self) -> usize {
        let complete = self.0.iter().find(|point| point.true_positives == self.positives());
        complete.map_or(0, |point| point.false_positives)
    }
}

impl RocPoint {
    /// The share of true candidates among those called present, or 1 if there are none.
    pub fn precision(&self) -> f64 {
        match self.true_positives + self.false_positives {
            0 => 1.0,
            called => self.true_positives as f64 / called as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_enter_together() {
        let roc = Roc::new([(0.5, true), (0.9, true), (0.5, false), (0.1, false), (0.2, true)]);
        assert_eq!(roc.points().len(), 5);
        assert_eq!(roc.area(), (2.0 + 1.5 + 1.0) / 6.0);
        assert!((roc.average_precision() - (1.0 + 2.0 / 3.0 + 0.75) / 3.0).abs() < 1e-12);
        assert_eq!((roc.true_before_first_false(), roc.false_to_find_all()), (1, 1));
    }

    #[test]
    fn no_ranking_is_chance() {
        let roc = Roc::of_edges(3, Timing::Static, |_| 0.0, |edge| edge.from == 0);
        assert_eq!((roc.positives(), roc.negatives()), (2, 4));
        assert_eq!((roc.area(), roc.average_precision()), (0.5, 1.0 / 3.0));
    }
}
