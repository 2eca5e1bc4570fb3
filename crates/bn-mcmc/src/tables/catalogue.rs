//! Every node's table at one temperature, as the kernels that draw from them see it.

use bn_graph::{Dag, Node, ParentSet};
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{SetTable, SetWeights, digest};
use crate::Change;

pub(crate) struct Catalogue {
    tables: Vec<SetTable>,
    /// The digests of each table's sets.
    digests: Vec<HashSet<u64>>,
    weights: SetWeights,
}

impl Catalogue {
    /// Takes each node's distinct sets with their log likelihoods.
    pub fn new<'a>(
        weights: SetWeights,
        scored: impl Iterator<Item = impl Iterator<Item = (&'a ParentSet, f64)>>,
    ) -> Self {
        let tables = scored.enumerate().map(|(node, sets)| {
            let weighed = sets.map(|(set, likelihood)| (&**set, weights.of(node, set, likelihood)));
            let weighed = Vec::from_iter(weighed.filter(|(_, weight)| weight.is_finite()));
            let digests = weighed.iter().map(|(set, _)| digest(set)).collect();
            (SetTable::new(weights.target().nodes(), weighed), digests)
        });
        let (tables, digests) = tables.unzip();
        Self { tables, digests, weights }
    }

    pub fn tables(&self) -> &[SetTable] {
        &self.tables
    }

    /// Whether the set that `node` has in `graph` is in its table. If not, the node must sit out
    /// any move that draws from the tables, since none could bring the set back.
    #[inline]
    pub fn lists(&self, graph: &Dag, node: Node) -> bool {
        self.digests[node].contains(&digest(graph.parents(node)))
    }

    /// The sets with these `indices` in the tables of `nodes`, where they differ from `graph`.
    pub fn changes(&self, graph: &Dag, nodes: &[Node], indices: &[usize]) -> SmallVec<Change, 16> {
        let mut changes = SmallVec::new();
        for (&node, &index) in nodes.iter().zip(indices) {
            let drawn = || self.tables[node].members(index);
            if drawn().ne(graph.parents(node).iter().copied()) {
                changes.push((node, drawn().collect()));
            }
        }
        changes
    }

    /// What takes the stand-ins out again, in the log acceptance ratio of a draw from the tables.
    pub fn correction(&self, graph: &Dag, changes: &[Change]) -> f64 {
        let loss = |(node, drawn): &Change| {
            self.weights.stand_in(*node, graph.parents(*node)) - self.weights.stand_in(*node, drawn)
        };
        changes.iter().map(loss).sum()
    }
}
