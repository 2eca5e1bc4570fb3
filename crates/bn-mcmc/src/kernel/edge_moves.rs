//! Single-edge moves scored on demand. They reach every graph, whatever the tables hold.

use bn_graph::{Edge, Move, Node, Timing};
use rand::RngExt;

use super::{Kernel, changes_for, draw_index};
use crate::Walker;

/// An option this far below the best, in log weight, is never drawn from 53 random bits.
const NEGLIGIBLE: f64 = -40.0;

/// At a random node, redraws one parent and then proposes to reverse one edge.
#[derive(Default)]
pub struct EdgeMoves {
    weights: Vec<f64>,
}

impl Kernel for EdgeMoves {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let nodes = walker.graph().nodes();
        if nodes == 0 {
            return false;
        }
        let node = walker.rng.random_range(0..nodes);
        let redrawn = self.redraw_parent(walker, node);
        let node = walker.rng.random_range(0..nodes);
        reverse_edge(walker, node) | redrawn
    }
}

impl EdgeMoves {
    /// Drops one parent or none, uniformly, and then adds one or none from the exact conditional.
    /// That adds, deletes or replaces an edge, and weighs every candidate in one pass.
    fn redraw_parent(&mut self, walker: &mut Walker<'_>, node: Node) -> bool {
        let (target, heat) = (walker.target, walker.heat);
        let current = walker.graph().parents(node).clone();
        let dropped = current.get(walker.rng.random_range(0..=current.len()));
        let base = dropped.map_or_else(|| current.clone(), |&parent| current.without(parent));
        let (size, base_prior) = (base.len(), target.prior().log_local(node, &base));
        if base_prior == f64::NEG_INFINITY || size == target.prior().max_parents() {
            return false;
        }
        let mut barred = walker.graph().barred_parents(node);
        base.iter().for_each(|&parent| barred.insert(parent));
        let scores = target.extensions.get(node, &base);
        let log_weight = |(from, &score): (Node, &f64)| match barred.contains(from) {
            true => f64::NEG_INFINITY,
            false => {
                heat.apply(score, base_prior + target.prior().log_gain(Edge::new(from, node), size))
            }
        };
        self.weights.clear();
        self.weights.extend(scores.iter().enumerate().map(log_weight));
        // A set of k parents leads back to this base with probability 1 / (k + 1).
        let return_odds = (size + 2) as f64 / (size + 1) as f64;
        self.weights.push(walker.log_local(node, &base) + return_odds.ln());
        let best = self.weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for weight in &mut self.weights {
            *weight = if *weight - best > NEGLIGIBLE { (*weight - best).exp() } else { 0.0 };
        }
        let added = draw_index(self.weights.iter().copied(), walker.rng);
        let parents = if added < scores.len() { base.with(added) } else { base };
        parents != current && walker.accept(&[(node, parents)], 0.0)
    }
}

fn reverse_edge(walker: &mut Walker<'_>, node: Node) -> bool {
    let graph = &walker.state.graph;
    let parents = graph.parents(node);
    if parents.is_empty() || graph.timing() == Timing::Dynamic {
        return false;
    }
    let parent = parents[walker.rng.random_range(0..parents.len())];
    let hastings = parents.len() as f64 / (graph.parents(parent).len() + 1) as f64;
    let changes = changes_for(graph, Move::Reverse(Edge::new(parent, node)));
    walker.propose(&changes, hastings.ln())
}
