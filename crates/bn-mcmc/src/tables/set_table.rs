//! One node's weighted parent sets, laid out for the scans of a block move.

use bn_graph::Node;

use super::sieve::Sieve;
use crate::bits::power_of_two;

/// Lighter sets are raised to this exponent, which keeps exponents within 32 bits.
const LOWEST_EXPONENT: f64 = -(1 << 29) as f64;
/// In a total, a set this many bits below the heaviest counts as weighing nothing.
const NEGLIGIBLE_BITS: i32 = 26;

/// A set that a member of a block may take, with the members that it descends from.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub index: u32,
    pub mask: u32,
}

/// Sets in order of weight, heaviest first.
pub(crate) struct SetTable {
    /// The number of nodes, which as a member is padding.
    padding: u16,
    /// Members per set, padding included.
    width: usize,
    members: Vec<u16>,
    sieve: Sieve,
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
        let sieve = Sieve::new(nodes, sets.iter().map(|&(set, _)| set));
        Self { padding, width, members, sieve, mantissas, exponents, log_scale }
    }

    pub fn len(&self) -> usize {
        self.mantissas.len()
    }

    /// The nodes that are in any set.
    pub fn candidates(&self) -> &[u16] {
        &self.sieve.candidates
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

    /// The weight of set number `index`, as a mantissa and an exponent.
    #[inline]
    pub fn weight(&self, index: usize) -> (f64, i32) {
        (self.mantissas[index], self.exponents[index])
    }

    /// Lists the sets that are open to the member of a block whose own mask is `own`, each with
    /// the union of `node_masks` over it. The others hold one of its descendants.
    pub fn open_sets(&self, node_masks: &[u64], own: u64, open: &mut Vec<Open>) {
        open.clear();
        self.sieve.for_each(
            |node| node_masks[node] & own != 0,
            |index| {
                open.push(Open { index: index as u32, mask: 0 });
                true
            },
        );
        // A constant width lets the compiler unroll the union.
        match self.width {
            2 => self.fill_masks(2, node_masks, open),
            4 => self.fill_masks(4, node_masks, open),
            6 => self.fill_masks(6, node_masks, open),
            8 => self.fill_masks(8, node_masks, open),
            width => self.fill_masks(width, node_masks, open),
        }
    }

    #[inline(always)]
    fn fill_masks(&self, width: usize, node_masks: &[u64], open: &mut [Open]) {
        for Open { index, mask } in open {
            let set = &self.members[*index as usize * width..][..width];
            *mask =
                set.iter().fold(0, |mask, &member| mask | node_masks[usize::from(member)]) as u32;
        }
    }

    /// The log weight of the sets with no barred member, relative to the table's heaviest.
    pub fn log_total(&self, is_barred: impl Fn(Node) -> bool) -> f64 {
        let (mut top, mut sum) = (None, 0.0);
        self.sieve.for_each(is_barred, |index| {
            let (mantissa, exponent) = self.weight(index);
            let bits = exponent - *top.get_or_insert(exponent);
            sum += mantissa * power_of_two(bits.into());
            bits > -NEGLIGIBLE_BITS
        });
        sum.ln() + f64::from(top.unwrap_or(0)) * std::f64::consts::LN_2
    }

    /// The index at which the wanted sets with no barred member reach the weight e^`log_point`, on
    /// the scale of [`Self::log_total`].
    pub fn locate(
        &self,
        is_barred: impl Fn(Node) -> bool,
        is_wanted: impl Fn(usize) -> bool,
        log_point: f64,
    ) -> Option<usize> {
        let bits = log_point * std::f64::consts::LOG2_E;
        let (level, mut left, mut last) = (bits.floor(), (bits - bits.floor()).exp2(), None);
        self.sieve.for_each(is_barred, |index| {
            if is_wanted(index) {
                let (mantissa, exponent) = self.weight(index);
                left -= mantissa * power_of_two((i64::from(exponent) - level as i64).min(1));
                last = Some(index);
            }
            left > 0.0
        });
        last
    }

    /// Adds each set's mass to that of each of its members. `by_parent` has a slot for each node
    /// and one more, which takes the padding.
    pub fn add_by_parent(&self, masses: &[f64], by_parent: &mut [f64]) {
        for (set, mass) in self.members.chunks_exact(self.width).zip(masses) {
            set.iter().for_each(|&member| by_parent[usize::from(member)] += mass);
        }
    }
}
