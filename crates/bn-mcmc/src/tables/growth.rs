//! Growing each node's table, best first, between rounds of sampling.

use bn_graph::{Dag, Edge, Node, ParentSet};
use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::scenarios::{Lanes, Leaders, Scenarios, both};
use super::{
    SetWeights, count_supersets, digest, for_each_superset, member_digest, optional_parents,
};
use crate::{Generator, Stop, Target};

/// A set that leads no scenario is extended only with this much merit.
const PROMISING: f64 = 2.0;
/// The merit that a set loses in a round in which it earns less.
const FADING: f64 = 0.7;
/// Sets are searched exhaustively up to this many optional parents, as the budget allows.
const DEEPEST: usize = 4;

/// What is known of one node's parent sets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Candidates {
    sets: Vec<Candidate>,
    /// The digests of the sets whose extensions have been scored.
    extended: Vec<u64>,
    /// Every set with up to this many optional parents has been scored.
    depth: usize,
    /// The share of recent visits that were to sets not extended before.
    pub novelty: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Candidate {
    parents: ParentSet,
    likelihood: f64,
    /// At least 0 for a set that is worth keeping.
    merit: f64,
}

impl Candidates {
    /// The sets with their log likelihoods.
    pub fn scored(&self) -> impl Iterator<Item = (&ParentSet, f64)> {
        self.sets.iter().map(|set| (&set.parents, set.likelihood))
    }

    /// The extensions needed to search exhaustively one parent deeper, if there is a deeper.
    pub fn cost_to_deepen(&self, target: &Target, node: Node, candidates: usize) -> Option<f64> {
        let room = target.prior().max_parents() - target.prior().required().parents(node).len();
        (self.depth < room.min(DEEPEST)).then(|| count_supersets(candidates, self.depth))
    }
}

/// One round of growth at one temperature.
pub(crate) struct Growth<'a> {
    pub weights: &'a SetWeights,
    /// The chains' current graphs, whose sets must be in the tables.
    pub current: &'a [&'a Dag],
    recent: &'a [Dag],
    scenarios: Scenarios,
    /// The sets to extend for each node.
    budget: usize,
    /// The most sets in a table.
    capacity: usize,
}

impl<'a> Growth<'a> {
    pub fn new(
        weights: &'a SetWeights,
        (current, recent): (&'a [&'a Dag], &'a [Dag]),
        (budget, capacity): (usize, usize),
        rng: &mut Generator,
    ) -> Self {
        let scenarios = Scenarios::new(weights.target().nodes(), recent, rng);
        Self { weights, current, recent, scenarios, budget, capacity }
    }

    /// The grown table of `node`, or `None` if it was stopped.
    pub fn grow(&self, node: Node, old: &Candidates, stop: Stop<'_>) -> Option<Candidates> {
        let target = self.weights.target();
        let required = target.prior().required().parents(node);
        let mut search = Search::new(self, node, old);
        let listed = old.sets.is_empty().then(|| target.score().listed_sets(node)).flatten();
        listed.iter().flatten().chain([required]).for_each(|set| search.insert(set, f64::MIN));
        self.current.iter().for_each(|graph| search.insert(graph.parents(node), 0.0));
        search.rank();

        let (visited, novelty) = self.visited(node, &search.extended);
        let mut budget = self.budget;
        for set in visited.iter().take(budget.div_ceil(2)) {
            budget -= usize::from(search.extend(set, true));
        }
        while budget > 0 {
            search.rank();
            let wave = search.most_promising(budget.min(4 + self.budget / 4));
            if wave.is_empty() {
                break;
            }
            budget -= wave.len();
            for set in &wave {
                (!stop()).then(|| search.extend(set, false))?;
            }
        }
        // A set can be good though all of its subsets are poor. Only an exhaustive search finds it.
        let mut depth = old.depth;
        let candidates = search.candidates.clone();
        if old
            .cost_to_deepen(target, node, candidates.len())
            .is_some_and(|cost| cost <= self.budget as f64)
        {
            let mut extend =
                |set: &ParentSet| (!stop()).then(|| search.extend(set, false)).is_some();
            for_each_superset(required, &candidates, depth, &mut extend).then(|| depth += 1)?;
        }
        search.rank();
        let mut extended = Vec::from_iter(search.extended);
        extended.sort_unstable();
        let sets =
            search.entries.into_iter().map(|entry| Candidate { merit: entry.merit, ..entry.set });
        (!stop()).then(|| Candidates { sets: sets.collect(), extended, depth, novelty })
    }

    /// The recent sets of `node` and their subsets one smaller, most frequent first; and the
    /// share of them that is new.
    fn visited(&self, node: Node, extended: &HashSet<u64>) -> (Vec<ParentSet>, f64) {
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
        let new = counts.iter().filter(|(set, _)| !extended.contains(&digest(set)));
        let total = counts.iter().map(|(_, count)| count).sum::<usize>();
        let novelty = (new.map(|(_, count)| count).sum::<usize>() + 1) as f64 / (total + 1) as f64;
        (counts.into_iter().map(|(set, _)| set).collect(), novelty)
    }
}

/// A candidate while its table is grown.
struct Entry {
    /// Its merit is what it brought from earlier rounds.
    set: Candidate,
    digest: u64,
    weight: f64,
    lanes: Lanes,
    merit: f64,
    wins: u32,
}

struct Search<'a> {
    growth: &'a Growth<'a>,
    node: Node,
    candidates: Vec<Node>,
    available: Vec<Lanes>,
    all_lanes: Lanes,
    entries: Vec<Entry>,
    /// The likelihoods of the entries, by digest.
    known: HashMap<u64, f64>,
    extended: HashSet<u64>,
    leaders: Leaders,
    scores: Vec<f64>,
}

