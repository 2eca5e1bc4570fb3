//! From a skeleton to an equivalence class: v-structures, then Meek's rules.

use std::collections::{BTreeMap, BTreeSet};

use bn_graph::{Edge, Node};
use itertools::Itertools;

use super::{Pair, pair};

/// An arrow for each settled edge, and one each way for the others. Where tests contradict one
/// another, an edge keeps the direction that it was given first.
pub fn orient(
    nodes: usize,
    skeleton: &BTreeSet<Pair>,
    separators: &BTreeMap<Pair, Vec<Node>>,
) -> BTreeSet<Edge> {
    let arrows = skeleton.iter().flat_map(|&(u, v)| [Edge::new(u, v), Edge::new(v, u)]).collect();
    let mut pattern = Pattern { nodes, skeleton, arrows };
    for (&(u, v), separator) in separators {
        for middle in (0..nodes).filter(|middle| !separator.contains(middle)) {
            if pattern.adjacent(u, middle) && pattern.adjacent(v, middle) {
                pattern.direct(u, middle);
                pattern.direct(v, middle);
            }
        }
    }
    while let Some(&edge) = pattern.arrows.iter().find(|edge| pattern.implied(edge.from, edge.to)) {
        pattern.direct(edge.from, edge.to);
    }
    pattern.arrows
}

struct Pattern<'a> {
    nodes: usize,
    skeleton: &'a BTreeSet<Pair>,
    arrows: BTreeSet<Edge>,
}

impl Pattern<'_> {
    fn adjacent(&self, u: Node, v: Node) -> bool {
        self.skeleton.contains(&pair(u, v))
    }

    fn open(&self, u: Node, v: Node) -> bool {
        self.arrows.contains(&Edge::new(u, v)) && self.arrows.contains(&Edge::new(v, u))
    }

    fn directed(&self, from: Node, to: Node) -> bool {
        self.arrows.contains(&Edge::new(from, to)) && !self.open(from, to)
    }

    fn direct(&mut self, from: Node, to: Node) {
        if self.open(from, to) {
            self.arrows.remove(&Edge::new(to, from));
        }
    }

    /// Whether an open edge would make a new v-structure or a cycle if it pointed the other way.
    fn implied(&self, from: Node, to: Node) -> bool {
        let mut others = 0..self.nodes;
        let flanks = others.clone().filter(|&w| self.open(from, w) && self.directed(w, to));
        self.open(from, to)
            && (others.any(|w| {
                self.directed(w, from) && !self.adjacent(w, to)
                    || self.directed(from, w) && self.directed(w, to)
            }) || flanks.array_combinations().any(|[u, v]| !self.adjacent(u, v)))
    }
}
