//! Exact Gibbs sampling of the parent sets of a block of nodes.
//!
//! It extends Goudie and Mukherjee (JMLR 2016) from three nodes to a dozen or more.

use std::cell::RefCell;

use bn_graph::{Dag, Node, ParentSet, Timing};
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{BlockChoice, Kernel, MAX_BLOCK};
use crate::block::{Accuracy, Block};
use crate::sampler::EdgeSums;
use crate::tables::{SetTable, SetWeights, digest};
use crate::{Change, Heat, Target, Walker};

/// Redraws the parents of several nodes at once, each from a table of likely sets.
///
/// A node whose current set is not in its table sits the move out, which keeps the move exact
/// whatever the tables hold. Alone it reaches only graphs made of tabled sets, so it is used
/// along with [`EdgeMoves`](crate::EdgeMoves).
pub struct BlockGibbs {
    tables: Vec<(SetTable, HashSet<u64>)>,
    weights: SetWeights,
    choice: BlockChoice,
}

/// What one block move did.
#[derive(Default)]
pub(crate) struct BlockOutcome {
    pub size: usize,
    /// The nodes that sat out.
    pub left_out: usize,
    /// Estimated nanoseconds.
    pub work: f64,
    pub accepted: bool,
}

thread_local! {
    /// Large blocks need megabytes, so chains on one thread share the space.
    static SCRATCH: RefCell<(Block, Vec<u32>)> = RefCell::default();
}

impl BlockGibbs {
    /// For a chain at `heat`, with uniformly chosen blocks of `size` nodes (at most 16) and the
    /// given distinct sets for each node. The default sampler tunes all of these itself.
    pub fn new(target: &Target, heat: Heat, sets: &[Vec<ParentSet>], size: usize) -> Self {
        let score = |node, set: &ParentSet| target.score().score(node, set);
        let scored = sets
            .iter()
            .enumerate()
            .map(|(node, sets)| sets.iter().map(move |s| (s, score(node, s))));
        let choice = BlockChoice::uniform(target.nodes(), size.min(MAX_BLOCK));
        Self::from_scored(SetWeights::new(target, heat, &[]), scored, choice)
    }

    /// Takes each node's sets with their log likelihoods.
    pub(crate) fn from_scored<'a>(
        weights: SetWeights,
        scored: impl Iterator<Item = impl Iterator<Item = (&'a ParentSet, f64)>>,
        choice: BlockChoice,
    ) -> Self {
        let tables = scored.enumerate().map(|(node, sets)| {
            let weighed = sets.map(|(set, likelihood)| (&**set, weights.of(node, set, likelihood)));
            let weighed = Vec::from_iter(weighed.filter(|(_, weight)| weight.is_finite()));
            let digests = weighed.iter().map(|(set, _)| digest(set)).collect();
            (SetTable::new(weights.target().nodes(), weighed), digests)
        });
        Self { tables: tables.collect(), weights, choice }
    }

    pub(crate) fn table(&self, node: Node) -> &SetTable {
        &self.tables[node].0
    }

    /// One move. Each chosen node adds one observation of its parents to `sums`.
    ///
    /// That is its set after the move, plus the distribution that it drew from, less the draw. The
    /// last two cancel on average, so the mean is right under any global weight; and whenever the
    /// draw is accepted, only the distribution is left.
    pub(crate) fn redraw(
        &self,
        walker: &mut Walker<'_>,
        sums: Option<&mut EdgeSums>,
    ) -> BlockOutcome {
        let chosen = self.choice.draw(walker.rng);
        let is_tabled =
            |&node: &Node| self.tables[node].1.contains(&digest(walker.graph().parents(node)));
        let members: SmallVec<[Node; MAX_BLOCK]> =
            chosen.iter().copied().filter(is_tabled).collect();
        let tables: SmallVec<[&SetTable; MAX_BLOCK]> =
            members.iter().map(|&n| self.table(n)).collect();
        let left_out = chosen.len() - members.len();
        let mut outcome = BlockOutcome { size: chosen.len(), left_out, ..Default::default() };
        SCRATCH.with_borrow_mut(|(block, masks)| {
            ancestor_masks(walker.graph(), &members, masks);
            block.solve(&tables, masks, Accuracy::SAMPLING, &|| false);
            let entries = block.draw(&tables, walker.rng).unwrap_or_default();
            let changes = self.changes(walker.graph(), &members, &entries);
            outcome.accepted = changes.is_empty() || self.adopt(walker, &changes);
            if let Some(sums) = sums {
                block.differentiate(&|| false);
                for (index, (&node, table)) in members.iter().zip(&tables).enumerate() {
                    block.add_marginals(index, table, sums.observe_table(node, table));
                }
                for (node, drawn) in changes.iter().filter(|_| !outcome.accepted) {
                    sums.add(*node, walker.graph().parents(*node), 1.0);
                    sums.add(*node, drawn, -1.0);
                }
                for &node in chosen.iter().filter(|node| !members.contains(node)) {
                    sums.observe(node, walker.graph().parents(node));
                }
            }
            outcome.work = block.work() + 4.0 * masks.len() as f64;
        });
        outcome
    }

    /// The drawn `entries` that differ from the members' current sets.
    fn changes(
        &self,
        graph: &Dag,
        members: &[Node],
        entries: &[usize],
    ) -> SmallVec<[Change; MAX_BLOCK]> {
        let change = |(&node, &entry): (&Node, &usize)| {
            let drawn = || self.table(node).members(entry);
            drawn().ne(graph.parents(node).iter().copied()).then(|| (node, drawn().collect()))
        };
        members.iter().zip(entries).filter_map(change).collect()
    }

    /// The draw is exact for the tables' weights, so only the global weight and its stand-in
    /// enter the acceptance ratio.
    fn adopt(&self, walker: &mut Walker<'_>, changes: &[Change]) -> bool {
        let loss = |(node, drawn): &Change| {
            self.weights.stand_in(*node, walker.graph().parents(*node))
                - self.weights.stand_in(*node, drawn)
        };
        let log_ratio = changes.iter().map(loss).sum();
        walker.accept(changes, log_ratio)
    }
}

impl Kernel for BlockGibbs {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        self.redraw(walker, None).accepted
    }
}

/// For each node, the members that are it or its ancestors once the edges into members are cut.
/// One more entry, always 0, serves the padding in the tables.
fn ancestor_masks(graph: &Dag, members: &[Node], masks: &mut Vec<u32>) {
    masks.clear();
    masks.resize(graph.nodes() + 1, 0);
    if graph.timing() == Timing::Dynamic {
        return;
    }
    members.iter().enumerate().for_each(|(index, &node)| masks[node] = 1 << index);
    let first = members.iter().map(|&node| graph.position(node)).min().unwrap_or(graph.nodes());
    for &node in &graph.order()[first..] {
        if masks[node] == 0 {
            masks[node] = graph.parents(node).iter().fold(0, |mask, &parent| mask | masks[parent]);
        }
    }
}
