//! Searching for sets that are good although their subsets are poor.
//!
//! Parity is the textbook case. On few rows BDeu makes another: some large set happens to
//! determine the child, and holds much of the posterior behind a valley of worse subsets. No
//! single-edge move crosses that, so chains would agree on a wrong answer.

use bn_graph::{Node, ParentSet};
use hashbrown::HashSet;

use super::search::Search;
use super::{digest, member_digest};
use crate::Stop;

/// A search ends at a size whose best set is this far below the best so far, in log weight.
const DEEPEST_VALLEY: f64 = 40.0;
/// The most parents that a search adds to the required ones.
const MOST_ADDED: usize = 24;
const WIDEST: usize = 100_000;

/// Searches from the small sets up and, if a valley stops that, from a large set down. Each does
/// about `budget` extensions' work. Returns whether the beams had room for every set that they met,
/// or `None` if it was stopped.
pub(super) fn beam_search(
    search: &mut Search<'_>,
    required: &ParentSet,
    room: usize,
    budget: usize,
    stop: Stop<'_>,
) -> Option<bool> {
    let room = room.min(MOST_ADDED).min(search.candidates.len());
    let mut beam = Beam { sets: vec![required.clone()], best: f64::MIN, budget, is_complete: true };
    let mut singles = Vec::new();
    for added in 1..=room {
        // The small sizes matter most, and most searches end before the large ones.
        let width = beam.budget.checked_div((room - added).min(4)).map_or(0, |width| width.max(1));
        let in_reach = beam.advance(width, ParentSet::with, stop, |base, offer| {
            let name = digest(base);
            search.extend(base, |node, weight| {
                singles.extend((added == 1).then_some((weight, node)));
                offer(node, weight, name.wrapping_add(member_digest(node)));
            });
        })?;
        if !in_reach {
            singles.sort_by(|a, b| b.0.total_cmp(&a.0));
            let strongest = singles.iter().take(room).map(|&(_, node)| node);
            beam.sets = vec![strongest.chain(required.iter().copied()).collect()];
            beam.budget = budget;
            descend(search, &mut beam, required, added, stop)?;
            break;
        }
    }
    Some(beam.is_complete)
}

/// Removes parents from the one set in `beam` until only `last` optional ones are left.
fn descend(
    search: &mut Search<'_>,
    beam: &mut Beam,
    required: &ParentSet,
    last: usize,
    stop: Stop<'_>,
) -> Option<()> {
    let first = beam.sets[0].len() - required.len();
    if first <= last || search.consider(&beam.sets[0]) < beam.best - DEEPEST_VALLEY {
        return Some(());
    }
    let width = (beam.budget / first.pow(2)).max(1);
    for _ in last..first {
        let in_reach = beam.advance(width, ParentSet::without, stop, |base, offer| {
            for &node in base.iter().filter(|node| !required.contains(node)) {
                let smaller = base.without(node);
                offer(node, search.consider(&smaller), digest(&smaller));
            }
        })?;
        search.rank();
        if !in_reach {
            break;
        }
    }
    Some(())
}

/// The heaviest sets of one size, with merit or without.
struct Beam {
    sets: Vec<ParentSet>,
    /// The weight of the best set of any size so far.
    best: f64,
    budget: usize,
    is_complete: bool,
}

impl Beam {
    /// Moves on to the best `width` neighbours. `neighbours` offers each as the node that `change`
    /// adds or removes, with the weight and the digest. Returns whether the best is within reach.
    fn advance(
        &mut self,
        width: usize,
        change: impl Fn(&ParentSet, Node) -> ParentSet,
        stop: Stop<'_>,
        mut neighbours: impl FnMut(&ParentSet, &mut dyn FnMut(Node, f64, u64)),
    ) -> Option<bool> {
        let width = width.min(WIDEST);
        let mut next =
            Shortlist { width, entries: Vec::new(), seen: HashSet::new(), floor: f64::MIN };
        for (index, base) in self.sets.iter().enumerate() {
            (!stop()).then_some(())?;
            neighbours(base, &mut |node, weight, digest| next.offer(weight, digest, (index, node)));
        }
        next.trim();
        let top = next.entries.iter().map(|&(weight, _)| weight).fold(f64::MIN, f64::max);
        let in_reach = top >= self.best - DEEPEST_VALLEY;
        self.best = self.best.max(top);
        self.is_complete &= !in_reach || next.floor == f64::MIN;
        self.sets = next
            .entries
            .iter()
            .map(|&(_, (index, node))| change(&self.sets[index], node))
            .collect();
        self.budget = self.budget.saturating_sub(self.sets.len());
        Some(in_reach)
    }
}

/// The heaviest distinct sets offered, each as its base's index and the node that changes.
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
