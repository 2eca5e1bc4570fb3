//! The cheapest single-edge move, for the long tail of unlikely edges.

use bn_graph::Edge;
use rand::RngExt;

use super::Kernel;
use crate::Walker;

/// At a random node, proposes to add a random parent or to delete one, with equal chance.
///
/// An edge that is too unlikely for the tables is deleted at the first try, so the chain spends
/// its time outside the tables in many short stays, which add little variance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Toggles;

impl Kernel for Toggles {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let (target, nodes) = (walker.target, walker.graph().nodes());
        if nodes == 0 {
            return false;
        }
        let node = walker.rng.random_range(0..nodes);
        let parents = walker.graph().parents(node).clone();
        if walker.rng.random() {
            if parents.is_empty() {
                return false;
            }
            let fewer = parents.without(parents[walker.rng.random_range(0..parents.len())]);
            return walker.propose(&[(node, fewer)], (parents.len() as f64 / nodes as f64).ln());
        }
        let edge = Edge::new(walker.rng.random_range(0..nodes), node);
        let gain = target.prior().log_gain(edge, parents.len());
        if gain == f64::NEG_INFINITY
            || parents.contains(&edge.from)
            || !target.timing().admits(edge)
        {
            return false;
        }
        let more = parents.with(edge.from);
        let likelihood = match target.extends_in_one_pass {
            true => target.extensions.get(node, &parents)[edge.from],
            false => walker.cache.score(node, &more),
        };
        let log_ratio = walker.heat.apply(likelihood - walker.cache.score(node, &parents), gain);
        let log_hastings = (nodes as f64 / more.len() as f64).ln();
        walker.accept(&[(node, more)], log_ratio + log_hastings)
    }
}
