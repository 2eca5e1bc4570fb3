//! Ways to move from one graph to another.

mod block_choice;
mod block_gibbs;
mod covered_edges;
mod edge_moves;
mod edge_sums;
mod jumps;
mod mc3;
mod toggles;

pub(crate) use block_choice::{BlockChoice, MAX_BLOCK};
pub use block_gibbs::BlockGibbs;
use bn_graph::{Dag, Move, Node, Timing};
pub use covered_edges::CoveredEdges;
pub use edge_moves::EdgeMoves;
pub(crate) use edge_sums::{EdgeSums, NodeSums};
pub(crate) use jumps::{Jumps, Strays, WEIGHING_WORK};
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

/// What one move of several nodes did.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The nodes chosen, and those of them that sat out.
    pub size: usize,
    pub left_out: usize,
    /// Estimated nanoseconds.
    pub work: f64,
    pub accepted: bool,
}

/// A single-edge move as new parent sets.
#[inline]
fn changes_for(graph: &Dag, change: Move) -> smallvec::SmallVec<Change, 2> {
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

/// For each node, the members that are it or its ancestors once the edges into members are cut.
/// One more entry, always 0, serves the padding in the tables.
pub(crate) fn ancestor_masks(graph: &Dag, members: &[Node], masks: &mut Vec<u64>) {
    masks.clear();
    masks.resize(graph.nodes() + 1, 0);
    if graph.timing() == Timing::Dynamic {
        return;
    }
    members.iter().enumerate().for_each(|(index, &node)| masks[node] = 1 << index);
    let first = members.iter().map(|&node| graph.position(node)).min().unwrap_or(graph.nodes());
    for &node in &graph.order()[first..] {
        if masks[node] == 0 {
            masks[node] = graph.parents(node).iter().fold(0, |mask, &parent| mask | masks[parent]);
        }
    }
}

/// An index in proportion to its weight. Some weight must be positive.
pub(crate) fn draw_index(weights: impl Iterator<Item = f64> + Clone, rng: &mut Generator) -> usize {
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
