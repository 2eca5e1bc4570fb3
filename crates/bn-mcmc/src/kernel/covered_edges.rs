//! Moves between graphs that imply the same independences.

use bn_graph::{Node, Timing};
use rand::RngExt;

use super::Kernel;
use crate::Walker;

/// At a random node, proposes to reverse the edge into it whose ends have the same other parents.
///
/// Such *covered* edges connect each equivalence class (Chickering 1995). The directions that the
/// data leave open are often the largest source of variance, and this redraws them far more cheaply
/// than a block move does.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoveredEdges;

impl Kernel for CoveredEdges {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let nodes = walker.graph().nodes();
        if nodes == 0 || walker.graph().timing() == Timing::Dynamic {
            return false;
        }
        let to = walker.rng.random_range(0..nodes);
        let (graph, parents) = (walker.graph(), walker.graph().parents(to));
        let is_covered = |&&from: &&Node| {
            let shared = graph.parents(from);
            shared.len() + 1 == parents.len() && shared.iter().all(|node| parents.contains(node))
        };
        // A node has at most one such edge, and the reversed edge is one too, so the proposal is
        // symmetric.
        let Some(&from) = parents.iter().find(is_covered) else { return false };
        let shared = graph.parents(from).clone();
        walker.propose(&[(from, shared.with(to)), (to, shared)], 0.0)
    }
}
