//! Ways to move from one graph to another.

mod block_choice;
mod block_gibbs;
mod covered_edges;
mod edge_moves;
mod mc3;
mod toggles;

pub(crate) use block_choice::{BlockChoice, MAX_BLOCK};
pub use block_gibbs::BlockGibbs;
pub(crate) use block_gibbs::BlockOutcome;
use bn_graph::{Dag, Move};
pub use covered_edges::CoveredEdges;
pub use edge_moves::EdgeMoves;
pub use mc3::Mc3;
use rand::RngExt;
pub use toggles::Toggles;

use crate::{Change, Generator, Walker};

/// A random move that leaves the walker's distribution invariant. Going through
/// [`Walker::propose`] with the right Hastings factor ensures that under every score, belief and
/// temperature.
pub trait Kernel: Send {
    /// Makes one move, and returns whether it was accepted.
    fn step(&mut self, walker: &mut Walker<'_>) -> bool;
}

/// A single-edge move as new parent sets.
#[inline]
fn changes_for(graph: &Dag, change: Move) -> smallvec::SmallVec<[Change; 2]> {
    let with = |edge: bn_graph::Edge| (edge.to, graph.parents(edge.to).with(edge.from));
    let without = |edge: bn_graph::Edge| (edge.to, graph.parents(edge.to).without(edge.from));
    let mut changes = smallvec::SmallVec::new();
    match change {
        Move::Add(edge) => changes.push(with(edge)),
        Move::Delete(edge) => changes.push(without(edge)),
        Move::Reverse(edge) => changes.extend([without(edge), with(edge.reversed())]),
    }
    changes
}

/// An index in proportion to its weight. Some weight must be positive.
fn draw_index(weights: impl Iterator<Item = f64> + Clone, rng: &mut Generator) -> usize {
    let mut left = rng.random::<f64>() * weights.clone().sum::<f64>();
    let mut chosen = 0;
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (chosen, left) = (index, left - weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

/// One kernel and then the other. The pair reports whether either moved.
impl<A: Kernel, B: Kernel> Kernel for (A, B) {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        self.0.step(walker) | self.1.step(walker)
    }
}
