//! Predictions, and their average over graphs.

use bn_graph::Node;

use crate::parameters::normalise_logs;

/// What is expected of a missing cell.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the cell's place and content")]
pub struct Fill {
    pub row: usize,
    pub node: Node,
    pub guess: Guess,
}

/// The distribution of a missing cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    /// The probability of each level.
    Levels(Vec<f64>),
    /// A measurement.
    Number {
        /// Its mean.
        mean: f64,
        /// Its standard deviation.
        deviation: f64,
    },
}

impl Guess {
    /// Becomes the mixture in which `other` has this `share`.
    fn mix(&mut self, other: &Self, share: f64) {
        match (self, other) {
            (Self::Levels(ours), Self::Levels(theirs)) => {
                ours.iter_mut().zip(theirs).for_each(|(a, b)| *a += share * (b - *a));
            }
            (Self::Number { mean, deviation }, Self::Number { mean: other, deviation: spread }) => {
                let within = (1.0 - share) * deviation.powi(2) + share * spread.powi(2);
                *deviation = (within + share * (1.0 - share) * (other - *mean).powi(2)).sqrt();
                *mean += share * (other - *mean);
            }
            _ => unreachable!("a cell has one kind"),
        }
    }
}

/// The predictions of some graphs, averaged.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// For each row, the log-likelihood of its scored cells in the user's units. In a time course it
    /// is given the rows before.
    pub log_likelihoods: Vec<f64>,
    /// The missing cells, column by column.
    pub fills: Vec<Fill>,
    pub(super) graphs: usize,
}

impl Tally {
    /// Takes in the predictions of other graphs.
    pub fn add(&mut self, other: &Self) {
        self.graphs += other.graphs;
        let share = other.graphs as f64 / self.graphs as f64;
        for (ours, theirs) in self.log_likelihoods.iter_mut().zip(&other.log_likelihoods) {
            *ours = normalise_logs(&mut [*ours + (1.0 - share).ln(), theirs + share.ln()]);
        }
        self.fills.iter_mut().zip(&other.fills).for_each(|(a, b)| a.guess.mix(&b.guess, share));
    }
}
