//! Making a lattice from prefixes: its steps, their chances, and which states to keep.

use hashbrown::{HashMap, HashSet};

use super::{Lattice, Region, Step, Window};
use crate::bits::members;
use crate::tables::SetTable;
use crate::{Error, Stop};

/// Estimated nanoseconds to weigh the steps from one prefix.
pub(crate) const PREFIX_WORK: f64 = 3000.0;
/// A state with less probability is dropped.
const NEGLIGIBLE: f64 = 1e-9;
/// A state does not say when a member was last passed over, unless by its own last step. The
/// heaviest way to the state stands in for the others, to which it may deny no more than this much
/// log weight.
const MOST_DENIED: f64 = 5.0;

/// A state, as the link between two prefixes.
#[derive(Clone, Copy)]
struct Link {
    from: u64,
    member: u8,
    /// The index of the prefix that it ends.
    to: u32,
    /// The log weight of the heaviest way here, and the state before on that way.
    best: f64,
    previous: u32,
}

impl Lattice {
    /// The paths through the `known` and the `visited` prefixes, weighed by the `tables` of all
    /// nodes. Of the known it keeps the `most` likely states. The visited all stay, since a chain
    /// can jump out of a poor mode only if the lattice holds that mode.
    pub fn new(
        region: &Region<'_>,
        tables: &[SetTable],
        known: Vec<u64>,
        visited: &HashSet<u64>,
        most: usize,
        stop: Stop<'_>,
    ) -> Result<Self, Error> {
        let mut prefixes = known;
        prefixes.extend(visited.iter().chain(&[0]));
        prefixes.sort_unstable_by_key(|&prefix| (prefix.count_ones(), prefix));
        prefixes.dedup();
        let (mut lattice, log_weights) = Self::weighed(region, tables, &prefixes, stop)?;
        lattice.set_chances(&log_weights, |_, _| true);
        let masses = lattice.masses();
        let mut cut = NEGLIGIBLE;
        if masses.len() > most {
            cut = masses.clone().select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1.max(cut);
        }
        let is_kept = |state: usize, prefix| masses[state] > cut || visited.contains(&prefix);
        lattice.set_chances(&log_weights, is_kept);
        Ok(lattice.reachable())
    }

    /// With no chances yet, but with the log weight of each step.
    fn weighed(
        region: &Region<'_>,
        tables: &[SetTable],
        prefixes: &[u64],
        stop: Stop<'_>,
    ) -> Result<(Self, Vec<f64>), Error> {
        let nodes = region.nodes().to_vec();
        let (mut links, first_links) = links(nodes.len(), prefixes);
        let (mut starts, mut steps, mut log_weights) = (vec![0], Vec::new(), Vec::new());
        let mut totals = HashMap::new();
        for state in 0..links.len() {
            if state % 1024 == 0 {
                Error::unless_stopped(stop)?;
            }
            let Link { member: last, to: prefix, best, .. } = links[state];
            let onward = first_links[prefix as usize]..first_links[prefix as usize + 1];
            for next in onward.filter(|_| best.is_finite()) {
                let Link { from: before, member, .. } = links[next];
                let mut log_total = |within: u64| {
                    let table = &tables[nodes[usize::from(member)]];
                    *totals
                        .entry((member, within))
                        .or_insert_with(|| region.log_total(table, within))
                };
                let too_soon = (before >> member != 0).then(|| passed_over(&links, state, member));
                let mut log_weight = Window { before, too_soon }.log_weight(&mut log_total);
                if last < member {
                    log_weight = log_weight.max(log_total(before) - MOST_DENIED);
                }
                if best + log_weight > links[next].best {
                    (links[next].best, links[next].previous) = (best + log_weight, state as u32);
                }
                if log_weight.is_finite() {
                    steps.push(Step { member, to: next as u32, chance: 0.0 });
                    log_weights.push(log_weight);
                }
            }
            starts.push(steps.len() as u32);
        }
        Ok((Self { nodes, starts, steps }, log_weights))
    }

    /// Gives each step its share of the weight of all ways to the end through states that are kept.
    fn set_chances(&mut self, log_weights: &[f64], is_kept: impl Fn(usize, u64) -> bool) {
        let prefixes = self.prefixes();
        let mut tails = vec![f64::NEG_INFINITY; self.states()];
        for state in (0..self.states()).rev() {
            let range = self.starts[state] as usize..self.starts[state + 1] as usize;
            let (steps, log_weights) = (&mut self.steps[range.clone()], &log_weights[range]);
            let through = |step: &Step, log_weight: &f64| log_weight + tails[step.to as usize];
            let ways = steps.iter().zip(log_weights).map(|(step, weight)| through(step, weight));
            let top = ways.clone().fold(f64::MIN, f64::max);
            let tail = top + ways.map(|way| (way - top).exp()).sum::<f64>().ln();
            for (step, log_weight) in steps.iter_mut().zip(log_weights) {
                step.chance = (through(step, log_weight) - tail.max(top)).exp() as f32;
            }
            let is_end = prefixes[state].count_ones() as usize == self.nodes.len();
            if is_kept(state, prefixes[state]) {
                tails[state] = if is_end { 0.0 } else { tail };
            }
        }
    }

    /// The probability of each state.
    fn masses(&self) -> Vec<f64> {
        let mut masses = vec![0.0; self.states()];
        masses[0] = 1.0;
        for state in 0..self.states() {
            for step in self.steps_from(state) {
                masses[step.to as usize] += masses[state] * f64::from(step.chance);
            }
        }
        masses
    }

    /// Without the states and steps that no draw takes.
    fn reachable(self) -> Self {
        let masses = self.masses();
        let kept = Vec::from_iter((0..self.states()).filter(|&state| masses[state] > 0.0));
        let mut numbers = vec![0; self.states()];
        (0..).zip(&kept).for_each(|(number, &state)| numbers[state] = number);
        let (mut starts, mut steps) = (vec![0], Vec::new());
        for &state in &kept {
            let taken = self.steps_from(state).iter().filter(|step| step.chance > 0.0);
            steps.extend(taken.map(|&step| Step { to: numbers[step.to as usize], ..step }));
            starts.push(steps.len() as u32);
        }
        Self { nodes: self.nodes, starts, steps }
    }
}

/// The start and every link between two of the sorted `prefixes`; and where the links from each
/// prefix begin.
fn links(size: usize, prefixes: &[u64]) -> (Vec<Link>, Vec<usize>) {
    let indices: HashMap<u64, u32> = prefixes.iter().copied().zip(0..).collect();
    let mut links = vec![Link { from: 0, member: 0, to: 0, best: 0.0, previous: 0 }];
    let mut firsts = vec![links.len()];
    for &from in prefixes {
        for member in members(!from & u64::MAX >> (64 - size)) {
            if let Some(&to) = indices.get(&(from | 1 << member)) {
                let (member, best) = (member as u8, f64::NEG_INFINITY);
                links.push(Link { from, member, to, best, previous: 0 });
            }
        }
        firsts.push(links.len());
    }
    (links, firsts)
}

/// The last prefix at which the heaviest way to `state` took a later member than `member`, as it
/// must have done once.
fn passed_over(links: &[Link], mut state: usize, member: u8) -> u64 {
    while links[state].member < member {
        state = links[state].previous as usize;
    }
    links[state].from
}
