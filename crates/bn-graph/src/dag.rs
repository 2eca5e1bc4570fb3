//! The graph, which keeps itself acyclic by maintaining a topological order.

use serde::{Deserialize, Serialize};

use crate::{Edge, MAX_NODES, Move, Node, NodeSet, ParentSet, Timing};

/// Why a graph refused an edit. The graph is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The edge would close a cycle.
    #[error("the edge {} -> {} would close a cycle", .0.from, .0.to)]
    Cycle(Edge),
    /// The edge to add is there already.
    #[error("the edge {} -> {} is already present", .0.from, .0.to)]
    Present(Edge),
    /// The edge to delete or reverse is not there.
    #[error("there is no edge {} -> {}", .0.from, .0.to)]
    Absent(Edge),
    /// An end of the edge is not a node of the graph.
    #[error("the edge {} -> {} leaves the graph", .0.from, .0.to)]
    OutOfRange(Edge),
}

/// A directed graph that cannot hold a cycle.
///
/// An edge that follows the current topological order is checked in constant time. Any other
/// costs one sweep over the nodes between its ends (Marchetti-Spaccamela, Nanni and Rohnert 1996).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "crate::PackedDag", try_from = "crate::PackedDag")]
pub struct Dag {
    timing: Timing,
    parents: Vec<ParentSet>,
    order: Vec<Node>,
    position: Vec<usize>,
    edge_count: usize,
}

impl Dag {
    /// A static graph with no edges.
    pub fn new(nodes: usize) -> Self {
        Self::empty(nodes, Timing::Static)
    }

    /// A graph with no edges.
    ///
    /// # Panics
    /// If `nodes` exceeds [`MAX_NODES`].
    pub fn empty(nodes: usize, timing: Timing) -> Self {
        assert!(nodes <= MAX_NODES, "a graph holds at most {MAX_NODES} nodes");
        let order: Vec<Node> = (0..nodes).collect();
        let parents = vec![ParentSet::new(); nodes];
        Self { timing, parents, position: order.clone(), order, edge_count: 0 }
    }

    /// The graph with exactly these edges.
    pub fn from_edges(
        nodes: usize,
        timing: Timing,
        edges: impl IntoIterator<Item = Edge>,
    ) -> Result<Self, EditError> {
        let mut graph = Self::empty(nodes, timing);
        edges.into_iter().try_for_each(|edge| graph.add(edge))?;
        Ok(graph)
    }

    /// The number of nodes.
    #[inline]
    pub fn nodes(&self) -> usize {
        self.parents.len()
    }

    /// Whether the graph is static or dynamic.
    #[inline]
    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// The number of edges.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// The parents of `node`.
    #[inline]
    pub fn parents(&self, node: Node) -> &ParentSet {
        &self.parents[node]
    }

    /// Whether `edge` is present.
    #[inline]
    pub fn has(&self, edge: Edge) -> bool {
        self.parents[edge.to].contains(&edge.from)
    }

