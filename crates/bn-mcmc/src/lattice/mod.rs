//! A distribution over the orders of a region that is close to the posterior's.
//!
//! Each graph has one *path*: the order that always takes the first member whose ancestors are all
//! placed. Given the path the members choose their parents independently, so its weight is a
//! product of sums over the tables. A *lattice* holds the prefixes of many paths, and every path
//! that passes through those prefixes alone. It thus joins the start of one graph to the end of
//! another, and weighs whole modes against each other by dynamic programming.

mod region;
mod states;
mod weighing;

use bn_graph::Node;
pub(crate) use region::{MAX_REGION, Path, Region, Window, prefixes};
use serde::{Deserialize, Serialize};
pub(crate) use weighing::PREFIX_WORK;

use crate::Generator;
use crate::kernel::draw_index;

/// A Markov chain whose state is a prefix and what matters of the way to it. State 0 is the start, and
/// every step leads to a later state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lattice {
    /// The members, in the order in which a path prefers them.
    nodes: Vec<Node>,
    /// Where the steps from each state begin, and where the last end.
    starts: Vec<u32>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Step {
    member: u8,
    to: u32,
    chance: f32,
}

impl Lattice {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn states(&self) -> usize {
        self.starts.len() - 1
    }

    fn steps_from(&self, state: usize) -> &[Step] {
        &self.steps[self.starts[state] as usize..self.starts[state + 1] as usize]
    }

    /// The prefix of each state.
    pub fn prefixes(&self) -> Vec<u64> {
        let mut prefixes = vec![0; self.states()];
        for state in 0..self.states() {
            for step in self.steps_from(state) {
                prefixes[step.to as usize] = prefixes[state] | 1 << step.member;
            }
        }
        prefixes
    }

    /// The log of the probability with which `path` is drawn, if it ever is.
    pub fn log_chance(&self, path: &Path) -> Option<f64> {
        let (mut state, mut chance) = (0, 1.0);
        for &member in path {
            let step = self.steps_from(state).iter().find(|step| step.member == member)?;
            (state, chance) = (step.to as usize, chance * f64::from(step.chance));
        }
        (chance > 0.0).then(|| chance.ln())
    }

    /// A path. The lattice must hold one.
    pub fn draw(&self, rng: &mut Generator) -> Path {
        let (mut state, mut path) = (0, Path::new());
        for _ in &self.nodes {
            let steps = self.steps_from(state);
            let step = steps[draw_index(steps.iter().map(|step| f64::from(step.chance)), rng)];
            path.push(step.member);
            state = step.to as usize;
        }
        path
    }
}

#[cfg(test)]
mod tests;
