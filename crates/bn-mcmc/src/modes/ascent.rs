//! Climbing to a good parent set among the nodes that an order allows.
//!
//! Each set that is met remembers its steps to heavier sets, and which further nodes those need.
//! Most changes of order then cost one test of a bit.

use bn_graph::{Edge, Node, NodeSet, ParentSet};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::tables::{SetWeights, digest};

/// A step must gain this much log weight, so that round-off cannot lead in a circle.
const LEAST_GAIN: f64 = 1e-6;
/// Estimated nanoseconds: to look a set up, and for each node and each landmark in an expansion.
const LOOKUP_WORK: f64 = 200.0;
const CANDIDATE_WORK: f64 = 8.0;

/// A parent set of one node, by its place in an [`Ascent`].
pub(super) type PointId = u32;

/// For each node, sets to leap to, heaviest first, with their log weights. They lead to sets that
/// are good only as a whole.
pub(crate) type Landmarks = [Vec<(ParentSet, f64)>];

pub(super) struct Ascent<'a> {
    weights: &'a SetWeights,
    landmarks: &'a Landmarks,
    points: Vec<Point>,
    known: HashMap<(Node, u64), PointId>,
    /// Estimated nanoseconds so far.
    pub work: f64,
}

struct Point {
    weight: f64,
    set: ParentSet,
    /// The further nodes that any step needs.
    wants: NodeSet,
    /// Best first; `None` until a climb passes through.
    steps: Option<Box<[Step]>>,
    /// For each member, the set without it, once that has been needed.
    without: SmallVec<Option<PointId>, 6>,
}

#[derive(Clone, Copy)]
struct Step {
    way: Way,
    /// Where it leads, once it has been taken.
    end: Option<PointId>,
}

#[derive(Clone, Copy)]
enum Way {
    Edit { added: Option<u16>, dropped: Option<u16> },
    Leap { landmark: u32 },
}

impl<'a> Ascent<'a> {
    pub fn new(weights: &'a SetWeights, landmarks: &'a Landmarks) -> Self {
        Self { weights, landmarks, points: Vec::new(), known: HashMap::new(), work: 0.0 }
    }

    /// The number of sets remembered.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Frees the memory. Every [`PointId`] is then void.
    pub fn forget(&mut self) {
        self.points.clear();
        self.known.clear();
    }

