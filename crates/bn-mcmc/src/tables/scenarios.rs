//! Judging a parent set by how it fares when only some parents are available.
//!
//! Acyclicity denies a node some parents, and it takes a good set among the rest. So a set earns
//! its place in a table by coming close to the best in some *scenario* of available parents.
//! Scenarios from recent graphs cover where the chains are; random ones cover where they might go.

use bn_graph::{Dag, Node, NodeSet};
use rand::Rng;

use crate::Generator;

/// For the recent and for the random scenarios, one bit each.
pub(super) type Lanes = [u128; 2];

/// How far below the best a set may fall in a random scenario, in log weight.
const RANDOM_SLACK: f64 = 4.0;

/// The scenarios of one round.
pub(super) struct Scenarios {
    /// For each recent graph and node, the parents that it was denied.
    barred: Vec<Vec<NodeSet>>,
    /// For each node, the random scenarios in which it is available.
    random: Vec<u128>,
}

impl Scenarios {
    pub fn new(nodes: usize, recent: &[Dag], rng: &mut Generator) -> Self {
        let mut availability = || {
            let [a, b, c] =
                [(); 3].map(|()| u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64()));
            // The four quarters make a node available with chance 1/4, 1/2, 3/4 and 7/8.
            let quarters = [a & b, a, a | b, a | b | c].into_iter().enumerate();
            let mixed =
                quarters.fold(0, |bits, (i, q)| bits | q & u128::from(u32::MAX) << (32 * i));
            // In scenario 0 every node is available, and in scenario 1 none is.
            mixed & !2 | 1
        };
        let random = (0..nodes).map(|_| availability()).collect();
        Self { barred: recent.iter().take(128).map(Dag::all_barred_parents).collect(), random }
    }

    /// For each node, the scenarios in which it is available to `child`; and all scenarios.
    pub fn for_child(&self, child: Node, required: &[Node]) -> (Vec<Lanes>, Lanes) {
        let all = [(0..self.barred.len()).fold(0, |bits, lane| bits | 1 << lane), u128::MAX];
        let mut lanes = Vec::from_iter(self.random.iter().map(|&random| [all[0], random]));
        for (lane, barred) in self.barred.iter().enumerate() {
            barred[child].iter().for_each(|node| lanes[node][0] &= !(1 << lane));
        }
        required.iter().for_each(|&node| lanes[node] = all);
        (lanes, all)
    }
}

pub(super) fn both(first: Lanes, second: Lanes) -> Lanes {
    [first[0] & second[0], first[1] & second[1]]
}

/// The best weight in each scenario.
pub(super) struct Leaders {
    slack: [f64; 2],
    /// Weights, descending, each with the scenarios that it leads.
    groups: [Vec<(f64, u128)>; 2],
    claimed: Lanes,
}

impl Leaders {
    /// `slack` is how far below the best a set may fall in a recent scenario.
    pub fn new(slack: f64) -> Self {
        Self {
            slack: [slack, crate::knob("SX", RANDOM_SLACK)],
            groups: Default::default(),
            claimed: [0; 2],
        }
    }

    /// Offers a set no heavier than those before, and returns how many scenarios it leads.
    pub fn offer(&mut self, weight: f64, lanes: Lanes) -> u32 {
        let mut wins = 0;
        for ((groups, claimed), lanes) in self.groups.iter_mut().zip(&mut self.claimed).zip(lanes) {
            let won = lanes & !*claimed;
            if won != 0 {
                groups.push((weight, won));
                *claimed |= won;
                wins += won.count_ones();
            }
        }
        wins
    }

    /// By how much the set is within the slack in its most favourable scenario.
    pub fn merit(&self, weight: f64, lanes: Lanes) -> f64 {
        let merit = |kind: usize| {
            let weakest = self.groups[kind].iter().rev().find(|(_, led)| led & lanes[kind] != 0)?;
            Some(weight - weakest.0 + self.slack[kind])
        };
        [merit(0), merit(1)].into_iter().flatten().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The least weight with which a set available only within `lanes` has merit.
    pub fn floor(&self, lanes: Lanes) -> f64 {
        -self.merit(0.0, lanes)
    }
}
