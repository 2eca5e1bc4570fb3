//! Exact Gibbs sampling of the parent sets of a block of nodes.
//!
//! It extends Goudie and Mukherjee (JMLR 2016) from three nodes to a dozen or more.

use std::cell::RefCell;
use std::sync::Arc;

use bn_graph::{Node, ParentSet};
use smallvec::SmallVec;

use super::{BlockChoice, EdgeSums, Kernel, MAX_BLOCK, Outcome, ancestor_masks};
use crate::block::{Accuracy, Block};
use crate::tables::{Catalogue, SetTable, SetWeights};
use crate::{Heat, Target, Walker};

/// Redraws the parents of several nodes at once, each from a table of likely sets.
///
/// A node whose current set is not in its table sits the move out, which keeps the move exact
/// whatever the tables hold. Alone it reaches only graphs made of tabled sets, so it is used
/// along with [`EdgeMoves`](crate::EdgeMoves).
pub struct BlockGibbs {
    catalogue: Arc<Catalogue>,
    choice: BlockChoice,
}

thread_local! {
    /// Large blocks need megabytes, so chains on one thread share the space.
    static SCRATCH: RefCell<(Block, Vec<u64>)> = RefCell::default();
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
        let catalogue = Catalogue::new(SetWeights::new(target, heat, &[]), scored);
        Self::over(Arc::new(catalogue), choice)
    }

    pub(crate) fn over(catalogue: Arc<Catalogue>, choice: BlockChoice) -> Self {
        Self { catalogue, choice }
    }

    /// The same blocks, drawing from other tables.
    pub(crate) fn with_catalogue(&self, catalogue: Arc<Catalogue>) -> Self {
        Self::over(catalogue, self.choice.clone())
    }

    pub(crate) fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// One move. Each chosen node adds one observation of its parents to `sums`.
    ///
    /// That is its set after the move, plus the distribution that it drew from, less the draw. The
    /// last two cancel on average, so the mean is right under any global weight; and whenever the
    /// draw is accepted, only the distribution is left.
    pub(crate) fn redraw(&self, walker: &mut Walker<'_>, sums: Option<&mut EdgeSums>) -> Outcome {
        let chosen = self.choice.draw(walker.rng);
        let is_tabled = |&node: &Node| self.catalogue.lists(walker.graph(), node);
        let members: SmallVec<Node, MAX_BLOCK> = chosen.iter().copied().filter(is_tabled).collect();
        let tables: SmallVec<&SetTable, MAX_BLOCK> =
            members.iter().map(|&node| &self.catalogue.tables()[node]).collect();
        let left_out = chosen.len() - members.len();
        let mut outcome = Outcome { size: chosen.len(), left_out, ..Default::default() };
        SCRATCH.with_borrow_mut(|(block, masks)| {
            ancestor_masks(walker.graph(), &members, masks);
            block.solve(&tables, masks, Accuracy::SAMPLING, &|| false);
            let entries = block.draw(&tables, walker.rng).unwrap_or_default();
            let changes = self.catalogue.changes(walker.graph(), &members, &entries);
            // The draw is exact for the tables' weights, so only the global weight can reject it.
            let log_ratio = self.catalogue.correction(walker.graph(), &changes);
            outcome.accepted = changes.is_empty() || walker.accept(&changes, log_ratio);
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
}

impl Kernel for BlockGibbs {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        self.redraw(walker, None).accepted
    }
}
