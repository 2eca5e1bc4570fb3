//! One node's table while it grows.

use bn_graph::{Edge, Node, ParentSet};
use hashbrown::HashSet;

use super::candidates::{Candidate, Candidates};
use super::scenarios::{Lanes, Leaders, both};
use super::{Growth, Limits, digest, member_digest, optional_parents};

/// A set that leads no scenario is extended only with this much merit.
const PROMISING: f64 = 1.5;
/// The merit that a set loses in a round in which it earns less.
const FADING: f64 = 0.7;
/// The merit of a set that must earn its place.
pub(super) const UNPROVEN: f64 = f64::MIN;

struct Entry {
    /// Its merit is what it brought from earlier rounds.
    set: Candidate,
    digest: u64,
    weight: f64,
    lanes: Lanes,
    merit: f64,
    wins: u32,
}

pub(super) struct Search<'a> {
    growth: &'a Growth<'a>,
    node: Node,
    /// The nodes that may be added to the required parents.
    pub candidates: Vec<Node>,
    available: Vec<Lanes>,

    entries: Vec<Entry>,
    /// The digests of the entries.
    known: HashSet<u64>,
    extended: HashSet<u64>,
    leaders: Leaders,
    scores: Vec<f64>,
}

impl<'a> Search<'a> {
    pub fn new(growth: &'a Growth<'a>, node: Node, old: &Candidates) -> Self {
        let prior = growth.weights.target().prior();
        let available = growth.scenarios.for_child(node, prior.required().parents(node));
        let Limits { budget, is_repeat, .. } = growth.limits;
        // Extending again finds the sets that only these scenarios value.
        let afresh = is_repeat || budget > 4 * old.extended.len();
        let fading = if is_repeat { 0.0 } else { FADING };
        let mut search = Self {
            growth,
            node,
            candidates: optional_parents(prior, node),
            available,
            entries: Vec::with_capacity(2 * old.sets.len()),
            known: HashSet::with_capacity(2 * old.sets.len()),
            extended: old.extended.iter().copied().filter(|_| !afresh).collect(),
            leaders: Leaders::new(growth.limits.slack),
            scores: vec![0.0; prior.nodes()],
        };
        old.sets
            .iter()
            .for_each(|set| search.push(Candidate { merit: set.merit - fading, ..set.clone() }));
        search
    }

    pub fn finish(mut self, beam_budget: usize, census: usize, novelty: f64) -> Candidates {
        self.rank();
        let mut extended = Vec::from_iter(self.extended);
        extended.sort_unstable();
        let sets = self.entries.into_iter().map(|entry| Candidate {
            merit: entry.merit,
            leads: entry.wins > 0,
            ..entry.set
        });
        Candidates { sets: sets.collect(), extended, beam_budget, census, novelty }
    }

    fn lanes(&self, set: &ParentSet) -> Lanes {
        set.iter().fold([u64::MAX; 4], |lanes, &member| both(lanes, self.available[member]))
    }

    /// Adds `set` if it is new, and gives it at least `merit`.
    pub fn insert(&mut self, set: &ParentSet, merit: f64) {
        let name = digest(set);
        if !self.known.contains(&name) {
            let likelihood = self.growth.weights.target().score().score(self.node, set);
            self.push(Candidate { parents: set.clone(), likelihood, merit, leads: false });
        } else if merit > UNPROVEN
            && let Some(entry) = self.entries.iter_mut().find(|entry| entry.digest == name)
        {
            entry.set.merit = entry.set.merit.max(merit);
        }
    }

    /// Scores `set`, adds it if it has merit, and returns its weight.
    pub fn consider(&mut self, set: &ParentSet) -> f64 {
        let likelihood = self.growth.weights.target().score().score(self.node, set);
        let weight = self.growth.weights.of(self.node, set, likelihood);
        if weight >= self.leaders.floor(self.lanes(set)) && !self.known.contains(&digest(set)) {
            self.push(Candidate {
                parents: set.clone(),
                likelihood,
                merit: UNPROVEN,
                leads: false,
            });
        }
        weight
    }

