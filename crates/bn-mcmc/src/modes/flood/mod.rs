//! Flooding outwards from known orders, heaviest prefix first.
//!
//! An annealing forgets where it has been. A flood keeps every *link* that it has weighed, from one
//! prefix of an order to the next. Dynamic programming then joins the start of any order to the end
//! of any other, and tells which prefixes hold mass and have not yet been looked around.

mod choice;

use bn_graph::NodeSet;
pub(crate) use choice::Tidemark;
use hashbrown::HashMap;

use super::ascent::{Ascent, PointId};
use super::ordering::{Ordering, Placing};
use crate::bits::members;

/// The most nodes whose prefixes fit in a word.
pub(super) const MOST_NODES: usize = 64;
/// To explore an order, each node moves until it has lost this much log weight.
const DEPTH: f64 = 6.0;
/// Estimated nanoseconds for each link: to note it, and to weigh it and choose a frontier.
const NOTING_WORK: f64 = 50.0;
const WEIGHING_WORK: f64 = 90.0;
/// A term this far below a sum, in log weight, does not change it.
const ROUNDING: f64 = 8.0;
/// The numbers of two prefixes.
const EMPTY: u32 = 0;
const FULL: u32 = 1;

pub(super) struct Flood {
    prefixes: Vec<Prefix>,
    numbers: HashMap<u64, u32>,
    /// By their place in an order.
    links: Vec<Vec<Link>>,
    /// Each link's index in its list, by its prefix and its node.
    indices: HashMap<(u64, u8), u32>,
}

#[derive(Clone, Copy)]
struct Prefix {
    nodes: u64,
    is_explored: bool,
    head: Routes,
    tail: Routes,
}

/// The routes from a prefix to one end of the order.
#[derive(Clone, Copy)]
struct Routes {
    log_total: f64,
    /// The index of the next link that holds most of that, and what it holds.
    link: u32,
    log_share: f64,
}

/// A node after a prefix, with the best set that is known for it there.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    to: u32,
    node: u8,
    set: PointId,
    log_weight: f64,
}

impl Flood {
    pub fn new(nodes: usize) -> Self {
        let mut flood = Self {
            prefixes: Vec::new(),
            numbers: HashMap::new(),
            links: vec![Vec::new(); nodes],
            indices: HashMap::new(),
        };
        for end in [0, u64::MAX >> (64 - nodes)] {
            flood.number(end);
        }
        flood.prefixes[EMPTY as usize].is_explored = true;
        flood
    }

    /// The number of links.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The log weight of all orders, as last weighed.
    pub fn log_total(&self) -> f64 {
        self.prefix(EMPTY).tail.log_total
    }

    fn prefix(&self, number: u32) -> &Prefix {
        &self.prefixes[number as usize]
    }

    fn number(&mut self, nodes: u64) -> u32 {
        *self.numbers.entry(nodes).or_insert_with(|| {
            let (head, tail) = (Routes::NONE, Routes::NONE);
            self.prefixes.push(Prefix { nodes, is_explored: false, head, tail });
            self.prefixes.len() as u32 - 1
        })
    }

    fn node_set(&self, nodes: u64) -> NodeSet {
        NodeSet::of(self.links.len(), members(nodes))
    }

    /// Keeps `placing` as a link, unless that has as heavy a set already.
    pub fn note(&mut self, Placing { before, node, set }: Placing, ascent: &mut Ascent<'_>) {
        ascent.work += NOTING_WORK;
        let (place, key) = (before.count_ones() as usize, (before, node as u8));
        let index = self.indices.get(&key).map(|&index| index as usize);
        if index.is_some_and(|index| self.links[place][index].log_weight >= ascent.weight(set)) {
            return;
        }
        let set = ascent.climb_by_pairs(node, set, &self.node_set(before));
        let (from, to) = (self.number(before), self.number(before | 1 << node));
        let link = Link { from, to, node: node as u8, set, log_weight: ascent.weight(set) };
        if let Some(index) = index {
            self.links[place][index] = link;
        } else {
            self.indices.insert(key, self.links[place].len() as u32);
            self.links[place].push(link);
        }
    }

    /// Sums the routes to and from every prefix.
    pub fn weigh(&mut self, ascent: &mut Ascent<'_>) {
        ascent.work += WEIGHING_WORK * self.len() as f64;
        let prefixes = &mut self.prefixes;
        prefixes.iter_mut().for_each(|at| (at.head, at.tail) = (Routes::NONE, Routes::NONE));
        prefixes[EMPTY as usize].head.log_total = 0.0;
        prefixes[FULL as usize].tail.log_total = 0.0;
        for (index, link) in self.links.iter().flat_map(|links| (0..).zip(links)) {
            let through = prefixes[link.from as usize].head.log_total + link.log_weight;
            prefixes[link.to as usize].head.add(index, through);
        }
        for (index, link) in self.links.iter().rev().flat_map(|links| (0..).zip(links)) {
            let through = prefixes[link.to as usize].tail.log_total + link.log_weight;
            prefixes[link.from as usize].tail.add(index, through);
        }
    }

    /// Adds the links around a heavy order through `prefix`, unless that has been explored. All
    /// the order's prefixes then have been.
    pub fn explore(&mut self, prefix: u32, ascent: &mut Ascent<'_>) {
        let Prefix { nodes, is_explored, head, .. } = *self.prefix(prefix);
        if is_explored {
            return;
        }
        let path = self.path(self.links[nodes.count_ones() as usize - 1][head.link as usize]);
        path.iter().for_each(|link| self.prefixes[link.to as usize].is_explored = true);
        for placing in Link::ordering(&path).placings_around(ascent, DEPTH) {
            self.note(placing, ascent);
        }
    }

    /// The links of a heavy order through `middle`.
    fn path(&self, middle: Link) -> Vec<Link> {
        let place = self.prefix(middle.from).nodes.count_ones() as usize;
        let mut path = vec![middle; self.links.len()];
        for place in (0..place).rev() {
            path[place] = self.links[place][self.prefix(path[place + 1].from).head.link as usize];
        }
        for place in place + 1..path.len() {
            path[place] = self.links[place][self.prefix(path[place - 1].to).tail.link as usize];
        }
        path
    }
}

impl Link {
    fn ordering(path: &[Self]) -> Ordering {
        Ordering::of(path.iter().map(|link| (link.node.into(), link.set)))
    }
}

impl Routes {
    const NONE: Self = Self { log_total: f64::NEG_INFINITY, link: 0, log_share: f64::NEG_INFINITY };

    fn add(&mut self, link: u32, log_weight: f64) {
        if log_weight > self.log_share {
            (self.link, self.log_share) = (link, log_weight);
        }
        let (high, low) = (self.log_total.max(log_weight), self.log_total.min(log_weight));
        self.log_total = high;
        if low > high - ROUNDING {
            self.log_total += f64::from(((low - high) as f32).exp().ln_1p());
        }
    }
}
