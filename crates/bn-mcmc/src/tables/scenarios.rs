//! Judging a parent set by how it fares when only some parents are available.
//!
//! Acyclicity denies a node some parents, and it takes a good set among the rest. So a set earns
//! its place in a table by coming close to the best in some *scenario* of available parents.
//! Scenarios from recent graphs cover where the chains are. Disturbed copies of those cover where a
//! few reversed edges would take them, and random ones cover the rest.

use std::array::from_fn;

use bn_graph::{Dag, Node};
use rand::Rng;

use crate::Generator;

/// One bit for each scenario: a word of recent ones, a word of disturbed ones, two of random ones.
pub(super) type Lanes = [u64; 4];

/// The most graphs that give scenarios.
pub(crate) const RECENT_SCENARIOS: usize = 64;
/// How far below the best a set may fall in a disturbed or a random scenario, in log weight.
const REMOTE_SLACK: f64 = 4.0;
const LOW_HALF: u64 = u32::MAX as u64;

/// The scenarios of one round.
pub(super) struct Scenarios {
    /// By child and then by node, the recent scenarios in which the node is denied to the child.
    denied: Vec<Vec<u64>>,
    /// By child, its recent parents and the scenarios in which the edge is taken as reversed.
    reversed: Vec<Vec<(Node, u64)>>,
    /// By node, the scenarios in which it is available whatever the graph.
    free: Vec<Lanes>,
}

impl Scenarios {
    pub fn new(nodes: usize, recent: &[Dag], rng: &mut Generator) -> Self {
        let (mut denied, mut reversed) = (vec![vec![0; nodes]; nodes], vec![Vec::new(); nodes]);
        let used = recent.len().min(RECENT_SCENARIOS);
        for index in 0..used {
            let graph = &recent[index * recent.len() / used];
            let lanes =
                (index..RECENT_SCENARIOS).step_by(used).fold(0, |lanes, lane| lanes | 1 << lane);
            for (child, barred) in graph.all_barred_parents().iter().enumerate() {
                barred.iter().for_each(|node| denied[child][node] |= lanes);
                for &parent in graph.parents(child).iter() {
                    let chosen = lanes & rng.next_u64();
                    match reversed[child].iter_mut().find(|(known, _)| *known == parent) {
                        Some((_, known)) => *known |= chosen,
                        None => reversed[child].push((parent, chosen)),
                    }
                }
            }
        }
        let mut free = || {
            let [a, b, c, d, e, f] = from_fn(|_| rng.next_u64());
            // Half of the disturbed scenarios free a node with chance 1/4. The random ones do so
            // with chance 1/4, 1/2, 3/4 and 7/8, but for one that frees none and one that frees all.
            [0, a & b & LOW_HALF, c & (d | LOW_HALF) & !1, e | f | d & LOW_HALF | 1]
        };
        Self { denied, reversed, free: (0..nodes).map(|_| free()).collect() }
    }

    /// For each node, the scenarios in which it is available to `child`.
    pub fn for_child(&self, child: Node, required: &[Node]) -> Vec<Lanes> {
        let mut disturbed = self.denied[child].clone();
        for &(parent, lanes) in &self.reversed[child] {
            disturbed
                .iter_mut()
                .zip(&self.denied[parent])
                .for_each(|(own, other)| *own |= other & lanes);
        }
        let denied = self.denied[child].iter().zip(disturbed);
        let lanes = denied
            .zip(&self.free)
            .map(|((recent, disturbed), free)| [!recent, !disturbed | free[1], free[2], free[3]]);
        let mut lanes = Vec::from_iter(lanes);
        required.iter().for_each(|&node| lanes[node] = [u64::MAX; 4]);
        lanes
    }
}

pub(super) fn both(first: Lanes, second: Lanes) -> Lanes {
    from_fn(|word| first[word] & second[word])
}

/// The best weight in each scenario.
pub(super) struct Leaders {
    /// How far below the best a set may fall in a recent scenario.
    slack: f64,
    /// Weights, descending, each with the scenarios that it leads.
    groups: Vec<(f64, Lanes)>,
    claimed: Lanes,
}

impl Leaders {
    pub fn new(slack: f64) -> Self {
        Self { slack, groups: Vec::new(), claimed: [0; 4] }
    }

    /// Offers a set no heavier than those before, and returns how many scenarios it leads.
    pub fn offer(&mut self, weight: f64, lanes: Lanes) -> u32 {
        let won = both(lanes, self.claimed.map(|claimed| !claimed));
        if won == [0; 4] {
            return 0;
        }
        self.groups.push((weight, won));
        self.claimed = from_fn(|word| self.claimed[word] | won[word]);
        won.iter().map(|word| word.count_ones()).sum()
    }

    /// The least weight with which a set that is available in `lanes` is within the slack of some
    /// scenario's leader. Its *merit* is its weight less this.
    pub fn floor(&self, lanes: Lanes) -> f64 {
        let mut floor = f64::INFINITY;
        for &(weight, led) in self.groups.iter().rev() {
            if weight - self.slack >= floor {
                break;
            }
            match both(led, lanes) {
                [0, 0, 0, 0] => {}
                [0, ..] => floor = floor.min(weight - REMOTE_SLACK),
                _ => return floor.min(weight - self.slack),
            }
        }
        floor
    }
}
