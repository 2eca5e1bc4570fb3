//! Growing each node's table between rounds of sampling: from the sets that the chains visit,
//! then best first, and last by a census and a beam search.

use bn_graph::{Dag, Node, ParentSet};
use bn_score::LocalScore;
use hashbrown::HashMap;

use super::beam::beam_search;
use super::census::take_census;
use super::scenarios::Scenarios;
use super::search::{Search, UNPROVEN};
use super::{Candidates, SetWeights};
use crate::{Error, Generator, Stop};

/// Best-first growth ranks the table again about this often, and after no fewer sets than this.
const WAVES: usize = 4;
const LEAST_WAVE: usize = 4;
/// A beam search is repeated when its budget has grown by this factor.
const BEAM_GROWTH: usize = 4;

/// How much one round of growth may do for each node.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The sets to extend around what is known to be good.
    pub budget: usize,
    /// The sets to extend in a beam search.
    pub beam_budget: usize,
    /// Every set with up to this many optional parents is to be scored.
    pub census: usize,
    /// The most sets in a table.
    pub capacity: usize,
    /// How far below a node's best current option a set may be, in log weight.
    pub slack: f64,
    /// Whether the tables have already grown in this round, under other scenarios.
    pub is_repeat: bool,
}

/// One round of growth at one temperature.
pub(crate) struct Growth<'a> {
    pub(super) weights: &'a SetWeights,
    /// The chains' current graphs, whose sets must be in the tables.
    pub(super) current: &'a [&'a Dag],
    pub(super) scenarios: Scenarios,
    pub(super) limits: Limits,
    pub(super) census_score: &'a dyn LocalScore,
    recent: &'a [Dag],
}

impl<'a> Growth<'a> {
    pub fn new(
        weights: &'a SetWeights,
        current: &'a [&'a Dag],
        recent: &'a [Dag],
        limits: Limits,
        census_score: &'a dyn LocalScore,
        rng: &mut Generator,
    ) -> Self {
        let nodes = weights.target().nodes();
        let scenarios = Scenarios::new(nodes, recent, rng);
        Self { weights, current, scenarios, limits, census_score, recent }
    }

    /// The grown table of `node`.
    pub fn grow(&self, node: Node, old: &Candidates, stop: Stop<'_>) -> Result<Candidates, Error> {
        let target = self.weights.target();
        let required = target.prior().required().parents(node);
        let room = target.prior().max_parents() - required.len();
        let mut search = Search::new(self, node, old);
        if old.sets.is_empty() {
            let listed = target.score().listed_sets(node).unwrap_or_default();
            listed.iter().for_each(|set| search.insert(set, UNPROVEN));
        }
        search.insert(required, UNPROVEN);
        self.current.iter().for_each(|graph| search.insert(graph.parents(node), 0.0));
        self.recent.iter().for_each(|graph| search.insert(graph.parents(node), UNPROVEN));
        search.rank();

        let (visited, novelty) = self.visited(node);
        let mut budget = self.limits.budget;
        for set in visited.iter().take(budget.div_ceil(2)) {
            Error::unless_stopped(stop)?;
            budget -= usize::from(search.extend_visited(set));
        }
        while budget > 0 {
            search.rank();
            let wave = search.most_promising(budget.min(LEAST_WAVE + self.limits.budget / WAVES));
            if wave.is_empty() {
                break;
            }
            for set in &wave {
                Error::unless_stopped(stop)?;
                budget -= usize::from(search.extend_once(set));
            }
        }

        if self.limits.census > old.census {
            take_census(&mut search, required, self.limits.census.min(room), stop)?;
        }
        let mut beam_budget = old.beam_budget;
        if self.limits.beam_budget / BEAM_GROWTH > beam_budget {
            let is_complete =
                beam_search(&mut search, required, room, self.limits.beam_budget, stop)?;
            beam_budget = if is_complete { usize::MAX } else { self.limits.beam_budget };
        }
        Error::unless_stopped(stop)?;
        Ok(search.finish(beam_budget, old.census.max(self.limits.census), novelty))
    }

    /// The recent sets of `node` and their subsets one smaller, most frequent first; and the
    /// [`Candidates::novelty`].
    fn visited(&self, node: Node) -> (Vec<ParentSet>, f64) {
        let mut visits = HashMap::<&ParentSet, usize>::new();
        self.recent.iter().for_each(|graph| *visits.entry(graph.parents(node)).or_default() += 1);
        let mut counts = HashMap::<ParentSet, usize>::new();
        for (set, count) in visits {
            for base in set.iter().map(|&parent| set.without(parent)).chain([set.clone()]) {
                *counts.entry(base).or_default() += count;
            }
        }
        let limit = self.weights.target().prior().max_parents();
        let mut counts = Vec::from_iter(counts.into_iter().filter(|(set, _)| set.len() < limit));
        counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let seen_once = counts.iter().filter(|&&(_, count)| count == 1).count();
        let total = counts.iter().map(|(_, count)| count).sum::<usize>();
        let novelty = (seen_once as f64 + 0.1) / (total as f64 + 0.1);
        (counts.into_iter().map(|(set, _)| set).collect(), novelty)
    }
}
