//! The one path that a graph takes through a region, and the parent sets that lead along a path.

use bn_graph::{Dag, Node};
use smallvec::SmallVec;

use crate::bits::members;
use crate::kernel::ancestor_masks;
use crate::tables::SetTable;

/// The most nodes in a region.
pub(crate) const MAX_REGION: usize = 64;

/// An order of a region's members, each by its index.
pub(crate) type Path = SmallVec<u8, MAX_REGION>;

/// Some nodes, given the parents of all others.
pub(crate) struct Region<'a> {
    nodes: &'a [Node],
    /// For each node of the graph, the members that it is or descends from, once the edges into
    /// members are cut.
    masks: Vec<u64>,
}

/// What a path asks of one member's parents. Both fields are subsets of the members.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Window {
    /// It descends from none but these.
    pub before: u64,
    /// It descends from one beyond these, or it would not have been passed over after them.
    pub too_soon: Option<u64>,
}

impl<'a> Region<'a> {
    pub fn new(nodes: &'a [Node], graph: &Dag) -> Self {
        let mut masks = Vec::new();
        ancestor_masks(graph, nodes, &mut masks);
        Self { nodes, masks }
    }

    pub fn nodes(&self) -> &'a [Node] {
        self.nodes
    }

    /// The members that a node with these `parents` descends from.
    pub fn mask(&self, parents: impl IntoIterator<Item = Node>) -> u64 {
        parents.into_iter().fold(0, |mask, parent| mask | self.masks[parent])
    }

    /// The order that always takes the first member whose ancestors in `graph` are all placed.
    pub fn path(&self, graph: &Dag) -> Path {
        let mask = |&node: &Node| self.mask(graph.parents(node).iter().copied());
        let masks = SmallVec::<u64, MAX_REGION>::from_iter(self.nodes.iter().map(mask));
        let (mut path, mut left) = (Path::new(), u64::MAX >> (64 - self.nodes.len()));
        while let Some(next) = members(left).find(|&member| masks[member] & left == 0) {
            path.push(next as u8);
            left ^= 1 << next;
        }
        path
    }

    /// The log weight of the sets of `table` that descend from no members but `before`.
    pub fn log_total(&self, table: &SetTable, before: u64) -> f64 {
        table.log_total(|parent| self.masks[parent] & !before != 0)
    }

    /// The index of the set of `table` at which those in `window` reach the weight e^`log_point`.
    pub fn locate(&self, table: &SetTable, window: Window, log_point: f64) -> Option<usize> {
        table.locate(
            |parent| self.masks[parent] & !window.before != 0,
            |index| window.too_soon.is_none() || window.admits(self.mask(table.members(index))),
            log_point,
        )
    }
}

impl Window {
    /// By member.
    pub fn along(path: &Path) -> [Self; MAX_REGION] {
        let (mut windows, mut before) = ([Self::default(); MAX_REGION], 0_u64);
        for &member in path {
            let passed_over = !before & ((1 << member) - 1);
            members(passed_over).for_each(|other| windows[other].too_soon = Some(before));
            windows[usize::from(member)].before = before;
            before |= 1 << member;
        }
        windows
    }

    /// Whether it allows a set that descends from the members in `mask`.
    pub fn admits(self, mask: u64) -> bool {
        mask & !self.before == 0 && self.too_soon.is_none_or(|too_soon| mask & !too_soon != 0)
    }

    /// The log weight of the sets that it allows, from that of the sets within any subset.
    pub fn log_weight(self, mut log_total: impl FnMut(u64) -> f64) -> f64 {
        let all = log_total(self.before);
        match self.too_soon.map(log_total) {
            None => all,
            Some(early) if early < all => all + (-(early - all).exp()).ln_1p(),
            Some(_) => f64::NEG_INFINITY,
        }
    }
}

/// The members that are placed after each step of `path`.
pub(crate) fn prefixes(path: &Path) -> impl Iterator<Item = u64> + '_ {
    path.iter().scan(0, |placed, &member| {
        *placed |= 1 << member;
        Some(*placed)
    })
}
