//! What one chain saw during one stretch of iterations.

use bn_graph::{Node, ParentSet};
use serde::{Deserialize, Serialize};

use crate::tables::SetTable;
use crate::{BlockGibbs, Draw};

/// An edge with a smaller mean over a batch is not stored.
const NEGLIGIBLE: f64 = 5e-7;

/// Sums over a stretch of one chain.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Batch {
    pub nodes: Vec<NodeSums>,
    /// How often each query held.
    pub hits: Vec<f64>,
    /// How often the queries were asked.
    pub asked: f64,
    pub draws: Vec<Draw>,
}

/// Observations of one node's parents.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct NodeSums {
    pub count: f64,
    /// Each parent's total probability.
    pub parents: Vec<(u16, f32)>,
}

impl Batch {
    /// Appends a later batch, and halves the draws if there are then more than `most_draws`.
    pub fn absorb(&mut self, later: Self, most_draws: usize) {
        for (sums, later) in self.nodes.iter_mut().zip(later.nodes) {
            sums.count += later.count;
            sums.parents.extend(later.parents);
            sums.parents.sort_by_key(|&(parent, _)| parent);
            sums.parents
                .dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        }
        self.hits.iter_mut().zip(later.hits).for_each(|(hits, later)| *hits += later);
        self.asked += later.asked;
        self.draws.extend(later.draws);
        if self.draws.len() > most_draws {
            self.draws = std::mem::take(&mut self.draws).into_iter().step_by(2).collect();
        }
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

    /// Takes the sums by parent, given the kernel whose tables were observed, and starts afresh.
    pub(super) fn close(&mut self, kernel: Option<&BlockGibbs>) -> Vec<NodeSums> {
        let mut by_parent = vec![0.0; self.0.len() + 1];
        let close = |(node, open): (Node, &mut OpenSums)| {
            let count = std::mem::take(&mut open.count);
            let mut parents = Vec::new();
            let tabled =
                kernel.filter(|_| !open.masses.is_empty()).map(|kernel| kernel.table(node));
            tabled.inspect(|table| table.add_by_parent(&open.masses, &mut by_parent));
            open.seen.iter().for_each(|&(parent, times)| by_parent[usize::from(parent)] += times);
            let in_table = tabled.map_or(&[][..], SetTable::candidates).iter().copied();
            for parent in in_table.chain(open.seen.drain(..).map(|(parent, _)| parent)) {
                let sum = std::mem::take(&mut by_parent[usize::from(parent)]);
                parents.extend((sum.abs() > NEGLIGIBLE * count).then_some((parent, sum as f32)));
            }
            open.masses.clear();
            NodeSums { count, parents }
        };
        self.0.iter_mut().enumerate().map(close).collect()
    }
}
