//! What a graph says of causes: ancestors, sets to adjust for, and counts of paths and blankets.

use crate::{Dag, Node, NodeSet, ParentSet, Timing};

impl Dag {
    /// The nodes of a static graph from which a directed path leads to any of `nodes`, and those.
    pub fn ancestors(&self, nodes: impl IntoIterator<Item = Node>) -> NodeSet {
        let mut found = NodeSet::of(self.nodes(), nodes);
        for &node in self.order().iter().rev() {
            if found.contains(node) {
                self.parents(node).iter().for_each(|&parent| found.insert(parent));
            }
        }
        found
    }

    /// A minimal set that blocks every back-door path from `cause` to its descendant `outcome`, in a
    /// static graph. It is the parents of the cause that the outcome reaches in the moral graph of
    /// its ancestors (Tian, Paz and Pearl 1998).
    pub fn adjustment_set(&self, cause: Node, outcome: Node) -> ParentSet {
        let (blockers, ancestors) = (self.parents(cause), self.ancestors([outcome]));
        let mut reached = NodeSet::of(self.nodes(), [outcome]);
        loop {
            let before = reached.len();
            for &child in self.order().iter().rev() {
                let family = self.parents(child).iter().copied().chain([child]);
                let mut family = family.filter(|&member| member != cause);
                let leads_on = |member| reached.contains(member) && !blockers.contains(&member);
                if ancestors.contains(child) && family.clone().any(leads_on) {
                    family.by_ref().for_each(|member| reached.insert(member));
                }
            }
            if reached.len() == before {
                return blockers.iter().copied().filter(|&node| reached.contains(node)).collect();
            }
        }
    }
}

/// For each ordered pair of nodes, in how many graphs they are related in each way. The matrices have
/// a row for each first node.
pub struct Relations {
    nodes: usize,
    /// The graphs that were counted.
    pub graphs: u32,
    /// An edge leads from the first to the second.
    pub edge: Vec<u32>,
    /// A directed path does.
    pub path: Vec<u32>,
    /// An edge joins them, in either direction.
    pub link: Vec<u32>,
    /// They are joined or share a child, so that each is in the other's Markov blanket.
    pub blanket: Vec<u32>,
}

impl Relations {
    /// Before any graph on `nodes` nodes is counted.
    pub fn new(nodes: usize) -> Self {
        let [edge, path, link, blanket] = [(); 4].map(|()| vec![0; nodes * nodes]);
        Self { nodes, graphs: 0, edge, path, link, blanket }
    }

    /// Counts `graph` so many `times`.
    pub fn add(&mut self, graph: &Dag, times: u32) {
        let nodes = self.nodes;
        let mut links = vec![NodeSet::new(nodes); nodes];
        for edge in graph.edges() {
            self.edge[edge.from * nodes + edge.to] += times;
            links[edge.from].insert(edge.to);
            links[edge.to].insert(edge.from);
        }
        let mut blankets = links.clone();
        for parents in (0..nodes).map(|child| graph.parents(child)) {
            for &parent in parents.iter() {
                let others = parents.iter().filter(|&&other| other != parent);
                others.for_each(|&other| blankets[parent].insert(other));
            }
        }
        let sets = [
            (&mut self.path, descendants(graph)),
            (&mut self.link, links),
            (&mut self.blanket, blankets),
        ];
        for (counts, sets) in sets {
            for (row, set) in counts.chunks_mut(nodes).zip(&sets) {
                set.iter().for_each(|other| row[other] += times);
            }
        }
        self.graphs += times;
    }
}

/// For each node, those at the end of a path of one edge or more.
fn descendants(graph: &Dag) -> Vec<NodeSet> {
    let mut below = graph.all_barred_parents();
    for (node, set) in below.iter_mut().enumerate() {
        match graph.timing() {
            Timing::Static => set.remove(node),
            Timing::Dynamic => *set = graph.reachable_from(&NodeSet::of(graph.nodes(), [node])),
        }
    }
    below
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edge;

    fn graph(nodes: usize, edges: &[(Node, Node)]) -> Dag {
        Dag::from_edges(nodes, Timing::Static, edges.iter().map(|&(a, b)| Edge::new(a, b))).unwrap()
    }

    #[test]
    fn only_parents_on_an_open_back_door_are_adjusted_for() {
        // 2 confounds through 5, 3 is an instrument, and 4 is a mediator.
        let confounded = graph(6, &[(2, 0), (2, 5), (5, 1), (3, 0), (0, 4), (4, 1)]);
        assert_eq!(confounded.adjustment_set(0, 1).to_vec(), [2]);
        // The only back door runs through the collider 3.
        let collider = graph(5, &[(2, 0), (2, 3), (4, 3), (4, 1), (0, 1)]);
        assert!(collider.adjustment_set(0, 1).is_empty());
        // Adjusting for the confounder 3 opens that door, so that 2 is needed as well.
        let butterfly = graph(5, &[(2, 0), (2, 3), (4, 3), (4, 1), (0, 1), (3, 0), (3, 1)]);
        assert_eq!(butterfly.adjustment_set(0, 1).to_vec(), [2, 3]);
    }

    #[test]
    fn paths_run_one_way_and_blankets_hold_spouses() {
        let mut relations = Relations::new(4);
        relations.add(&graph(4, &[(0, 2), (1, 2), (2, 3)]), 1);
        assert_eq!(relations.path, [0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0]);
        assert_eq!(relations.blanket, [0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0]);
    }
}
