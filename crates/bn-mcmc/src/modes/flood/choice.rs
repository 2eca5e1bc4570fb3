//! Which parts of a flood to explore next, to show to others, and to keep.

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::{Flood, Link};
use crate::bits::members;
use crate::modes::ascent::Ascent;
use crate::modes::ordering::{Ordering, Placing};
use crate::{Error, Stop};

/// A wave explores this many prefixes, and one more for so many links. Weighing the flood again
/// then takes a fixed share of the work.
const LEAST_WAVE: usize = 50;
const LINKS_PER_WAVE: usize = 100;
/// The heaviest link of each set counts as this much heavier, in log mass. Most prefixes only
/// reorder known graphs, and a new set is what leads to another mode.
const NOVELTY: f64 = 8.0;
/// The log mass below which nothing is chosen.
const NEGLIGIBLE: f64 = -40.0;

/// What a flood leaves for the next. Sets of nodes are bits, and each list is heaviest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tidemark {
    /// Each prefix, the node after it, and that node's parents.
    pub links: Vec<(u64, u8, u64)>,
    pub explored: Vec<u64>,
    /// `None` before the first flood.
    pub log_total: Option<f64>,
}

impl Flood {
    /// The prefixes to explore before the flood is weighed again.
    pub fn frontier(&self, ascent: &Ascent<'_>) -> Vec<u32> {
        let mut by_set = vec![(f64::NEG_INFINITY, [0; 2]); ascent.len()];
        for link in self.links.iter().flatten() {
            let (log_mass, best) = (self.link_mass(link), &mut by_set[link.set as usize]);
            if log_mass > best.0 {
                *best = (log_mass, [link.from, link.to]);
            }
        }
        let novel =
            by_set.into_iter().flat_map(|(mass, ends)| ends.map(|end| (mass + NOVELTY, end)));
        let is_open = |&(_, prefix): &(f64, u32)| !self.prefix(prefix).is_explored;
        heaviest(
            self.masses().chain(novel).filter(is_open),
            LEAST_WAVE + self.len() / LINKS_PER_WAVE,
        )
    }

    /// Up to `count` orders, each through the heaviest link whose set no earlier one has.
    pub fn cover(&self, count: usize) -> Vec<Ordering> {
        let (mut orders, mut covered) = (Vec::new(), HashSet::new());
        for link in self.heaviest_links(usize::MAX) {
            if orders.len() < count && !covered.contains(&link.set) {
                let path = self.path(*link);
                covered.extend(path.iter().map(|link| link.set));
                orders.push(Link::ordering(&path));
            }
        }
        orders
    }

    /// Keeps up to `count` links, and as many prefixes.
    pub fn tidemark(&self, count: usize, ascent: &Ascent<'_>) -> Tidemark {
        let keep = |link: &Link| {
            let parents = ascent.set(link.set).iter().fold(0, |bits, parent| bits | 1 << parent);
            (self.prefix(link.from).nodes, link.node, parents)
        };
        let explored = self.masses().filter(|&(_, prefix)| self.prefix(prefix).is_explored);
        Tidemark {
            log_total: Some(self.log_total()),
            links: self.heaviest_links(count).into_iter().map(keep).collect(),
            explored: heaviest(explored, count).iter().map(|&at| self.prefix(at).nodes).collect(),
        }
    }

    /// Goes on from `mark`. The sets climb again, since the landmarks or the score may have changed.
    pub fn restore(
        &mut self,
        mark: &Tidemark,
        ascent: &mut Ascent<'_>,
        stop: Stop<'_>,
    ) -> Result<(), Error> {
        for &(before, node, parents) in &mark.links {
            Error::unless_stopped(stop)?;
            let (node, allowed) = (node.into(), self.node_set(before));
            let set = ascent.climb_from(node, members(parents).collect(), &allowed);
            self.note(Placing { before, node, set }, ascent);
        }
        for &prefix in mark.explored.iter().filter_map(|nodes| self.numbers.get(nodes)) {
            self.prefixes[prefix as usize].is_explored = true;
        }
        Ok(())
    }

    /// The log mass of each prefix, and its number.
    fn masses(&self) -> impl Iterator<Item = (f64, u32)> {
        let through = self.prefixes.iter().map(|at| at.head.log_total + at.tail.log_total);
        through.map(|log_weight| log_weight - self.log_total()).zip(0..)
    }

    fn link_mass(&self, link: &Link) -> f64 {
        let ends = self.prefix(link.from).head.log_total + self.prefix(link.to).tail.log_total;
        ends + link.log_weight - self.log_total()
    }

    fn heaviest_links(&self, count: usize) -> Vec<&Link> {
        heaviest(self.links.iter().flatten().map(|link| (self.link_mass(link), link)), count)
    }
}

/// Up to `count` of the items, by their log masses and heaviest first.
fn heaviest<T>(items: impl Iterator<Item = (f64, T)>, count: usize) -> Vec<T> {
    let mut items = Vec::from_iter(items.filter(|&(log_mass, _)| log_mass > NEGLIGIBLE));
    let heavier = |a: &(f64, T), b: &(f64, T)| b.0.total_cmp(&a.0);
    if items.len() > count {
        items.select_nth_unstable_by(count, heavier);
        items.truncate(count);
    }
    items.sort_by(heavier);
    items.into_iter().map(|(_, item)| item).collect()
}
