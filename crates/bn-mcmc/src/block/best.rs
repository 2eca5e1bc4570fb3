//! The heaviest single choice of parent sets, by dynamic programming over the members that come
//! last (Silander and Myllymäki, UAI 2006).

use super::Block;
use crate::bits::members;
use crate::tables::{Open, SetTable};

impl Block {
    /// For each member, the index of its set in the heaviest acyclic choice.
    pub fn best(&self, tables: &[&SetTable]) -> Vec<usize> {
        let heaviest = Vec::from_iter((0..self.size).map(|member| self.heaviest_sets(member)));
        let set = |member: usize, tail: usize| heaviest[member][self.all() ^ tail] as usize;
        // For each tail: its best log weight, and the member that then comes first.
        let mut tails = vec![(f64::NEG_INFINITY, 0); self.all() + 1];
        tails[0].0 = 0.0;
        // A tail that adds nothing to the sum is in no heaviest graph.
        for tail in (1..=self.all()).filter(|&tail| self.tails[tail].sum != 0.0) {
            for member in members(tail as u64).filter(|&m| set(m, tail) < tables[m].len()) {
                let weight =
                    tails[tail ^ 1 << member].0 + tables[member].log_weight(set(member, tail));
                if weight > tails[tail].0 {
                    tails[tail] = (weight, member);
                }
            }
        }
        let (mut sets, mut tail) = (vec![0; self.size], self.all());
        for _ in 0..self.size {
            let member = tails[tail].1;
            sets[member] = set(member, tail);
            tail ^= 1 << member;
        }
        sets
    }

    /// For each subset of the members, the first set of `member` that descends from no others.
    fn heaviest_sets(&self, member: usize) -> Vec<u32> {
        let mut first = vec![u32::MAX; self.all() + 1];
        for &Open { index, mask } in &self.open[member] {
            first[mask as usize] = first[mask as usize].min(index);
        }
        for bit in 0..self.size {
            for pair in first.chunks_exact_mut(2 << bit) {
                let (without, with) = pair.split_at_mut(1 << bit);
                with.iter_mut()
                    .zip(without)
                    .for_each(|(with, without)| *with = (*with).min(*without));
            }
        }
        first
    }
}
