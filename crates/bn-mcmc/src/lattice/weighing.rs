//! Making a lattice from prefixes: the chances of its steps, and which states to keep.

use hashbrown::HashSet;

use super::{Lattice, Region, Step, states};
use crate::tables::SetTable;
use crate::{Error, Stop};

/// Estimated nanoseconds to weigh the steps from one prefix.
pub(crate) const PREFIX_WORK: f64 = 4000.0;
/// A state with less probability is dropped.
const NEGLIGIBLE: f64 = 1e-13;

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
        let (mut lattice, log_weights) = states::weigh(region, tables, &prefixes, most, stop)?;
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
