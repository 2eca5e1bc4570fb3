//! A chain's graph, and the handle through which kernels change it.

use std::sync::atomic::{AtomicU64, Ordering};

use bn_graph::{Dag, Edge, Node, ParentSet};
use bn_prior::{Prior, Tally};
use bn_score::ScoreCache;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Generator, Heat, Target};

/// A graph with the prior's counters for it.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub graph: Dag,
    tally: Tally,
    log_global: f64,
    #[serde(skip, default = "fresh_revision")]
    revision: Revision,
}

/// Equal only if the graph is the same and has not changed, so that a kernel can tell when what
/// it remembers is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64, u64);

fn fresh_revision() -> Revision {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    Revision(NEXT.fetch_add(1, Ordering::Relaxed), 0)
}

impl State {
    pub fn new(prior: &Prior, graph: Dag) -> Self {
        let tally = prior.tally(&graph);
        let log_global = prior.log_global(&graph, &tally);
        Self { graph, tally, log_global, revision: fresh_revision() }
    }

    /// Whether the counters are those that `prior` gives this graph.
    pub fn follows(&self, prior: &Prior) -> bool {
        prior.tally(&self.graph) == self.tally
    }

    /// The log likelihood and the log prior.
    pub fn log_parts(&self, prior: &Prior, cache: &mut ScoreCache) -> (f64, f64) {
        (0..self.graph.nodes()).fold((0.0, self.log_global), |(likelihood, log_prior), node| {
            let parents = self.graph.parents(node);
            (likelihood + cache.score(node, parents), log_prior + prior.log_local(node, parents))
        })
    }

    fn toggle(&mut self, prior: &Prior, edge: Edge, step: i32) -> bool {
        let done = if step > 0 { self.graph.add(edge) } else { self.graph.delete(edge) }.is_ok();
        if done {
            prior.count(&mut self.tally, edge, step);
        }
        done
    }
}

/// A node and its new parents.
pub type Change = (Node, ParentSet);

/// What a [`Kernel`](crate::Kernel) works on: a graph, the distribution that it must keep
/// invariant, and a source of randomness.
pub struct Walker<'a> {
    pub(crate) target: &'a Target,
    pub(crate) heat: Heat,
    pub(crate) state: &'a mut State,
    pub(crate) cache: &'a mut ScoreCache,
    pub(crate) rng: &'a mut Generator,
}

impl Walker<'_> {
    /// The current graph.
    #[inline]
    pub fn graph(&self) -> &Dag {
        &self.state.graph
    }

    /// Changes whenever the graph does.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.state.revision
    }

    /// The chain's random number generator. Drawing only from it keeps runs repeatable.
    #[inline]
    pub fn rng(&mut self) -> &mut Generator {
        self.rng
    }

    /// The log of the factor that `node` with `parents` contributes to this chain's distribution.
    #[inline]
    pub fn log_local(&mut self, node: Node, parents: &ParentSet) -> f64 {
        log_local(self.target, self.heat, self.cache, node, parents)
    }

    /// One Metropolis-Hastings step to the graph in which each listed node, all distinct, has its
    /// new parents. `log_hastings` is the log of the reverse proposal's probability over the
    /// forward one's. A graph with a cycle is rejected. Returns whether it was accepted.
    pub fn propose(&mut self, changes: &[Change], log_hastings: f64) -> bool {
        let log_ratio = self.log_local_ratio(changes) + log_hastings;
        self.accept(changes, log_ratio)
    }

    #[inline]
    pub(crate) fn log_local_ratio(&mut self, changes: &[Change]) -> f64 {
        let mut ratio = 0.0;
        for (node, parents) in changes {
            let current = self.state.graph.parents(*node);
            ratio -= log_local(self.target, self.heat, self.cache, *node, current);
            ratio += self.log_local(*node, parents);
        }
        ratio
    }

    /// Accepts with the probability given by `log_ratio` and the change in the global weight.
    pub(crate) fn accept(&mut self, changes: &[Change], log_ratio: f64) -> bool {
        let margin = log_ratio - self.log_uniform();
        self.accept_if(changes, margin, |_, _| true)
    }

    #[inline]
    pub(crate) fn log_uniform(&mut self) -> f64 {
        (1.0 - self.rng.random::<f64>()).ln()
    }

    /// Makes the changes if `margin` stays positive once the change in the global weight is
    /// added, and `confirm`, which sees the new graph and that sum, agrees.
    #[inline]
    pub(crate) fn accept_if(
        &mut self,
        changes: &[Change],
        margin: f64,
        confirm: impl FnOnce(&mut Self, f64) -> bool,
    ) -> bool {
        let headroom = self.target.prior().log_global_ceiling() - self.state.log_global;
        if margin == f64::NEG_INFINITY || margin + self.heat.prior * headroom < 0.0 {
            return false;
        }
        let kept = self.trial(changes, |walker, log_global_ratio| {
            let margin = margin + walker.heat.prior * log_global_ratio;
            margin >= 0.0 && confirm(walker, margin)
        });
        self.state.revision.1 += u64::from(kept);
        kept
    }

    /// Makes the changes, shows `keep` the log ratio of the global weights, and undoes them
    /// unless it says otherwise.
    pub(crate) fn trial(
        &mut self,
        changes: &[Change],
        keep: impl FnOnce(&mut Self, f64) -> bool,
    ) -> bool {
        let prior = self.target.prior();
        // Deletions go first, so that a cycle on the way is a cycle at the end.
        let mut edits = SmallVec::<(Edge, i32), 16>::new();
        for step in [-1, 1] {
            for (to, new) in changes {
                let old = self.graph().parents(*to);
                let (with, without) = if step > 0 { (new, old) } else { (old, new) };
                for &from in with.iter().filter(|from| !without.contains(from)) {
                    edits.push((Edge { from, to: *to }, step));
                }
            }
        }
        let done = edits.iter().take_while(|&&(e, step)| self.state.toggle(prior, e, step)).count();
        let before = self.state.log_global;
        if done == edits.len() {
            self.state.log_global = prior.log_global(&self.state.graph, &self.state.tally);
            if keep(self, self.state.log_global - before) {
                return true;
            }
        }
        for &(edge, step) in edits[..done].iter().rev() {
            self.state.toggle(prior, edge, -step);
        }
        self.state.log_global = before;
        false
    }
}

#[inline]
fn log_local(
    target: &Target,
    heat: Heat,
    cache: &mut ScoreCache,
    node: Node,
    parents: &ParentSet,
) -> f64 {
    match target.prior().log_local(node, parents) {
        f64::NEG_INFINITY => f64::NEG_INFINITY,
        log_prior => heat.apply(cache.score(node, parents), log_prior),
    }
}
