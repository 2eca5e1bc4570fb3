//! An order of the nodes, each with a good parent set among those before it.

use bn_graph::{Dag, Edge, Node, NodeSet, Timing};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::ascent::{Ascent, PointId};
use crate::Generator;
use crate::kernel::draw_index;

/// A place this far below the best, in tempered log weight, is not drawn.
const NEGLIGIBLE: f64 = -12.0;
/// Places beyond one that is this far below the present are not weighed. They seldom recover, and
/// the sets that they need are most of the cost.
const HOPELESS: f64 = -6.0;
/// Estimated nanoseconds to weigh one place, and to note one node as coming before.
const NODE_WORK: f64 = 2.0;
pub(super) const PLACE_WORK: f64 = 25.0;

pub(super) struct Ordering {
    order: Vec<Node>,
    /// By node.
    sets: Vec<PointId>,
    /// By position; only a buffer.
    places: Vec<Place>,
}

/// What would follow if the node that moves took one position.
#[derive(Clone, Copy, Default)]
struct Place {
    gain: f64,
    own: PointId,
    /// The new set of the node that is there now.
    passed: PointId,
}

/// A node with its set among the nodes `before` it, which are at most 64.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    pub before: u64,
    pub node: Node,
    pub set: PointId,
}

impl Ordering {
    /// Takes each node in turn with the top of a climb among those before it.
    pub fn of(placings: impl ExactSizeIterator<Item = (Node, PointId)>) -> Self {
        let (mut order, mut sets) = (Vec::new(), vec![0; placings.len()]);
        for (node, set) in placings {
            order.push(node);
            sets[node] = set;
        }
        Self { places: vec![Place::default(); order.len()], order, sets }
    }

    pub fn placings(&self) -> Vec<Placing> {
        let mut placed = 0;
        let placing = |&node: &Node| {
            let before = placed;
            placed |= 1 << node;
            Placing { before, node, set: self.sets[node] }
        };
        self.order.iter().map(placing).collect()
    }

    /// The further placings of the orders that move one node, as far as none loses more than `depth`.
    pub fn placings_around(&mut self, ascent: &mut Ascent<'_>, depth: f64) -> Vec<Placing> {
        let (own, mut around) = (self.placings(), Vec::new());
        for (from, &Placing { node, .. }) in own.iter().enumerate() {
            let (first, last) = self.weigh(ascent, from, -depth);
            for position in (first..=last).filter(|&position| position != from) {
                let (other, place) = (own[position], self.places[position]);
                let passed =
                    Placing { before: other.before ^ 1 << node, set: place.passed, ..other };
                let before =
                    if position < from { other.before } else { passed.before | 1 << other.node };
                around.extend([passed, Placing { before, node, set: place.own }]);
            }
        }
        around
    }

    /// A random order that the required edges follow.
    pub fn random(ascent: &mut Ascent<'_>, rng: &mut Generator) -> Self {
        let required = ascent.required();
        let mut order = Vec::from_iter(0..required.nodes());
        order.shuffle(rng);
        // A node has more descendants than any of its children.
        let below = required.all_barred_parents();
        order.sort_by_key(|&node| std::cmp::Reverse(below[node].len()));
        Self::new(ascent, order, required)
    }

    /// Climbs from the sets of `graph`, as far as `order` allows them.
    pub fn new(ascent: &mut Ascent<'_>, order: Vec<Node>, graph: &Dag) -> Self {
        let (mut sets, mut before) = (vec![0; order.len()], NodeSet::new(order.len()));
        for &node in &order {
            let start = graph.parents(node).iter().copied().filter(|&from| before.contains(from));
            sets[node] = ascent.climb_from(node, start.collect(), &before);
            before.insert(node);
        }
        Self { places: vec![Place::default(); order.len()], order, sets }
    }

    pub fn order(&self) -> &[Node] {
        &self.order
    }

