//! The reverse pass. A set's probability is its weight times the derivative of the log total.

use super::subset_sums::refill;
use super::{Block, power_of_two};
use crate::Stop;
use crate::tables::{Open, SetTable};

impl Block {
    /// Prepares for [`Self::add_marginals`]. Returns false if it was stopped.
    pub fn differentiate(&mut self, stop: Stop<'_>) -> bool {
        let all = self.all();
        let negligible = power_of_two(-self.accuracy.marginal_bits);
        refill(&mut self.adjoints, all + 1, 0.0);
        self.adjoints[all] = self.tails[all].sum.recip();
        self.sums.clear_slopes();
        for (step, subset) in self.live.iter().map(|&subset| subset as usize).enumerate() {
            if step % 256 == 255 && stop() {
                return false;
            }
            let adjoint = self.adjoints[subset];
            let threshold = negligible / adjoint.abs();
            if self.tails[subset].sum <= threshold {
                continue;
            }
            self.terms.build(subset, &self.tails, &self.sums, threshold);
            self.terms.fold(|_| 1.0);
            for (member, stage) in &self.terms.stages {
                let mut with_member = 0.0;
                for term in self.terms.get(stage) {
                    self.adjoints[term.rest as usize] -= adjoint * term.factor;
                    with_member -= term.value;
                }
                self.sums.set_share(*member, all ^ subset, adjoint * with_member);
            }
        }
        self.sums.distribute();
        true
    }

    /// Adds the probability of each set in the table of `member` to `masses`.
    pub fn add_marginals(&self, member: usize, table: &SetTable, masses: &mut [f64]) {
        for &Open { index, mask } in &self.open[member] {
            masses[index as usize] +=
                self.sums.probability(member, mask, table.weight(index as usize));
        }
    }
}
