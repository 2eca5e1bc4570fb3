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

    /// One move. Each chosen node adds one observation of its parents to `sums`: the exact
    /// conditional probabilities where they are known, and otherwise its current set.
    pub(crate) fn redraw(
        &self,
        walker: &mut Walker<'_>,
        mut sums: Option<&mut EdgeSums>,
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
        let mut observed: &[Node] = &[];
        SCRATCH.with_borrow_mut(|(block, masks)| {
            ancestor_masks(walker.graph(), &members, masks);
            block.solve(&tables, masks, Accuracy::SAMPLING, &|| false);
            if let Some(entries) = block.draw(&tables, walker.rng) {
                outcome.accepted = self.adopt(walker, &members, &entries);
            }
            if let Some(sums) = sums.as_deref_mut().filter(|_| walker.target.prior().is_modular()) {
                block.differentiate(&|| false);
                for (index, &node) in members.iter().enumerate() {
                    block.add_marginals(
                        index,
                        tables[index],
                        sums.observe_table(node, tables[index]),
                    );
                }
                observed = &members;
            }
            outcome.work = block.work() + 4.0 * masks.len() as f64;
        });
        if let Some(sums) = sums {
            for &node in chosen.iter().filter(|node| !observed.contains(node)) {
                sums.observe(node, walker.graph().parents(node));
            }
        }
        outcome
    }

    /// The draw is exact for the tables' weights, so only the global weight and its stand-in
    /// enter the acceptance ratio.
    fn adopt(&self, walker: &mut Walker<'_>, members: &[Node], entries: &[usize]) -> bool {
        let mut changes = SmallVec::<[Change; MAX_BLOCK]>::new();
        let mut log_ratio = 0.0;
        for (&node, &entry) in members.iter().zip(entries) {
            let current = walker.graph().parents(node);
            if !self.table(node).members(entry).eq(current.iter().copied()) {
                let drawn = self.table(node).members(entry).collect();
                log_ratio +=
                    self.weights.stand_in(node, current) - self.weights.stand_in(node, &drawn);
                changes.push((node, drawn));
            }
        }
        changes.is_empty() || walker.accept(&changes, log_ratio)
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
