//! Searching for sets that are good although their subsets are poor.
//!
//! Parity is the textbook case. On few rows BDeu makes another: some large set happens to
//! determine the child, and holds much of the posterior behind a valley of worse subsets. No
//! single-edge move crosses that, so chains would agree on a wrong answer.

use bn_graph::ParentSet;
use hashbrown::HashSet;

use super::search::Search;
use super::{digest, member_digest};
use crate::Stop;

/// The search ends at a size whose best set is this far below the best smaller one, in log weight.
const DEEPEST_VALLEY: f64 = 40.0;
/// The most parents that the search adds.
const MOST_STEPS: usize = 16;
const WIDEST: usize = 100_000;

/// Extends the heaviest sets of each size in turn, with merit or without, about `budget` in all.
/// Returns whether there was room for every set, or `None` if it was stopped.
pub(super) fn beam_search(
    search: &mut Search<'_>,
    required: &ParentSet,
    room: usize,
    mut budget: usize,
    stop: Stop<'_>,
) -> Option<bool> {
    let (mut beam, mut best, mut is_complete) = (vec![required.clone()], f64::MIN, true);
    for steps_left in (0..room.min(MOST_STEPS)).rev() {
        // The small sizes matter most, and most searches end before the large ones.
        let width = if steps_left == 0 { 0 } else { (budget / steps_left.min(4)).clamp(1, WIDEST) };
        let mut next =
            Shortlist { width, entries: Vec::new(), seen: HashSet::new(), floor: f64::MIN };
        for (index, base) in beam.iter().enumerate() {
            (!stop()).then_some(())?;
            let name = digest(base);
            search.extend(base, |added, weight| {
                next.offer(weight, name.wrapping_add(member_digest(added)), (index, added))
            });
        }
        next.trim();
        let top = next.entries.iter().map(|&(weight, _)| weight).fold(f64::MIN, f64::max);
        if top < best - DEEPEST_VALLEY {
            break;
        }
        (best, is_complete) = (best.max(top), is_complete && next.floor == f64::MIN);
        beam = next.entries.iter().map(|&(_, (index, added))| beam[index].with(added)).collect();
        budget = budget.saturating_sub(beam.len());
    }
    Some(is_complete)
}

/// The heaviest distinct sets offered, each as its base's index and the added node.
struct Shortlist {
    width: usize,
    entries: Vec<(f64, (usize, usize))>,
    seen: HashSet<u64>,
    /// The weight of the best set that did not fit.
    floor: f64,
}

impl Shortlist {
    fn offer(&mut self, weight: f64, digest: u64, set: (usize, usize)) {
        if self.width > 0 && weight > self.floor && self.seen.insert(digest) {
            self.entries.push((weight, set));
            if self.entries.len() > 2 * self.width {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        if self.entries.len() > self.width {
            self.floor =
                self.entries.select_nth_unstable_by(self.width, |a, b| b.0.total_cmp(&a.0)).1.0;
            self.entries.truncate(self.width);
        }
    }
}
