//! Finding the sets of a table that avoid some nodes, without looking at the others.

use std::array::from_fn;

use bn_graph::{Node, NodeSet};
use smallvec::SmallVec;

use crate::bits::members;

/// The words of sets that are sieved at once, and the sets in such a run.
const WORDS: usize = 4;
const RUN: usize = 64 * WORDS;

pub(super) struct Sieve {
    sets: usize,
    /// The nodes that are in any set, ascending.
    pub candidates: Vec<u16>,
    /// For each run of sets and each candidate, the sets that hold it.
    holders: Vec<[u64; WORDS]>,
}

impl Sieve {
    pub fn new<'a>(nodes: usize, sets: impl ExactSizeIterator<Item = &'a [Node]> + Clone) -> Self {
        let used = NodeSet::of(nodes, sets.clone().flatten().copied());
        let (mut candidates, mut slots) = (Vec::new(), vec![0; nodes]);
        for node in used.iter() {
            slots[node] = candidates.len();
            candidates.push(node as u16);
        }
        let mut holders = vec![[0; WORDS]; sets.len().div_ceil(RUN) * candidates.len()];
        for (index, set) in sets.clone().enumerate() {
            let run = &mut holders[index / RUN * candidates.len()..];
            set.iter()
                .for_each(|&member| run[slots[member]][index / 64 % WORDS] |= 1 << (index % 64));
        }
        Self { sets: sets.len(), candidates, holders }
    }

    /// Shows `visit` the index of each set with no barred member, in order, until it returns false.
    #[inline]
    pub fn for_each(&self, is_barred: impl Fn(Node) -> bool, mut visit: impl FnMut(usize) -> bool) {
        let mut slots = SmallVec::<u16, 128>::new();
        slots.resize(self.candidates.len(), 0);
        let (slots, mut count) = (&mut slots[..], 0);
        // Without a branch, which could not be predicted.
        for (slot, &node) in (0..).zip(&self.candidates) {
            slots[count] = slot;
            count += usize::from(is_barred(node.into()));
        }
        for run in 0..self.sets.div_ceil(RUN) {
            let holders = &self.holders[run * self.candidates.len()..];
            let blocked = slots[..count].iter().fold([0; WORDS], |blocked, &slot| {
                let holders = holders[usize::from(slot)];
                from_fn(|word| blocked[word] | holders[word])
            });
            for (word, blocked) in (run * WORDS..).zip(blocked) {
                for index in members(!blocked).map(|bit| 64 * word + bit) {
                    if index >= self.sets || !visit(index) {
                        return;
                    }
                }
            }
        }
    }
}
