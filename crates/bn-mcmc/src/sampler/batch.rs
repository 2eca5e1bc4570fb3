//! What one chain saw during one stretch of iterations.

use serde::{Deserialize, Serialize};

use crate::Draw;
use crate::kernel::NodeSums;
use crate::posterior::{mean, variance};

/// Sums over a stretch of one chain.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub nodes: Vec<NodeSums>,
    /// How often each query held.
    pub hits: Vec<f64>,
    /// How often the queries were asked.
    pub asked: f64,
    pub draws: Vec<Draw>,
}

impl Batch {
    /// The mean and the standard deviation of the log weights of the draws in `batches`.
    pub fn log_weights<'a>(batches: impl IntoIterator<Item = &'a Self>) -> (f64, f64) {
        let draws = batches.into_iter().flat_map(|batch| &batch.draws);
        let weights = Vec::from_iter(draws.map(|draw| draw.log_weight));
        (mean(&weights), variance(&weights).sqrt())
    }

    /// Appends a later batch, and halves the draws if there are then more than `most_draws`.
    pub fn absorb(&mut self, later: Self, most_draws: usize) {
        self.nodes.iter_mut().zip(later.nodes).for_each(|(sums, later)| sums.absorb(later));
        self.hits.iter_mut().zip(later.hits).for_each(|(hits, later)| *hits += later);
        self.asked += later.asked;
        self.draws.extend(later.draws);
        if self.draws.len() > most_draws {
            self.draws = std::mem::take(&mut self.draws).into_iter().step_by(2).collect();
        }
    }
}
