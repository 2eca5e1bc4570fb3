//! The score of every parent set that the hard constraints allow.

use bn_graph::{Node, ParentSet};
use bn_prior::Prior;
use rayon::prelude::*;

use super::{MAX_SETS, Obstacle};
use crate::tables::{SetTable, count_supersets, for_each_superset, optional_parents};
use crate::{Error, Stop, Target};

/// A set this far below one of its subsets, in log weight, changes no sum: wherever it is
/// possible, so is the subset.
const DOMINATED: f64 = 42.0;

pub(super) struct ScoredSets(Vec<NodeSets>);

/// One node's sets, of which only the scores are stored, in the order of [`Self::for_each`].
struct NodeSets {
    required: ParentSet,
    optional: Vec<Node>,
    room: usize,
    likelihoods: Vec<f64>,
}

impl NodeSets {
    fn unscored(prior: &Prior, node: Node) -> Self {
        let required = prior.required().parents(node).clone();
        let room = prior.max_parents() - required.len();
        Self { required, optional: optional_parents(prior, node), room, likelihoods: Vec::new() }
    }

    fn for_each(&self, mut visit: impl FnMut(&ParentSet) -> bool) -> bool {
        for_each_superset(&self.required, &self.optional, self.room, &mut visit)
    }
}

impl ScoredSets {
    /// Estimated nanoseconds to score and tabulate the sets.
    pub fn work(target: &Target) -> Result<f64, Obstacle> {
        let (mut sets, mut scorings) = (0.0, 0.0);
        for node in 0..target.nodes() {
            let NodeSets { optional, room, .. } = NodeSets::unscored(target.prior(), node);
            let count = count_supersets(optional.len(), room);
            // A shared set score serves each of the set's members.
            let sharers = (room + 1).min(optional.len() / 2 + 1) as f64;
            sets += count;
            scorings += count / target.score().shared_set_score(node).map_or(1.0, |_| sharers);
        }
        let work = 150.0 * sets + scorings * target.score().cost().single;
        if sets > MAX_SETS { Err(Obstacle::ParentSets(sets)) } else { Ok(work) }
    }

    pub fn new(target: &Target, stop: Stop<'_>) -> Result<Self, Error> {
        let mut all =
            Vec::from_iter((0..target.nodes()).map(|v| NodeSets::unscored(target.prior(), v)));
        // One cache for each thread lets the nodes on it share their set scores.
        let share = all.len().div_ceil(rayon::current_num_threads()).max(1);
        let finished = all.par_chunks_mut(share).enumerate().all(|(chunk, nodes)| {
            let mut cache = target.score_cache(256 << 20);
            (chunk * share..).zip(nodes).all(|(node, sets)| {
                let mut likelihoods = Vec::new();
                let finished = sets.for_each(|set| {
                    likelihoods.push(cache.score_once(node, set));
                    !(likelihoods.len().is_multiple_of(64) && stop())
                });
                sets.likelihoods = likelihoods;
                finished
            })
        });
        finished.then_some(Self(all)).ok_or(Error::Stopped)
    }

    /// Calls `visit` with each set of `node` and its log local weight under `prior`. A set comes
    /// after the subset that lacks its last optional member.
    pub fn for_each_weighed(
        &self,
        node: Node,
        prior: &Prior,
        mut visit: impl FnMut(&ParentSet, f64),
    ) {
        let mut likelihoods = self.0[node].likelihoods.iter();
        self.0[node].for_each(|set| {
            likelihoods
                .next()
                .map(|likelihood| visit(set, likelihood + prior.log_local(node, set)))
                .is_some()
        });
    }

    pub fn table(&self, node: Node, prior: &Prior) -> SetTable {
        let (mut members, mut kept) = (Vec::new(), Vec::new());
        // The best weight among the current set's forerunners of each size or less.
        let mut best = vec![f64::MIN; prior.nodes() + 2];
        self.for_each_weighed(node, prior, |set, weight| {
            best[set.len() + 1] = best[set.len()].max(weight);
            if weight >= best[set.len()] - DOMINATED {
                kept.push((members.len()..members.len() + set.len(), weight));
                members.extend_from_slice(set);
            }
        });
        SetTable::new(
            prior.nodes(),
            kept.into_iter().map(|(at, weight)| (&members[at], weight)).collect(),
        )
    }
}