    /// The edges, by child and then by parent.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        let into = |to| self.parents(to).iter().map(move |&from| Edge { from, to });
        (0..self.nodes()).flat_map(into)
    }

    /// The nodes, with parents before children if the graph is static. Which of the valid orders
    /// this is depends on the edits made so far.
    #[inline]
    pub fn order(&self) -> &[Node] {
        &self.order
    }

    /// The index of `node` in [`Self::order`].
    #[inline]
    pub fn position(&self, node: Node) -> usize {
        self.position[node]
    }

    /// The nodes that `node` cannot take as parents: itself and its descendants, or none in a
    /// dynamic graph.
    pub fn barred_parents(&self, node: Node) -> NodeSet {
        match self.timing {
            Timing::Static => self.sweep(node, self.nodes()),
            Timing::Dynamic => NodeSet::new(self.nodes()),
        }
    }

    /// [`Self::barred_parents`] of every node, in time edges × ⌈nodes / 64⌉.
    pub fn all_barred_parents(&self) -> Vec<NodeSet> {
        let mut barred = vec![NodeSet::new(self.nodes()); self.nodes()];
        for &node in self.order.iter().rev().filter(|_| self.timing == Timing::Static) {
            barred[node].insert(node);
            let below = barred[node].clone();
            self.parents(node).iter().for_each(|&parent| barred[parent].union_with(&below));
        }
        barred
    }

    /// The nodes at the end of a directed path of one or more edges from any of `sources`.
    pub fn reachable_from(&self, sources: &NodeSet) -> NodeSet {
        let mut reached = NodeSet::new(self.nodes());
        loop {
            let mut grew = false;
            for &node in &self.order {
                let parents = self.parents(node);
                if !reached.contains(node)
                    && (sources.contains_any(parents) || reached.contains_any(parents))
                {
                    reached.insert(node);
                    grew = true;
                }
            }
            if !grew || self.timing == Timing::Static {
                return reached;
            }
        }
    }

    /// Whether [`Self::apply`] would succeed. Changes nothing.
    pub fn check(&self, change: Move) -> Result<(), EditError> {
        let (Move::Add(edge) | Move::Delete(edge) | Move::Reverse(edge)) = change;
        if edge.from.max(edge.to) >= self.nodes() {
            return Err(EditError::OutOfRange(edge));
        }
        match (change, self.has(edge)) {
            (Move::Add(_), true) => Err(EditError::Present(edge)),
            (Move::Add(_), false) => self.displaced_by(edge).map(drop),
            (_, false) => Err(EditError::Absent(edge)),
            (Move::Delete(_), true) => Ok(()),
            (Move::Reverse(_), true) => self.check_reversal(edge),
        }
    }

    /// Makes a single-edge move.
    pub fn apply(&mut self, change: Move) -> Result<(), EditError> {
        match change {
            Move::Add(edge) => self.add(edge),
            Move::Delete(edge) => self.delete(edge),
            Move::Reverse(edge) => {
                self.check(change)?;
                self.delete(edge)?;
                self.add(edge.reversed())
            }
        }
    }

    /// Adds `edge`.
    pub fn add(&mut self, edge: Edge) -> Result<(), EditError> {
        if edge.from.max(edge.to) >= self.nodes() || self.has(edge) {
            return self.check(Move::Add(edge));
        }
        if let Some(displaced) = self.displaced_by(edge)? {
            self.move_behind(&displaced, self.position[edge.to], self.position[edge.from]);
        }
        self.parents[edge.to].insert(edge.from);
        self.edge_count += 1;
        Ok(())
    }

    /// Deletes `edge`.
    pub fn delete(&mut self, edge: Edge) -> Result<(), EditError> {
        self.check(Move::Delete(edge))?;
        self.parents[edge.to].remove(edge.from);
        self.edge_count -= 1;
        Ok(())
    }

    fn check_reversal(&self, edge: Edge) -> Result<(), EditError> {
        let reversed = edge.reversed();
        if self.has(reversed) {
            return Err(EditError::Present(reversed));
        }
        if self.timing == Timing::Static {
            let below = self.sweep(edge.from, self.position[edge.to]);
            if self.parents(edge.to).iter().any(|&via| via != edge.from && below.contains(via)) {
                return Err(EditError::Cycle(reversed));
            }
        }
        Ok(())
    }

    /// The nodes that must move behind `edge.from` if `edge` runs against the order.
    #[inline]
    fn displaced_by(&self, edge: Edge) -> Result<Option<NodeSet>, EditError> {
        if self.timing == Timing::Dynamic || self.position[edge.from] < self.position[edge.to] {
            return Ok(None);
        }
        let below = self.sweep(edge.to, self.position[edge.from] + 1);
        if below.contains(edge.from) { Err(EditError::Cycle(edge)) } else { Ok(Some(below)) }
    }

    /// `start` and those of its descendants that stand before position `end`.
    fn sweep(&self, start: Node, end: usize) -> NodeSet {
        let mut reached = NodeSet::of(self.nodes(), [start]);
        for &node in &self.order[self.position[start] + 1..end] {
            if reached.contains_any(&self.parents[node]) {
                reached.insert(node);
            }
        }
        reached
    }

    /// Moves `displaced` to the end of positions `first..=last`, keeping the order otherwise.
    fn move_behind(&mut self, displaced: &NodeSet, first: usize, last: usize) {
        let mut held = smallvec::SmallVec::<Node, 32>::new();
        let mut next = first;
        for index in first..=last {
            let node = self.order[index];
            if displaced.contains(node) {
                held.push(node);
            } else {
                (self.order[next], self.position[node]) = (node, next);
                next += 1;
            }
        }
        for (index, node) in (next..).zip(held) {
            (self.order[index], self.position[node]) = (node, index);
        }
    }
}

impl PartialEq for Dag {
    fn eq(&self, other: &Self) -> bool {
        self.timing == other.timing && self.parents == other.parents
    }
}

impl Eq for Dag {}
