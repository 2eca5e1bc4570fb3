//! Splitting the nodes into groups that acyclicity does not couple.

use bn_graph::{Edge, Node, Timing};
use bn_prior::Prior;

/// The strongly connected components of the allowed edges (Kosaraju's algorithm). Every possible
/// cycle lies within one, so the posterior of a modular prior is a product over them.
pub(super) fn components(prior: &Prior) -> Vec<Vec<Node>> {
    let nodes = prior.nodes();
    let joins = |from, to| prior.timing() == Timing::Static && prior.allows(Edge { from, to });
    let (mut seen, mut finished) = (vec![false; nodes], Vec::new());
    (0..nodes).for_each(|node| visit(node, &joins, &mut seen, &mut finished));
    seen.fill(false);
    let component = |node| {
        let mut members = Vec::new();
        visit(node, &|to, from| joins(from, to), &mut seen, &mut members);
        members.sort_unstable();
        (!members.is_empty()).then_some(members)
    };
    finished.into_iter().rev().filter_map(component).collect()
}

/// Appends the unseen nodes that `start` reaches, each after those that it leads to.
fn visit(
    start: Node,
    joins: &impl Fn(Node, Node) -> bool,
    seen: &mut [bool],
    finished: &mut Vec<Node>,
) {
    let mut path = Vec::from_iter((!seen[start]).then_some((start, 0..seen.len())));
    seen[start] = true;
    while let Some((node, untried)) = path.last_mut() {
        match untried.find(|&next| !seen[next] && joins(*node, next)) {
            Some(next) => {
                seen[next] = true;
                path.push((next, 0..seen.len()));
            }
            None => finished.extend(path.pop().map(|(node, _)| node)),
        }
    }
}
