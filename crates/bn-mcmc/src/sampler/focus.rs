//! Tuning block moves: where they go, and how large they are.

use bn_graph::{Dag, Node};
use hashbrown::HashMap;

use super::estimates::Estimates;
use super::survey::{Effort, Survey};
use crate::block::Block;
use crate::kernel::MAX_BLOCK;

/// The share of first nodes that is chosen uniformly.
const UNIFORM_SHARE: f64 = 0.25;
/// Each size of block with its share of the work. Small blocks are the most efficient where the
/// chain mixes well, and large ones cross between modes.
const SIZES: [(usize, f64); 7] =
    [(4, 4.0), (6, 8.0), (8, 8.0), (10, 4.0), (12, 2.0), (14, 1.0), (MAX_BLOCK, 0.5)];
/// Where jumps are of full worth, each step up in size gives up this much of its share to them.
const JUMPS_INSTEAD: f64 = 0.7;
/// Need grows as this power of an edge's variance, and its parent gets this share of it.
const NEED_POWER: f64 = 0.75;
const PARENT_SHARE: f64 = 0.75;
/// Estimated nanoseconds of a block move for each set of a member and each node of the graph.
const SET_WORK: f64 = 3.0;
const NODE_WORK: f64 = 4.0;
/// A size that has not been tried is taken to have this many times the terms of the one before.
const MORE_TERMS: f64 = 6.0;

/// For each node, how much more sampling its edges need, with a mean of 1.
pub(super) fn needs(nodes: usize, estimates: Option<&Estimates>) -> Vec<f64> {
    let mut needs = vec![0.0_f64; nodes];
    if let Some(estimates) = estimates {
        for (edge, summary) in &estimates.edges {
            // The variance of one observation does not depend on where the last round went.
            let variance = summary.estimate.mcse.powi(2) * estimates.observations[edge.to];
            let need = variance.powf(NEED_POWER);
            needs[edge.to] = needs[edge.to].max(need);
            needs[edge.from] = needs[edge.from].max(PARENT_SHARE * need);
        }
    }
    let mean = needs.iter().sum::<f64>() / nodes as f64;
    if mean == 0.0 {
        return vec![1.0; nodes];
    }
    needs.iter().map(|need| UNIFORM_SHARE + (1.0 - UNIFORM_SHARE) * need / mean).collect()
}

/// For each node, its affinity for others: how often they are adjacent in `graphs`, and more for
/// those in need.
pub(super) fn links(graphs: &[Dag], needs: &[f64]) -> Vec<Vec<(Node, f64)>> {
    let mut adjacent = HashMap::<(Node, Node), f64>::new();
    for edge in graphs.iter().flat_map(Dag::edges).filter(|edge| edge.from != edge.to) {
        *adjacent.entry((edge.from.min(edge.to), edge.from.max(edge.to))).or_default() += 1.0;
    }
    let mut links = vec![Vec::new(); needs.len()];
    for ((a, b), count) in adjacent {
        let share = count / graphs.len() as f64;
        links[a].push((b, share * needs[b].sqrt()));
        links[b].push((a, share * needs[a].sqrt()));
    }
    links.iter_mut().for_each(|links| links.sort_unstable_by_key(|&(other, _)| other));
    links
}

/// A mix of block sizes.
pub(super) struct SizeMix {
    /// The probability of each size.
    pub weights: Vec<f64>,
    pub mean_size: f64,
    /// Estimated nanoseconds per move.
    pub mean_work: f64,
}

impl SizeMix {
    /// The sizes up to the largest whose move costs at most `affordable`, beside jumps of this `worth`.
    pub fn new(
        nodes: usize,
        surveys: &[&Survey],
        mean_sets: f64,
        affordable: f64,
        worth: f64,
    ) -> Self {
        let mut weights = vec![0.0; MAX_BLOCK + 1];
        let (mut shares, mut terms) = (0.0, 0.0);
        for (step, (size, share)) in (0..).zip(SIZES) {
            let size = size.min(nodes);
            let Effort { moves, work: total, .. } =
                surveys.iter().map(|survey| survey.blocks[size]).sum();
            let fixed = Block::fixed_work(size)
                + SET_WORK * mean_sets * size as f64
                + NODE_WORK * nodes as f64;
            terms = if moves > 0.0 { (total / moves - fixed).max(0.0) } else { MORE_TERMS * terms };
            if weights[size] > 0.0 || (shares > 0.0 && fixed + terms > affordable) {
                break;
            }
            let share = share * (1.0 - JUMPS_INSTEAD * worth).powi(step);
            weights[size] = share / (fixed + terms);
            shares += share;
        }
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let mean_size = weights.iter().enumerate().map(|(size, weight)| size as f64 * weight).sum();
        Self { weights, mean_size, mean_work: shares / total }
    }
}
