//! Choosing which nodes to redraw together, without looking at the current graph.

use bn_graph::Node;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::draw_index;
use crate::Generator;

/// The most nodes in a sampler's block.
pub(crate) const MAX_BLOCK: usize = 16;
/// The affinity of a block for the nodes that are not linked to it, all together.
const STRANGERS: f64 = 0.05;

pub(crate) type Members = SmallVec<Node, MAX_BLOCK>;

/// A distribution over blocks: a size, a first node, then nodes with affinity for those chosen.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BlockChoice {
    /// The weight of each size.
    sizes: Vec<f64>,
    /// Running totals of each node's weight as a first node.
    starts: Vec<f64>,
    /// For each node, its affinity for others.
    links: Vec<Vec<(Node, f64)>>,
}

impl BlockChoice {
    /// Takes plain weights: of each size, of each first node, and of each node's links.
    pub fn new(sizes: Vec<f64>, mut starts: Vec<f64>, links: Vec<Vec<(Node, f64)>>) -> Self {
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Self { sizes, starts, links }
    }

    /// Every block of `size` nodes alike.
    pub fn uniform(nodes: usize, size: usize) -> Self {
        let sizes = (0..=size).map(|other| f64::from(other == size)).collect();
        Self::new(sizes, vec![1.0; nodes], vec![Vec::new(); nodes])
    }

    pub fn draw(&self, rng: &mut Generator) -> Members {
        let size = draw_index(self.sizes.iter().copied(), rng);
        self.gather(size, rng)
    }

    /// A group of `size` related nodes, or all of them if there are no more.
    pub fn gather(&self, size: usize, rng: &mut Generator) -> Members {
        let nodes = self.starts.len();
        if size >= nodes {
            return (0..nodes).collect();
        }
        let mut members = Members::new();
        let mut frontier = SmallVec::<(Node, f64), 128>::new();
        while members.len() < size {
            let weights = frontier.iter().map(|&(_, weight)| weight).chain([STRANGERS]);
            let node = match frontier.get(draw_index(weights, rng)) {
                Some(&(node, _)) => node,
                None if members.is_empty() => {
                    let point = rng.random::<f64>() * self.starts[nodes - 1];
                    self.starts.partition_point(|&total| total <= point).min(nodes - 1)
                }
                None => rng.random_range(0..nodes),
            };
            if !members.contains(&node) {
                members.push(node);
                frontier.retain(|(other, _)| *other != node);
                frontier
                    .extend(self.links[node].iter().filter(|(n, _)| !members.contains(n)).copied());
            }
        }
        members
    }
}
