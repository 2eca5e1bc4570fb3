//! Searching for sets that are good although their subsets are poor.
//!
//! Parity is the textbook case. On few rows BDeu makes another: some large set happens to
//! determine the child, and holds much of the posterior behind a valley of worse subsets. No
//! single-edge move crosses that, so chains would agree on a wrong answer.

use bn_graph::{Node, ParentSet};
use hashbrown::HashSet;

use super::search::Search;
use super::{digest, member_digest};
use crate::{Error, Stop};

/// A search ends at a size whose best set is this far below the best so far, in log weight.
const DEEPEST_VALLEY: f64 = 40.0;
/// A parent that adds this much log weight on its own would crowd all others out of a beam.
const STRONG: f64 = 15.0;
/// The most parents that a search adds to the required ones.
const MOST_ADDED: usize = 24;
const WIDEST: usize = 100_000;
/// The width of a rising beam is its budget over this many sizes: the small sizes matter most, and
/// most searches end before the large ones.
const SIZES_AHEAD: usize = 4;

/// Searches from the small sets up, and from large sets down. Each search does about `budget`
/// extensions' work. Returns whether the beams had room for every set that they met.
pub(super) fn beam_search(
    search: &mut Search<'_>,
    required: &ParentSet,
    room: usize,
    budget: usize,
    stop: Stop<'_>,
) -> Result<bool, Error> {
    let room = room.min(MOST_ADDED).min(search.candidates.len());
    let mut rising = Beam::new(required.clone(), f64::MIN, budget);
    let valley = ascend(search, &mut rising, room, stop)?;
    let mut is_complete = rising.is_complete;

    let mut singles = Vec::new();
    search.extend(required, |node, weight| singles.push((weight, node)));
    singles.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut descend_from = |singles: &[(f64, Node)], best: f64, last, search: &mut Search<'_>| {
        let strongest = singles.iter().take(room).map(|&(_, node)| node);
        let mut beam = Beam::new(strongest.chain(required.iter().copied()).collect(), best, budget);
        descend(search, &mut beam, required, last, stop)?;
        is_complete &= beam.is_complete;
        Ok::<_, Error>(())
    };
    if let Some(size) = valley {
        descend_from(&singles, rising.best, size, search)?;
    }
    // A strong neighbour outweighs every large set, but not when it is the node's child.
    let alone = search.consider(required);
    let strong = singles.partition_point(|&(weight, _)| weight > alone + STRONG);
    if strong > 0 {
        descend_from(&singles[strong..], alone, 1, search)?;
    }
    Ok(is_complete)
}

/// Adds up to `room` parents, and returns the number at which a valley stopped that, if one did.
fn ascend(
    search: &mut Search<'_>,
    beam: &mut Beam,
    room: usize,
    stop: Stop<'_>,
) -> Result<Option<usize>, Error> {
    for added in 1..=room {
        let width = match (room - added).min(SIZES_AHEAD) {
            0 => 0,
            sizes => (beam.budget / sizes).max(1),
        };
        let in_reach = beam.advance(width, ParentSet::with, stop, |base, offer| {
            let name = digest(base);
            search.extend(base, |node, weight| {
                offer(node, weight, name.wrapping_add(member_digest(node)));
            });
        })?;
        if !in_reach {
            return Ok(Some(added));
        }
    }
    Ok(None)
}

/// Removes parents from the one set in `beam` until only `last` optional ones are left.
fn descend(
    search: &mut Search<'_>,
    beam: &mut Beam,
    required: &ParentSet,
    last: usize,
    stop: Stop<'_>,
) -> Result<(), Error> {
    let first = beam.sets[0].len() - required.len();
    if first <= last || search.consider(&beam.sets[0]) < beam.best - DEEPEST_VALLEY {
        return Ok(());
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
    Ok(())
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
    fn new(start: ParentSet, best: f64, budget: usize) -> Self {
        Self { sets: vec![start], best, budget, is_complete: true }
    }

    /// Moves on to the best `width` neighbours. `neighbours` offers each as the node that `change`
    /// adds or removes, with the weight and the digest. Returns whether the best is within reach.
    fn advance(
        &mut self,
        width: usize,
        change: impl Fn(&ParentSet, Node) -> ParentSet,
        stop: Stop<'_>,
        mut neighbours: impl FnMut(&ParentSet, &mut dyn FnMut(Node, f64, u64)),
    ) -> Result<bool, Error> {
        let width = width.min(WIDEST);
        let mut next =
            Shortlist { width, entries: Vec::new(), seen: HashSet::new(), floor: f64::MIN };
        for (index, base) in self.sets.iter().enumerate() {
            Error::unless_stopped(stop)?;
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
        Ok(in_reach)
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
