//! The neighbourhood that single-edge moves span.

use crate::{Dag, Edge, Move, Node, Timing};

/// Every graph one move from a given graph, with constant-time membership.
///
/// Each ordered pair of nodes stands for at most one move: deleting that edge if it is present,
/// else reversing its opposite if that is present, else adding it. A dynamic graph has no
/// reversals, since its edges cannot run back in time.
#[derive(Clone, Debug, Default)]
pub struct Neighbourhood {
    words: usize,
    /// Per node, its ancestors as bits.
    ancestors: Vec<u64>,
    /// Per node, the ancestors at the far end of a path of two or more edges.
    distant: Vec<u64>,
    size: usize,
}

impl Neighbourhood {
    /// The neighbourhood of `graph`.
    pub fn of(graph: &Dag) -> Self {
        let mut neighbourhood = Self::default();
        neighbourhood.rebuild(graph);
        neighbourhood
    }

    /// Becomes the neighbourhood of `graph`, in time (nodes + edges) × ⌈nodes / 64⌉.
    pub fn rebuild(&mut self, graph: &Dag) {
        let nodes = graph.nodes();
        if graph.timing() == Timing::Dynamic {
            self.size = nodes * nodes;
            return;
        }
        let words = nodes.div_ceil(64);
        self.words = words;
        self.ancestors.resize(nodes * words, 0);
        self.distant.resize(nodes * words, 0);
        self.size = nodes * nodes.saturating_sub(1);
        for word in 0..words {
            for &node in graph.order() {
                let (mut direct, mut distant) = (0, 0);
                for &parent in graph.parents(node).iter() {
                    direct |= u64::from(parent / 64 == word) << (parent % 64);
                    distant |= self.ancestors[parent * words + word];
                }
                self.ancestors[node * words + word] = direct | distant;
                self.distant[node * words + word] = distant;
                self.size -= distant.count_ones() as usize;
            }
        }
    }

    /// The number of neighbours.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The move that the pair `edge` stands for in `graph`, unless it would close a cycle.
    #[inline]
    pub fn move_at(&self, graph: &Dag, edge: Edge) -> Option<Move> {
        if graph.has(edge) {
            Some(Move::Delete(edge))
        } else if graph.timing() == Timing::Dynamic {
            Some(Move::Add(edge))
        } else if edge.from == edge.to || self.is_distant_ancestor(edge.to, edge.from) {
            None
        } else if graph.has(edge.reversed()) {
            Some(Move::Reverse(edge.reversed()))
        } else {
            Some(Move::Add(edge))
        }
    }

    /// Every move from `graph`.
    pub fn moves<'a>(&'a self, graph: &'a Dag) -> impl Iterator<Item = Move> + 'a {
        let nodes = graph.nodes();
        (0..nodes).flat_map(move |to| {
            (0..nodes).filter_map(move |from| self.move_at(graph, Edge { from, to }))
        })
    }

    #[inline]
    fn is_distant_ancestor(&self, ancestor: Node, node: Node) -> bool {
        self.distant[node * self.words + ancestor / 64] >> (ancestor % 64) & 1 == 1
    }
}
