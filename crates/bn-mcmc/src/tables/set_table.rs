//! One node's weighted parent sets, laid out for the scans of a block move.

use bn_graph::{Node, NodeSet};

/// Lighter sets are raised to this exponent, which keeps exponents within 32 bits.
const LOWEST_EXPONENT: f64 = -(1 << 29) as f64;

/// Sets in order of weight, heaviest first.
pub(crate) struct SetTable {
    /// The number of nodes, which as a member is padding.
    padding: u16,
    /// Members per set, padding included.
    width: usize,
    members: Vec<u16>,
    /// The nodes that are in any set.
    candidates: Vec<u16>,
    /// Each weight, relative to the heaviest, as a mantissa in [1, 2) and a binary exponent.
    mantissas: Vec<f64>,
    exponents: Vec<i32>,
    log_scale: f64,
}

impl SetTable {
    /// Takes sets with finite log weights.
    pub fn new(nodes: usize, mut sets: Vec<(&[Node], f64)>) -> Self {
        sets.sort_by(|a, b| b.1.total_cmp(&a.1));
        let padding = nodes as u16;
        let width =
            sets.iter().map(|(set, _)| set.len()).max().unwrap_or(0).max(1).next_multiple_of(2);
        let log_scale = sets.first().map_or(f64::NEG_INFINITY, |&(_, heaviest)| heaviest);
        let mut members = vec![padding; width * sets.len()];
        for (slots, (set, _)) in members.chunks_exact_mut(width).zip(&sets) {
            slots.iter_mut().zip(*set).for_each(|(slot, &member)| *slot = member as u16);
        }
        let split = |&(_, log_weight): &(&[Node], f64)| {
            let bits = ((log_weight - log_scale) * std::f64::consts::LOG2_E).max(LOWEST_EXPONENT);
            ((bits - bits.floor()).exp2(), bits.floor() as i32)
        };
        let (mantissas, exponents) = sets.iter().map(split).unzip();
        let used = NodeSet::of(nodes, sets.iter().flat_map(|(set, _)| set.iter().copied()));
        let candidates = used.iter().map(|node| node as u16).collect();
        Self { padding, width, members, candidates, mantissas, exponents, log_scale }
    }

    pub fn len(&self) -> usize {
        self.mantissas.len()
    }

    pub fn candidates(&self) -> &[u16] {
        &self.candidates
    }

    /// The log weight of the heaviest set.
    pub fn log_scale(&self) -> f64 {
        self.log_scale
    }

    /// The log weight of set number `index`.
    pub fn log_weight(&self, index: usize) -> f64 {
        self.log_scale
            + self.mantissas[index].ln()
            + f64::from(self.exponents[index]) * std::f64::consts::LN_2
    }

    /// The members of set number `index`, ascending.
    #[inline]
    pub fn members(&self, index: usize) -> impl Iterator<Item = Node> + '_ {
        let slots = self.members[index * self.width..][..self.width].iter();
        slots.take_while(|&&member| member != self.padding).map(|&member| member.into())
    }

    #[inline]
    pub fn weights(&self) -> impl Iterator<Item = (f64, i32)> + '_ {
        self.mantissas.iter().copied().zip(self.exponents.iter().copied())
    }

    /// Fills `masks` with the union of `node_masks` over each set.
    pub fn masks(&self, node_masks: &[u32], masks: &mut Vec<u32>) {
        let union = |set: &[u16]| set.iter().fold(0, |mask, &m| mask | node_masks[usize::from(m)]);
        masks.clear();
        // A constant width lets the compiler unroll the union.
        match self.width {
            2 => masks.extend(self.members.as_chunks::<2>().0.iter().map(|set| union(set))),
            4 => masks.extend(self.members.as_chunks::<4>().0.iter().map(|set| union(set))),
            6 => masks.extend(self.members.as_chunks::<6>().0.iter().map(|set| union(set))),
            width => masks.extend(self.members.chunks_exact(width).map(union)),
        }
    }

    /// Adds each set's mass to that of each of its members. `by_parent` has a slot for each node
    /// and one more, which takes the padding.
    pub fn add_by_parent(&self, masses: &[f64], by_parent: &mut [f64]) {
        for (set, mass) in self.members.chunks_exact(self.width).zip(masses) {
            set.iter().for_each(|&member| by_parent[usize::from(member)] += mass);
        }
    }
}