    /// The edges that every graph has.
    pub fn required(&self) -> &'a bn_graph::Dag {
        self.weights.target().prior().required()
    }

    #[inline]
    pub fn weight(&self, at: PointId) -> f64 {
        self.points[at as usize].weight
    }

    #[inline]
    pub fn set(&self, at: PointId) -> &ParentSet {
        &self.points[at as usize].set
    }

    /// A set of `node` within `allowed` that no step improves, reached from `start`, or from the
    /// required parents if `start` is ruled out.
    pub fn climb_from(&mut self, node: Node, start: ParentSet, allowed: &NodeSet) -> PointId {
        let at = self.foothold(node, start);
        self.climb(node, at, allowed)
    }

    fn foothold(&mut self, node: Node, start: ParentSet) -> PointId {
        let at = self.point(node, start);
        if self.weight(at) == f64::NEG_INFINITY {
            return self.point(node, self.required().parents(node).clone());
        }
        at
    }

    /// Where `node` goes from the top of a climb now that `allowed` has gained `other`.
    #[inline]
    pub fn gain(&mut self, node: Node, at: PointId, other: Node, allowed: &NodeSet) -> PointId {
        if self.points[at as usize].wants.contains(other) {
            self.climb(node, at, allowed)
        } else {
            at
        }
    }

    /// Where `node` goes from the top of a climb now that `allowed` has lost `other`.
    #[inline]
    pub fn lose(&mut self, node: Node, at: PointId, other: Node, allowed: &NodeSet) -> PointId {
        let Some(member) = self.set(at).iter().position(|&from| from == other) else { return at };
        let known = self.points[at as usize].without[member];
        let smaller = known.unwrap_or_else(|| self.foothold(node, self.set(at).without(other)));
        self.points[at as usize].without[member] = Some(smaller);
        self.climb(node, smaller, allowed)
    }

    fn climb(&mut self, node: Node, mut at: PointId, allowed: &NodeSet) -> PointId {
        loop {
            let mut steps =
                self.points[at as usize].steps.take().unwrap_or_else(|| self.expand(node, at));
            let open = steps.iter_mut().find(|step| self.is_open(node, step.way, allowed));
            let next = open.map(|Step { way, end }| {
                *end.get_or_insert_with(|| self.point(node, self.follow(node, at, *way)))
            });
            self.points[at as usize].steps = Some(steps);
            self.work += LOOKUP_WORK / 2.0;
            match next {
                Some(next) => at = next,
                None => return at,
            }
        }
    }

    fn is_open(&self, node: Node, way: Way, allowed: &NodeSet) -> bool {
        match way {
            Way::Edit { added, .. } => added.is_none_or(|added| allowed.contains(added.into())),
            Way::Leap { landmark } => {
                self.landmarks[node][landmark as usize].0.iter().all(|&from| allowed.contains(from))
            }
        }
    }

    fn follow(&self, node: Node, at: PointId, way: Way) -> ParentSet {
        match way {
            Way::Edit { added, dropped } => {
                let kept = self.set(at).iter().filter(|&&from| Some(from as u16) != dropped);
                kept.copied().chain(added.map(Node::from)).collect()
            }
            Way::Leap { landmark } => self.landmarks[node][landmark as usize].0.clone(),
        }
    }

    fn point(&mut self, node: Node, set: ParentSet) -> PointId {
        self.work += LOOKUP_WORK;
        *self.known.entry((node, digest(&set))).or_insert_with(|| {
            let target = self.weights.target();
            self.work += target.score().cost().single;
            let weight = self.weights.of(node, &set, target.score().score(node, &set));
            self.points.push(Point {
                weight,
                without: set.iter().map(|_| None).collect(),
                set,
                wants: NodeSet::new(target.nodes()),
                steps: None,
            });
            (self.points.len() - 1) as PointId
        })
    }

    /// The steps from a set: its best edits, and leaps that need none of the nodes that those do.
    fn expand(&mut self, node: Node, at: PointId) -> Box<[Step]> {
        let (set, floor) = (self.set(at).clone(), self.weight(at) + LEAST_GAIN);
        let mut ways = self.best_edits(node, &set, floor);
        let mut wants = NodeSet::new(self.landmarks.len());
        for (_, way) in &ways {
            if let Way::Edit { added: Some(added), .. } = *way {
                wants.insert(added.into());
            }
        }
        let edits_want = wants.clone();
        let heavier = self.landmarks[node].iter().take_while(|&&(_, weight)| weight > floor);
        for (landmark, (other, weight)) in (0..).zip(heavier) {
            self.work += CANDIDATE_WORK;
            if !edits_want.contains_any(other) {
                other
                    .iter()
                    .filter(|from| !set.contains(from))
                    .for_each(|&from| wants.insert(from));
                ways.push((*weight, Way::Leap { landmark }));
            }
        }
        self.points[at as usize].wants = wants;
        ways.sort_by(|a, b| b.0.total_cmp(&a.0));
        ways.into_iter().map(|(_, way)| Step { way, end: None }).collect()
    }

    /// The removals from `set` that weigh more than `floor`, and for each further node the best
    /// addition or exchange that does.
    fn best_edits(&mut self, node: Node, set: &ParentSet, floor: f64) -> Vec<(f64, Way)> {
        let target = self.weights.target();
        let (prior, nodes) = (target.prior(), target.nodes());
        let (mut ways, mut best) = (Vec::new(), vec![(floor, None); nodes]);
        for dropped in set.iter().map(|&from| Some(from as u16)).chain([None]) {
            let base = dropped.map_or_else(|| set.clone(), |from| set.without(from.into()));
            let base_prior = prior.log_local(node, &base);
            if base_prior == f64::NEG_INFINITY || base.len() == prior.max_parents() {
                continue;
            }
            let smaller = self.point(node, base.clone());
            if self.weight(smaller) > floor {
                ways.push((self.weight(smaller), Way::Edit { added: None, dropped }));
            }
            let likelihoods = target.extensions.get(node, &base);
            self.work += target.score().cost().extensions + CANDIDATE_WORK * nodes as f64;
            for (added, likelihood) in likelihoods.iter().enumerate() {
                let weight =
                    likelihood + base_prior + prior.log_gain(Edge::new(added, node), base.len());
                if weight > best[added].0 && added != node && !set.contains(&added) {
                    // Stand-ins only take weight away, so most sets never need theirs.
                    let weight = weight + self.weights.stand_in(node, &base.with(added));
                    if weight > best[added].0 {
                        best[added] =
                            (weight, Some(Way::Edit { added: Some(added as u16), dropped }));
                    }
                }
            }
        }
        ways.extend(best.into_iter().filter_map(|(weight, way)| Some((weight, way?))));
        ways
    }
}
