//! The recursive decomposition of Xie and Geng (JMLR 9, 2008), a baseline built on tests of
//! conditional independence.
//!
//! A set of variables is split in two overlapping parts wherever its undirected independence graph
//! has a separator. Each part is solved in the same way, and separating sets are searched for only
//! inside the parts that split no further.

mod fisher;
mod orientation;

use std::collections::{BTreeMap, BTreeSet};

use bn_graph::{Edge, Node};
pub use fisher::PartialCorrelations;
use itertools::Itertools;

/// Two nodes, the lower first.
type Pair = (Node, Node);

/// Whether two nodes are independent given others.
pub type Test<'a> = &'a dyn Fn(Node, Node, &[Node]) -> bool;

/// The equivalence class, with an arrow each way where the direction is open.
pub fn learn(nodes: usize, independent: Test) -> BTreeSet<Edge> {
    let mut search = Search { independent, separators: BTreeMap::new() };
    let skeleton = search.skeleton(&Vec::from_iter(0..nodes));
    orientation::orient(nodes, &skeleton, &search.separators)
}

struct Search<'a> {
    independent: Test<'a>,
    /// For each pair that is not adjacent, a set that separates it.
    separators: BTreeMap<Pair, Vec<Node>>,
}

impl Search<'_> {
    /// The local skeleton of `nodes`, which ascend.
    fn skeleton(&mut self, nodes: &[Node]) -> BTreeSet<Pair> {
        let dependent = |&(u, v): &Pair| !(self.independent)(u, v, &without(nodes, &[u, v]));
        let independence_graph: BTreeSet<Pair> = pairs(nodes).filter(dependent).collect();
        let Some((side, separator)) = decomposition(nodes, &independence_graph) else {
            return pairs(nodes).filter(|&pair| !self.separate(pair, nodes)).collect();
        };
        let second_part = without(nodes, &side);
        let other_side = without(&second_part, &separator);
        for (&u, &v) in side.iter().cartesian_product(&other_side) {
            self.separators.entry(pair(u, v)).or_insert_with(|| separator.clone());
        }
        let first = self.skeleton(&without(nodes, &other_side));
        let second = self.skeleton(&second_part);
        // A pair inside the separator is in both parts, and either may find what separates it.
        let shared = |(u, v): &Pair| separator.contains(u) && separator.contains(v);
        let kept = |pair: &&Pair| !shared(pair) || first.contains(pair) && second.contains(pair);
        first.union(&second).filter(kept).copied().collect()
    }

    /// Whether some subset of `nodes` separates the pair. The smallest is recorded.
    fn separate(&mut self, (u, v): Pair, nodes: &[Node]) -> bool {
        let mut subsets = without(nodes, &[u, v]).into_iter().powerset();
        let found = subsets.find(|given| (self.independent)(u, v, given));
        found.map(|given| self.separators.insert((u, v), given)).is_some()
    }
}

/// One side of an undirected graph and the set that separates it from the rest, unless the graph
/// is complete. Of the separators around each node's far components, it takes the smallest, and
/// of those the one that splits most evenly.
fn decomposition(nodes: &[Node], graph: &BTreeSet<Pair>) -> Option<(Vec<Node>, Vec<Node>)> {
    let touches =
        |set: &[Node], node| set.iter().any(|&member| graph.contains(&pair(member, node)));
    let split = |(&near, &far): (&Node, &Node)| {
        let beyond = |node: Node| node != near && !touches(&[near], node);
        let mut side = beyond(far).then(|| vec![far])?;
        while let Some(&next) = nodes
            .iter()
            .find(|&&node| beyond(node) && !side.contains(&node) && touches(&side, node))
        {
            side.push(next);
        }
        let mut separator = without(nodes, &side);
        separator.retain(|&node| touches(&side, node));
        Some((side, separator))
    };
    let splits = nodes.iter().cartesian_product(nodes).filter_map(split);
    splits.min_by_key(|(side, separator)| {
        (separator.len(), (2 * side.len() + separator.len()).abs_diff(nodes.len()))
    })
}

fn pair(u: Node, v: Node) -> Pair {
    (u.min(v), u.max(v))
}

fn pairs(nodes: &[Node]) -> impl Iterator<Item = Pair> {
    nodes.iter().copied().array_combinations().map(|[u, v]| (u, v))
}

fn without(nodes: &[Node], removed: &[Node]) -> Vec<Node> {
    nodes.iter().copied().filter(|node| !removed.contains(node)).collect()
}

#[cfg(test)]
mod tests;
