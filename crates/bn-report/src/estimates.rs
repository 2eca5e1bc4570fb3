//! What a run found about every edge, as exports, figures and pages take it.

/// A number and its Monte Carlo standard error, which is 0 if it is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The number.
    pub value: f64,
    /// Its standard error.
    pub mcse: f64,
}

/// What a run found about every edge. Each matrix is row-major, with a row for each parent.
#[derive(Clone, Copy, Debug, Default)]
pub struct EdgeEstimates<'a> {
    /// The names of the variables.
    pub names: &'a [String],
    /// Whether edges run from one time point to the next, so that self-edges exist.
    pub dynamic: bool,
    /// The posterior probability of each edge.
    pub probability: &'a [f64],
    /// Its Monte Carlo standard error.
    pub mcse: &'a [f64],
    /// The probability that the edge is present and its equivalence class compels its direction.
    pub compelled: Option<&'a [f64]>,
    /// Its probability under the prior alone.
    pub prior: Option<&'a [f64]>,
    /// Its mean probability over resampled tables.
    pub stable: Option<&'a [f64]>,
    /// Given the edge, the probability that it raises its child less that it lowers it: -1 to 1.
    /// NaN where there is no order of levels.
    pub sign: Option<&'a [f64]>,
    /// The probability of a directed path.
    pub reaches: Option<&'a [f64]>,
    /// The probability that each of the two is in the other's Markov blanket.
    pub blanket: Option<&'a [f64]>,
}

impl<'a> EdgeEstimates<'a> {
    /// The matrices that only some runs have, by the names of their columns.
    pub fn further_columns(&self) -> impl Iterator<Item = (&'static str, &'a [f64])> + use<'a> {
        let columns = [
            ("prior", self.prior),
            ("stable", self.stable),
            ("sign", self.sign),
            ("reaches", self.reaches),
            ("blanket", self.blanket),
        ];
        columns.into_iter().filter_map(|(name, matrix)| Some((name, matrix?)))
    }

    /// Every possible edge as parent and child, row by row.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (count, dynamic) = (self.names.len(), self.dynamic);
        let pairs = (0..count).flat_map(move |from| (0..count).map(move |to| (from, to)));
        pairs.filter(move |(from, to)| dynamic || from != to)
    }

    /// The place of an edge in the matrices.
    pub fn index(&self, from: usize, to: usize) -> usize {
        from * self.names.len() + to
    }

    /// The probability of an edge, with its error.
    pub fn estimate(&self, from: usize, to: usize) -> Estimate {
        let index = self.index(from, to);
        Estimate { value: self.probability[index], mcse: self.mcse[index] }
    }

    /// The probability of an edge either way. In a dynamic network the edge the other way joins
    /// another pair of time points, so this is the edge's own probability.
    pub fn adjacent(&self, from: usize, to: usize) -> f64 {
        let backward = if self.dynamic { 0.0 } else { self.probability[self.index(to, from)] };
        (self.probability[self.index(from, to)] + backward).clamp(0.0, 1.0)
    }
}
