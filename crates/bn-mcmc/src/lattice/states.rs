//! The states of a lattice, and the weight of each step between them.
//!
//! A step's weight depends on when its member was last passed over, which the prefix does not say.
//! So the ways to a prefix share a state only if they end in the same member, and deny about the
//! same weight to every member that waits. The heaviest of them then stands in for the others.

use hashbrown::HashMap;

use super::{Lattice, Region, Step, Window};
use crate::bits::members;
use crate::tables::SetTable;
use crate::{Error, Stop};

/// Denied log weights count as the same within about this much.
const RESOLUTION: f64 = 0.5;
/// The stand-in may deny no more than this much log weight to a step, since the others may not.
const MOST_DENIED: f64 = 4.0;
/// The bounds on how many states may have one prefix and one last member.
const ALIKE: (usize, usize) = (4, 64);

#[derive(Clone, Copy)]
struct State {
    /// The prefix without its last member.
    from: u64,
    member: u8,
    /// The index of the prefix.
    prefix: usize,
    /// The log weight of the heaviest way here, and the state before on that way.
    best: f64,
    previous: usize,
}

struct Builder<'a> {
    region: &'a Region<'a>,
    tables: &'a [SetTable],
    /// The log weight of a member's sets within a prefix.
    totals: HashMap<(u8, u64), f64>,
    states: Vec<State>,
    /// By link and by what is denied.
    numbers: HashMap<(usize, u64), usize>,
    /// By link: its first state, and how many it has.
    alike: Vec<(usize, usize)>,
    /// Further ways join the first.
    most_alike: usize,
}

/// The lattice of the sorted `prefixes` with no chances yet, and the log weight of each step.
pub(super) fn weigh(
    region: &Region<'_>,
    tables: &[SetTable],
    prefixes: &[u64],
    most_states: usize,
    stop: Stop<'_>,
) -> Result<(Lattice, Vec<f64>), Error> {
    let (links, first_links) = links(region.nodes().len(), prefixes);
    let mut builder = Builder {
        region,
        tables,
        totals: HashMap::new(),
        states: vec![State { from: 0, member: 0, prefix: 0, best: 0.0, previous: 0 }],
        numbers: HashMap::new(),
        alike: vec![(0, 0); links.len()],
        most_alike: (ALIKE.0 * most_states / links.len().max(1)).clamp(ALIKE.0, ALIKE.1),
    };
    let (mut starts, mut steps, mut log_weights) = (vec![0], Vec::new(), Vec::new());
    // States are met level by level, so every way to one is known before its turn.
    while let Some(&State { prefix, best, .. }) = builder.states.get(starts.len() - 1) {
        let (previous, from) = (starts.len() - 1, prefixes[prefix]);
        if previous % 1024 == 0 {
            Error::unless_stopped(stop)?;
        }
        let onward = first_links[prefix]..first_links[prefix + 1];
        for (link, &(member, prefix)) in onward.clone().zip(&links[onward]) {
            let log_weight = builder.log_weight(previous, from, member);
            if log_weight.is_finite() {
                let best = best + log_weight;
                let to = builder.arrive(link, State { from, member, prefix, best, previous });
                steps.push(Step { member, to: to as u32, chance: 0.0 });
                log_weights.push(log_weight);
            }
        }
        starts.push(steps.len() as u32);
    }
    Ok((Lattice { nodes: region.nodes().to_vec(), starts, steps }, log_weights))
}

impl Builder<'_> {
    fn log_total(&mut self, member: u8, within: u64) -> f64 {
        let (region, tables) = (self.region, self.tables);
        let total = || region.log_total(&tables[region.nodes()[usize::from(member)]], within);
        *self.totals.entry((member, within)).or_insert_with(total)
    }

    /// Of the step by `member` from `state`, whose prefix is `before`.
    fn log_weight(&mut self, state: usize, before: u64, member: u8) -> f64 {
        let too_soon = (before >> member != 0).then(|| self.passed_over(state, member));
        let window = Window { before, too_soon };
        let log_weight = window.log_weight(|within| self.log_total(member, within));
        if too_soon.is_none() || member < self.states[state].member {
            return log_weight;
        }
        log_weight.max(self.log_total(member, before) - MOST_DENIED)
    }

    /// The last prefix at which the heaviest way to `state` took a later member than `member`, as
    /// it must have done once.
    fn passed_over(&self, mut state: usize, member: u8) -> u64 {
        while self.states[state].member < member {
            state = self.states[state].previous;
        }
        self.states[state].from
    }

    /// The number of the state that `way` reaches by `link`.
    fn arrive(&mut self, link: usize, way: State) -> usize {
        let (key, (first, count)) = ((link, self.denied(way)), self.alike[link]);
        let fresh = self.states.len();
        let unknown = if count < self.most_alike { fresh } else { first };
        let number = *self.numbers.entry(key).or_insert(unknown);
        if number == fresh {
            self.alike[link] = (if count == 0 { fresh } else { first }, count + 1);
            self.states.push(way);
        } else if way.best > self.states[number].best {
            self.states[number] = way;
        }
        number
    }

    /// A digest of the weights that `way` denies to the members that an earlier step passed over.
    fn denied(&mut self, way: State) -> u64 {
        let below_last_placed = u64::MAX.unbounded_shr(way.from.leading_zeros());
        let waiting = !way.from & below_last_placed & u64::MAX << way.member << 1;
        members(waiting).fold(0, |digest, member| {
            let too_soon = self.passed_over(way.previous, member as u8);
            let level = (self.log_total(member as u8, too_soon) / RESOLUTION) as i64;
            (digest ^ level as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        })
    }
}

/// Each member that leads from one of the sorted `prefixes` to another, with the index of that; and
/// where the links from each prefix begin.
fn links(size: usize, prefixes: &[u64]) -> (Vec<(u8, usize)>, Vec<usize>) {
    let indices: HashMap<u64, usize> = prefixes.iter().copied().zip(0..).collect();
    let (mut links, mut firsts) = (Vec::new(), vec![0]);
    for &from in prefixes {
        let link = |member: usize| Some((member as u8, *indices.get(&(from | 1 << member))?));
        links.extend(members(!from & u64::MAX >> (64 - size)).filter_map(link));
        firsts.push(links.len());
    }
    (links, firsts)
}
