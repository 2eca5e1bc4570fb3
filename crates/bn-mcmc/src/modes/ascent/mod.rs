//! Climbing to a good parent set among the nodes that an order allows.
//!
//! Each set that is met remembers its steps to heavier sets, and which further nodes those need.
//! Most changes of order then cost one test of a bit.

mod ways;

use bn_graph::{Node, NodeSet, ParentSet};
use hashbrown::HashMap;
use smallvec::SmallVec;
use ways::Way;

use crate::tables::{SetWeights, digest};

/// Estimated nanoseconds to look a set up.
const LOOKUP_WORK: f64 = 200.0;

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
    /// The nodes that any step needs.
    wants: NodeSet,
    /// Best first; `None` until a climb passes through.
    steps: Option<Box<[Step]>>,
    /// Whether those include the steps that add two parents.
    has_pairs: bool,
    /// For each member, the set without it, once that has been needed.
    without: SmallVec<Option<PointId>, 6>,
}

#[derive(Clone, Copy)]
struct Step {
    way: Way,
    /// Where it leads, once it has been taken.
    end: Option<PointId>,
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

    /// Goes on from the top of a climb, by steps that add two parents too. Those cost several times
    /// as much to find.
    pub fn climb_by_pairs(&mut self, node: Node, mut at: PointId, allowed: &NodeSet) -> PointId {
        loop {
            at = self.climb(node, at, allowed);
            let point = &mut self.points[at as usize];
            if std::mem::replace(&mut point.has_pairs, true) {
                return at;
            }
            let mut steps = point.steps.take().unwrap_or_default().into_vec();
            steps.extend(self.expand_by_pairs(node, at, &steps));
            self.points[at as usize].steps = Some(steps.into());
        }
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
            let is_open = |way| self.all_added(node, way, |from| allowed.contains(from));
            let open = steps.iter_mut().find(|step| is_open(step.way));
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

    fn point(&mut self, node: Node, set: ParentSet) -> PointId {
        self.work += LOOKUP_WORK;
        let key = (node, digest(&set));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let (at, weight) = (self.points.len() as PointId, self.weigh(node, &set));
        self.points.push(Point {
            weight,
            without: set.iter().map(|_| None).collect(),
            set,
            wants: NodeSet::new(self.landmarks.len()),
            steps: None,
            has_pairs: false,
        });
        self.known.insert(key, at);
        at
    }

    fn weigh(&mut self, node: Node, set: &ParentSet) -> f64 {
        let score = self.weights.target().score();
        self.work += score.cost().single;
        self.weights.of(node, set, score.score(node, set))
    }
}
