//! What tuning needs to know of one chain's round on one rung.

use std::iter::Sum;

use bn_graph::Dag;
use serde::{Deserialize, Serialize};

use crate::kernel::{MAX_BLOCK, Outcome, Strays};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Survey {
    /// Graphs from throughout the round.
    pub graphs: Vec<Dag>,
    /// By size of block.
    pub blocks: [Effort; MAX_BLOCK + 1],
    pub jumps: Effort,
    pub strays: Strays,
}

/// Totals of [`Outcome`]s.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Effort {
    pub moves: f64,
    pub work: f64,
    pub accepted: f64,
    pub chosen: f64,
    pub left_out: f64,
}

impl Effort {
    pub fn record(&mut self, outcome: &Outcome) {
        self.moves += 1.0;
        self.work += outcome.work;
        self.accepted += f64::from(outcome.accepted);
        self.chosen += outcome.size as f64;
        self.left_out += outcome.left_out as f64;
    }
}

impl Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(efforts: I) -> Self {
        efforts.fold(Self::default(), |a, b| Self {
            moves: a.moves + b.moves,
            work: a.work + b.work,
            accepted: a.accepted + b.accepted,
            chosen: a.chosen + b.chosen,
            left_out: a.left_out + b.left_out,
        })
    }
}