impl<'a> Search<'a> {
    fn new(growth: &'a Growth<'a>, node: Node, old: &Candidates) -> Self {
        let prior = growth.weights.target().prior();
        let (available, all_lanes) =
            growth.scenarios.for_child(node, prior.required().parents(node));
        // Extending again finds the sets that only this round's scenarios value.
        let afresh = growth.budget > 4 * old.extended.len();
        let mut search = Self {
            growth,
            node,
            candidates: optional_parents(prior, node),
            available,
            all_lanes,
            entries: Vec::with_capacity(2 * old.sets.len()),
            known: HashMap::with_capacity(2 * old.sets.len()),
            extended: old.extended.iter().copied().filter(|_| !afresh).collect(),
            leaders: Leaders::default(),
            scores: vec![0.0; prior.nodes()],
        };
        old.sets
            .iter()
            .for_each(|set| search.push(Candidate { merit: set.merit - FADING, ..set.clone() }));
        search
    }

    fn lanes(&self, set: &ParentSet) -> Lanes {
        set.iter().fold(self.all_lanes, |lanes, &member| both(lanes, self.available[member]))
    }

    fn likelihood(&self, set: &ParentSet) -> f64 {
        let score = || self.growth.weights.target().score().score(self.node, set);
        self.known.get(&digest(set)).copied().unwrap_or_else(score)
    }

    /// Adds `set` if it is new, and gives it at least `merit`.
    fn insert(&mut self, set: &ParentSet, merit: f64) {
        let name = digest(set);
        if !self.known.contains_key(&name) {
            self.push(Candidate { parents: set.clone(), likelihood: self.likelihood(set), merit });
        } else if let Some(entry) = self.entries.iter_mut().find(|entry| entry.digest == name) {
            entry.set.merit = entry.set.merit.max(merit);
        }
    }

    fn push(&mut self, set: Candidate) {
        let weight = self.growth.weights.of(self.node, &set.parents, set.likelihood);
        if weight.is_finite() {
            let (digest, lanes) = (digest(&set.parents), self.lanes(&set.parents));
            self.known.insert(digest, set.likelihood);
            self.entries.push(Entry { set, digest, weight, lanes, merit: 0.0, wins: 0 });
        }
    }

    /// Adds the extensions of `base` that have merit. A visited set goes through the cache that
    /// the single-edge moves share. Returns whether the set was not extended before.
    fn extend(&mut self, base: &ParentSet, visited: bool) -> bool {
        let (weights, node, name) = (self.growth.weights, self.node, digest(base));
        let (target, base_prior) =
            (weights.target(), weights.target().prior().log_local(node, base));
        let is_new = self.extended.insert(name);
        if !(is_new || visited) || base_prior == f64::NEG_INFINITY {
            return false;
        }
        if visited {
            self.insert(base, f64::MIN);
            self.scores.copy_from_slice(&target.extensions.get(node, base));
        } else {
            target.score().score_extensions(node, base, &mut self.scores);
        }
        let (lanes, stand_in) = (self.lanes(base), weights.stand_in(node, base));
        let floor = self.leaders.floor(lanes);
        for index in 0..self.candidates.len() {
            let added = self.candidates[index];
            let gain = target.prior().log_gain(Edge::new(added, node), base.len());
            let likelihood = self.scores[added];
            let weight = weights.heat.apply(likelihood, base_prior + gain) + stand_in;
            if weight >= floor
                && !base.contains(&added)
                && !self.known.contains_key(&name.wrapping_add(member_digest(added)))
                && self.leaders.merit(weight, both(lanes, self.available[added])) >= 0.0
            {
                self.push(Candidate { parents: base.with(added), likelihood, merit: f64::MIN });
            }
        }
        if self.entries.len() > 4 * self.growth.capacity {
            self.rank();
        }
        is_new
    }

    /// Sorts the entries by weight, finds the leaders, and drops the entries of least merit.
    fn rank(&mut self) {
        self.entries.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.leaders = Leaders::default();
        for entry in &mut self.entries {
            entry.wins = self.leaders.offer(entry.weight, entry.lanes);
            entry.merit = self.leaders.merit(entry.weight, entry.lanes).max(entry.set.merit);
        }
        let mut cut = 0.0;
        if self.entries.len() > self.growth.capacity {
            let mut merits = Vec::from_iter(self.entries.iter().map(|entry| entry.merit));
            cut = merits
                .select_nth_unstable_by(self.growth.capacity, |a, b| b.total_cmp(a))
                .1
                .next_up()
                .max(cut);
        }
        let (node, current) = (self.node, self.growth.current);
        let is_current = |e: &Entry| {
            e.set.merit >= 0.0 && current.iter().any(|g| *g.parents(node) == e.set.parents)
        };
        for dropped in
            self.entries.extract_if(.., |e| e.merit < cut && e.wins == 0 && !is_current(e))
        {
            self.known.remove(&dropped.digest);
        }
    }

    /// Up to `count` sets to extend next: those that lead most scenarios, then by merit.
    fn most_promising(&self, count: usize) -> Vec<ParentSet> {
        let limit = self.growth.weights.target().prior().max_parents();
        let mut open = Vec::from_iter(self.entries.iter().filter(|entry| {
            entry.merit >= PROMISING
                && entry.set.parents.len() < limit
                && !self.extended.contains(&entry.digest)
        }));
        open.sort_by(|a, b| b.wins.cmp(&a.wins).then(b.merit.total_cmp(&a.merit)));
        open.iter().take(count).map(|entry| entry.set.parents.clone()).collect()
    }
}
