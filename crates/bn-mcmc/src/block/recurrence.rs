//! The forward pass. A cheap search for best orders finds the few subsets that matter, and the
//! recurrence then runs on those alone.

use super::subset_sums::refill;
use super::{Block, Tail, members, power_of_two};
use crate::Stop;

const UNREACHED: i64 = i64::MIN / 2;

impl Block {
    pub(super) fn find_live_subsets(&mut self) {
        let all = self.all();
        refill(&mut self.tails, all + 1, Tail::default());
        for subset in 1..=all {
            let exponents = self.sums.exponents(all ^ subset);
            let first = |member: usize| {
                i64::from(exponents[member]) + self.tails[subset ^ (1 << member)].level
            };
            self.tails[subset].level = members(subset as u64).map(first).fold(UNREACHED, i64::max);
        }
        refill(&mut self.head_levels, all + 1, UNREACHED);
        self.head_levels[all] = 0;
        self.live.clear();
        for subset in (1..=all).rev() {
            if self.spare_bits(subset) > 0 {
                self.live.push(subset as u32);
                let (exponents, head) =
                    (self.sums.exponents(all ^ subset), self.head_levels[subset]);
                for member in members(subset as u64) {
                    let level = &mut self.head_levels[subset ^ (1 << member)];
                    *level = (*level).max(head + i64::from(exponents[member]));
                }
            }
        }
    }

    /// The bits of accuracy that `subset` needs: fewer, the less likely it is to come last.
    #[inline]
    pub(super) fn spare_bits(&self, subset: usize) -> i64 {
        let through = self.head_levels[subset] + self.tails[subset].level;
        self.accuracy.bits + through - self.tails[self.all()].level
    }

    pub(super) fn sum_tails(&mut self, stop: Stop<'_>) -> bool {
        self.tails[0].sum = 1.0;
        for (step, &subset) in self.live.iter().rev().enumerate() {
            if step % 256 == 255 && stop() {
                return false;
            }
            let threshold = power_of_two(-self.spare_bits(subset as usize));
            let sum = self.terms.build(subset as usize, &self.tails, &self.sums, threshold);
            self.tails[subset as usize].sum = sum.max(0.0);
        }
        true
    }
}
