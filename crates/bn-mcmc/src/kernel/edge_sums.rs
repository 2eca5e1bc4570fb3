//! Running sums of the probabilities of each node's parents.

use bn_graph::{Node, ParentSet};
use serde::{Deserialize, Serialize};

use crate::tables::SetTable;

/// An edge with a smaller mean over a batch is not stored.
const NEGLIGIBLE: f64 = 5e-7;

/// Observations of one node's parents.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NodeSums {
    pub count: f64,
    /// Each parent's total probability.
    pub parents: Vec<(u16, f32)>,
}

impl NodeSums {
    /// Adds the observations of `other`.
    pub fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.parents.extend(other.parents);
        self.parents.sort_by_key(|&(parent, _)| parent);
        let total = |same: &[(u16, f32)]| (same[0].0, same.iter().map(|&(_, sum)| sum).sum());
        self.parents = self.parents.chunk_by(|a, b| a.0 == b.0).map(total).collect();
    }
}

/// Observations of every node's parents in the batch that is still open.
#[derive(Serialize, Deserialize)]
pub(crate) struct EdgeSums(Vec<OpenSums>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct OpenSums {
    count: f64,
    /// The total probability of each set in the node's table.
    masses: Vec<f64>,
    /// How often each parent was seen directly.
    seen: Vec<(u16, f64)>,
}

impl EdgeSums {
    pub fn new(nodes: usize) -> Self {
        Self(vec![OpenSums::default(); nodes])
    }

    /// Counts one observation of `node` with `parents`.
    pub fn observe(&mut self, node: Node, parents: &ParentSet) {
        self.0[node].count += 1.0;
        self.add(node, parents, 1.0);
    }

    /// Adds `times` to the sum of each of `parents`, and counts no observation.
    pub fn add(&mut self, node: Node, parents: &ParentSet, times: f64) {
        let seen = &mut self.0[node].seen;
        for &parent in parents.iter() {
            match seen.binary_search_by_key(&(parent as u16), |&(other, _)| other) {
                Ok(index) => seen[index].1 += times,
                Err(index) => seen.insert(index, (parent as u16, times)),
            }
        }
    }

    /// Counts one observation of `node`, whose distribution over `table` the caller must add.
    pub fn observe_table(&mut self, node: Node, table: &SetTable) -> &mut [f64] {
        let OpenSums { count, masses, .. } = &mut self.0[node];
        *count += 1.0;
        masses.resize(table.len(), 0.0);
        masses
    }

    /// Takes the sums by parent, given the tables that were observed, and starts afresh.
    pub fn close(&mut self, tables: &[SetTable]) -> Vec<NodeSums> {
        let mut by_parent = vec![0.0; self.0.len() + 1];
        let close = |(node, open): (Node, &mut OpenSums)| {
            let mut candidates = Vec::new();
            if !open.masses.is_empty() {
                tables[node].add_by_parent(&open.masses, &mut by_parent);
                candidates.extend(tables[node].candidates());
                open.masses.clear();
            }
            for (parent, times) in open.seen.drain(..) {
                by_parent[usize::from(parent)] += times;
                candidates.push(parent);
            }
            let mut sums = NodeSums { count: std::mem::take(&mut open.count), parents: Vec::new() };
            for parent in candidates {
                let sum = std::mem::take(&mut by_parent[usize::from(parent)]);
                if sum.abs() > NEGLIGIBLE * sums.count {
                    sums.parents.push((parent, sum as f32));
                }
            }
            sums
        };
        self.0.iter_mut().enumerate().map(close).collect()
    }
}
