//! Drawing a graph by its layers of roots (Talvitie, Vuoksenmaa and Koivisto, UAI 2019).

use rand::RngExt;
use smallvec::SmallVec;

use super::{Accuracy, Block, members, power_of_two};
use crate::Generator;
use crate::tables::{Open, SetTable};

impl Block {
    /// For each member, the index of its set in one draw. `None` if round-off left no way on,
    /// which is about as likely as the terms that were dropped.
    pub fn draw(
        &mut self,
        tables: &[&SetTable],
        rng: &mut Generator,
    ) -> Option<SmallVec<usize, 24>> {
        let mut entries = SmallVec::from_iter(std::iter::repeat_n(0, self.size));
        let (mut left, mut previous) = (self.all(), 0);
        while left != 0 {
            let roots = self.draw_roots(left, previous, rng);
            for member in members(roots as u64) {
                entries[member] = self.draw_set(member, tables[member], left, previous, rng)?;
            }
            (left, previous) = (left ^ roots, (roots != 0).then_some(roots)?);
        }
        Some(entries)
    }

    /// The share of a root's weight that is in sets with no tie to the `previous` layer. Such
    /// sets would have made it a root sooner.
    fn untied_share(&self, member: usize, left: usize, previous: usize) -> f64 {
        if previous == 0 {
            return 0.0;
        }
        let before = self.all() ^ left;
        let (all, untied) =
            (self.sums.get(member, before), self.sums.get(member, before ^ previous));
        untied.0 / all.0 * power_of_two(untied.1 - all.1)
    }

    /// Decides member by member whether it is a root of `left`. Inclusion-exclusion over the
    /// undecided members is already summed in the folded terms, so all decisions together take one
    /// pass over them.
    fn draw_roots(&mut self, left: usize, previous: usize, rng: &mut Generator) -> usize {
        let bits = self.spare_bits(left) - self.accuracy.bits + Accuracy::SAMPLING.bits;
        self.terms.build(left, &self.tails, &self.sums, power_of_two(-bits.max(4)));
        let mut untied = [0.0; 32];
        for &(member, _) in &self.terms.stages {
            untied[member] = self.untied_share(member, left, previous);
        }
        let mut total = self.terms.fold(|member| untied[member]);
        let (mut roots, mut sign) = (0, -1.0);
        for (member, stage) in &self.terms.stages {
            let with_roots = self
                .terms
                .get(stage)
                .iter()
                .map(|t| if t.rest & roots == 0 { t.value } else { 0.0 });
            let with_member = sign * with_roots.sum::<f64>();
            let as_root = with_member * (1.0 - untied[*member]);
            if rng.random::<f64>() * total < as_root {
                (roots, sign, total) = (roots | 1 << member, -sign, with_member);
            } else {
                total -= as_root;
            }
        }
        roots as usize
    }

    fn draw_set(
        &self,
        member: usize,
        table: &SetTable,
        left: usize,
        previous: usize,
        rng: &mut Generator,
    ) -> Option<usize> {
        let (total, top) = self.sums.get(member, self.all() ^ left);
        let mut point =
            rng.random::<f64>() * total * (1.0 - self.untied_share(member, left, previous));
        let mut chosen = None;
        for &Open { index, mask } in &self.open[member] {
            if mask as usize & left == 0 && (previous == 0 || mask as usize & previous != 0) {
                let (mantissa, exponent) = table.weight(index as usize);
                chosen = Some(index as usize);
                point -= mantissa * power_of_two(i64::from(exponent) - top);
                if point < 0.0 {
                    break;
                }
            }
        }
        chosen
    }
}