    pub fn graph(&self, ascent: &Ascent<'_>) -> Dag {
        let into =
            |&to: &Node| ascent.set(self.sets[to]).iter().map(move |&from| Edge { from, to });
        Dag::from_edges(self.order.len(), Timing::Static, self.order.iter().flat_map(into))
            .expect("every edge follows the order")
    }

    /// Draws a new place for a random node among all places, by their weights to the `power`.
    pub fn relocate(&mut self, ascent: &mut Ascent<'_>, power: f64, rng: &mut Generator) {
        let from = rng.random_range(0..self.order.len());
        let node = self.order[from];
        let (first, last) = self.weigh(ascent, from, HOPELESS / power.min(1.0));
        let places = &mut self.places[first..=last];
        let best = places.iter().map(|place| place.gain).fold(0.0, f64::max);
        for place in places.iter_mut() {
            let log_odds = power * (place.gain - best);
            place.gain =
                if log_odds > NEGLIGIBLE { f64::from((log_odds as f32).exp()) } else { 0.0 };
        }
        let to = first + draw_index(places.iter().map(|place| place.gain), rng);
        for position in from.min(to)..=from.max(to) {
            self.sets[self.order[position]] = self.places[position].passed;
        }
        self.sets[node] = self.places[to].own;
        self.order.remove(from);
        self.order.insert(to, node);
    }

    /// Fills in the places of the node at `from`, and returns the first and the last of them.
    fn weigh(&mut self, ascent: &mut Ascent<'_>, from: usize, floor: f64) -> (usize, usize) {
        let own = self.sets[self.order[from]];
        let before = NodeSet::of(self.order.len(), self.order[..from].iter().copied());
        self.places[from] = Place { gain: 0.0, own, passed: own };
        let first = self.weigh_earlier(ascent, from, before.clone(), floor);
        let last = self.weigh_later(ascent, from, before, floor);
        ascent.work += PLACE_WORK * (last - first + 1) as f64 + NODE_WORK * from as f64;
        (first, last)
    }

    /// Fills in the places before `from`, and returns the first that is open and not beyond
    /// one whose gain is under `floor`.
    fn weigh_earlier(
        &mut self,
        ascent: &mut Ascent<'_>,
        from: usize,
        mut allowed: NodeSet,
        floor: f64,
    ) -> usize {
        let node = self.order[from];
        allowed.insert(node);
        for position in (0..from).rev() {
            let (other, last) = (self.order[position], self.places[position + 1]);
            if last.gain < floor || ascent.required().has(Edge::new(other, node)) {
                return position + 1;
            }
            allowed.remove(other);
            let own = ascent.lose(node, last.own, other, &allowed);
            let passed = ascent.gain(other, self.sets[other], node, &allowed);
            self.places[position] = last.then(ascent, own, self.sets[other], passed);
        }
        0
    }

    /// Fills in the places after `from`, and returns the last that is open and not beyond
    /// one whose gain is under `floor`.
    fn weigh_later(
        &mut self,
        ascent: &mut Ascent<'_>,
        from: usize,
        mut allowed: NodeSet,
        floor: f64,
    ) -> usize {
        let node = self.order[from];
        for position in from + 1..self.order.len() {
            let (other, last) = (self.order[position], self.places[position - 1]);
            if last.gain < floor || ascent.required().has(Edge::new(node, other)) {
                return position - 1;
            }
            allowed.insert(other);
            let own = ascent.gain(node, last.own, other, &allowed);
            let passed = ascent.lose(other, self.sets[other], node, &allowed);
            self.places[position] = last.then(ascent, own, self.sets[other], passed);
        }
        self.order.len() - 1
    }
}

impl Place {
    /// The next place, at which the node takes `own` and the one passed trades `was` for `passed`.
    #[inline]
    fn then(self, ascent: &Ascent<'_>, own: PointId, was: PointId, passed: PointId) -> Self {
        let change =
            |old, new| if old == new { 0.0 } else { ascent.weight(new) - ascent.weight(old) };
        Self { gain: self.gain + change(self.own, own) + change(was, passed), own, passed }
    }
}
