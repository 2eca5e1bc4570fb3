//! The scores of all small families from one score of each set.
//!
//! Where a family's score is that of its members less that of its parents, a set of five variables
//! serves five families. A census then counts each set once.

use bn_graph::{Node, ParentSet};
use bn_score::LocalScore;
use rayon::prelude::*;

use super::count_supersets;
use crate::{Error, Stop};

pub(crate) struct SetScores {
    /// By size, and then in the combinatorial number system.
    scores: Vec<Vec<f64>>,
    /// `ways[k][n]` is n choose k + 1.
    ways: Vec<Vec<usize>>,
}

impl SetScores {
    /// For up to `parents` parents. Every node of `score` must share its set score.
    pub fn new(score: &dyn LocalScore, parents: usize, stop: Stop<'_>) -> Result<Self, Error> {
        let nodes = 0..score.nodes();
        let ways = |size| {
            let exactly = |n| count_supersets(n, size + 1) - count_supersets(n, size);
            nodes.clone().map(|n| exactly(n).round() as usize).collect()
        };
        let singles = nodes.clone().map(|node| score.score(node, &ParentSet::new())).collect();
        let mut sets =
            Self { scores: vec![vec![0.0], singles], ways: (0..=parents).map(ways).collect() };
        for size in 1..=parents {
            let ending_in = |last: Node| {
                let mut scores = Vec::new();
                sets.complete(score, (last, &ParentSet::new()), size, &mut scores, stop)?;
                Ok(scores)
            };
            let parts: Result<Vec<_>, Error> =
                nodes.clone().into_par_iter().map(ending_in).collect();
            sets.scores.push(parts?.concat());
        }
        Ok(sets)
    }

    /// Appends the score of each set that adds `more` lower nodes to `last` and `base`.
    fn complete(
        &self,
        score: &dyn LocalScore,
        (last, base): (Node, &ParentSet),
        more: usize,
        scores: &mut Vec<f64>,
        stop: Stop<'_>,
    ) -> Result<(), Error> {
        let lowest = base.first().copied().unwrap_or(last);
        if more > 1 {
            Error::unless_stopped(stop)?;
            return (0..lowest).try_for_each(|node| {
                self.complete(score, (last, &base.with(node)), more - 1, scores, stop)
            });
        }
        if lowest > 0 {
            let mut families = vec![0.0; lowest];
            score.score_extensions(last, base, &mut families);
            scores.extend((0..lowest).map(|node| families[node] + self.of(&base.with(node))));
        }
        Ok(())
    }

    fn of(&self, set: &[Node]) -> f64 {
        self.scores[set.len()][set.iter().zip(&self.ways).map(|(&n, ways)| ways[n]).sum::<usize>()]
    }
}

impl LocalScore for SetScores {
    fn nodes(&self) -> usize {
        self.scores[1].len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        self.of(&parents.with(node)) - self.of(parents)
    }
}

#[cfg(test)]
mod tests {
    use bn_score::{Column, ScoreSettings, Table, Values};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Generator;
    use crate::tables::for_each_superset;

    #[test]
    fn every_family_scores_as_it_does_directly() {
        let mut rng = Generator::seed_from_u64(1);
        let column = |node: usize| {
            let levels = 2 + node % 3;
            let codes = (0..60).map(|_| rng.random_range(0..levels as u8)).collect();
            Column::new(format!("x{node}"), Values::coded(levels, codes))
        };
        let table = Table::new((0..7).map(column).collect()).unwrap();
        let score = ScoreSettings::default().build(&table).unwrap();
        let shared = SetScores::new(&*score, 4, &|| false).unwrap();
        for node in 0..7 {
            let others = Vec::from_iter((0..7).filter(|&other| other != node));
            assert!(for_each_superset(&ParentSet::new(), &others, 4, &mut |set| {
                (shared.score(node, set) - score.score(node, set)).abs() < 1e-9
            }));
        }
    }
}