    fn push(&mut self, set: Candidate) {
        let weight = self.growth.weights.of(self.node, &set.parents, set.likelihood);
        if weight.is_finite() {
            let (digest, lanes) = (digest(&set.parents), self.lanes(&set.parents));
            self.known.insert(digest);
            self.entries.push(Entry { set, digest, weight, lanes, merit: 0.0, wins: 0 });
        }
    }

    /// Extends a set that the chains visit, through the cache that their single-edge moves share.
    /// Returns whether it was not extended before.
    pub fn extend_visited(&mut self, base: &ParentSet) -> bool {
        let target = self.growth.weights.target();
        if target.prior().log_local(self.node, base).is_finite() {
            self.insert(base, UNPROVEN);
            self.scores.copy_from_slice(&target.extensions.get(self.node, base));
            self.admit_extensions(base, self.candidates.len(), |_, _| {});
        }
        self.extended.insert(digest(base))
    }

    /// Extends `base` unless it has been extended before, and returns whether it did.
    pub fn extend_once(&mut self, base: &ParentSet) -> bool {
        self.extended.insert(digest(base)) && {
            self.extend(base, |_, _| {});
            true
        }
    }

    /// Adds the extensions of `base` that have merit, and shows `observe` each added node with the
    /// weight that results.
    pub fn extend(&mut self, base: &ParentSet, observe: impl FnMut(Node, f64)) {
        self.growth.weights.target().score().score_extensions(self.node, base, &mut self.scores);
        self.admit_extensions(base, self.candidates.len(), observe);
    }

    /// Adds those that have merit of the extensions of `base` by the first `count` candidates.
    pub fn extend_by_first(&mut self, base: &ParentSet, count: usize) {
        let scores = &mut self.scores[..=self.candidates[count - 1]];
        self.growth.census_score.score_extensions(self.node, base, scores);
        self.admit_extensions(base, count, |_, _| {});
    }

    fn admit_extensions(
        &mut self,
        base: &ParentSet,
        count: usize,
        mut observe: impl FnMut(Node, f64),
    ) {
        let (weights, node, name) = (self.growth.weights, self.node, digest(base));
        let prior = weights.target().prior();
        let (base_prior, stand_in) = (prior.log_local(node, base), weights.stand_in(node, base));
        let lanes = self.lanes(base);
        let floor = self.leaders.floor(lanes);
        for index in 0..count {
            let added = self.candidates[index];
            if base.contains(&added) {
                continue;
            }
            let (likelihood, gain) =
                (self.scores[added], prior.log_gain(Edge::new(added, node), base.len()));
            let weight = weights.heat.apply(likelihood, base_prior + gain) + stand_in;
            observe(added, weight);
            if weight >= floor
                && weight >= self.leaders.floor(both(lanes, self.available[added]))
                && !self.known.contains(&name.wrapping_add(member_digest(added)))
            {
                self.push(Candidate {
                    parents: base.with(added),
                    likelihood,
                    merit: UNPROVEN,
                    leads: false,
                });
            }
        }
        if self.entries.len() > 4 * self.growth.limits.capacity {
            self.rank();
        }
    }

    /// Sorts the entries by weight, finds the leaders, and drops the entries of least merit.
    pub fn rank(&mut self) {
        self.entries.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.leaders = Leaders::new(self.growth.limits.slack);
        for entry in &mut self.entries {
            entry.wins = self.leaders.offer(entry.weight, entry.lanes);
            entry.merit = (entry.weight - self.leaders.floor(entry.lanes)).max(entry.set.merit);
        }
        let (mut cut, capacity) = (0.0, self.growth.limits.capacity);
        if self.entries.len() > capacity {
            let mut merits = Vec::from_iter(self.entries.iter().map(|entry| entry.merit));
            cut =
                merits.select_nth_unstable_by(capacity, |a, b| b.total_cmp(a)).1.next_up().max(cut);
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
    pub fn most_promising(&self, count: usize) -> Vec<ParentSet> {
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
