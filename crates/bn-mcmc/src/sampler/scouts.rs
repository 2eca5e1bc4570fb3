//! Looking for modes that every chain has missed.
//!
//! A few chains can all fall into one mode by chance, and then agree on a wrong answer. So before
//! a run may stop, many short chains start afresh. Those that end furthest from the estimate, at
//! a weight like the chains' own, take the place of some chains. If they are in the same mode
//! after all, nothing changes; if not, the chains now disagree and the run goes on.

use bn_graph::Dag;
use rayon::prelude::*;

use super::estimates::Estimates;
use super::plan::Plan;
use super::worker::{Tools, Worker};
use super::{Problem, streams};
use crate::{BlockGibbs, Generator, Stop};

/// As many scouts start as can do their scoring in this many estimated nanoseconds, within limits.
const SCORING: f64 = 2e9;
const SCOUTS: (usize, usize) = (4, 32);
/// About how many parent sets a scout scores at each node on its way down.
const NEW_SETS: f64 = 10.0;
/// The sweeps over all nodes that each scout makes.
const SWEEPS: u64 = 40;
/// A scout may end this far below the lightest graph that the chains drew, in log weight.
const LENIENCE: f64 = 2.0;

/// The graphs at which the scouts end, leaving out those far lighter than the chains' draws,
/// strangest first. `None` if it was stopped.
pub(super) fn scout(
    problem: &Problem,
    tuning: (&Plan, &[BlockGibbs]),
    workers: &[Worker],
    estimates: &Estimates,
    rng: &mut Generator,
    stop: Stop<'_>,
) -> Option<Vec<Dag>> {
    let sweep = tuning.0.observation_interval;
    let explore = |rng| {
        let (mut scout, mut tools) = (Worker::new(problem, rng), Tools::new(&problem.target));
        for start in (0..SWEEPS).map(|index| index * sweep) {
            (!stop()).then(|| scout.run(&mut tools, problem, tuning, start..start + sweep))?;
        }
        Some(scout.replicas.state(0).graph.clone())
    };
    let cost = problem.target.score().cost();
    let each = NEW_SETS * problem.target.nodes() as f64 * (cost.single + cost.extensions);
    let count = ((SCORING / each) as usize).clamp(SCOUTS.0, SCOUTS.1);
    let mut ends: Vec<Dag> =
        streams(rng, count).into_par_iter().map(explore).collect::<Option<_>>()?;

    let latest = workers.iter().flat_map(|worker| worker.batches.iter().rev().take(2));
    let lightest =
        latest.flat_map(|batch| &batch.draws).map(|draw| draw.log_weight).fold(f64::MAX, f64::min);
    ends.retain(|graph| problem.target.log_weight(graph) >= lightest - LENIENCE);
    ends.sort_by_cached_key(|graph| (1e6 * familiarity(graph, estimates)) as i64);
    Some(ends)
}

/// The log probability of `graph`, up to a constant, if its edges were independent.
fn familiarity(graph: &Dag, estimates: &Estimates) -> f64 {
    let log_odds = |probability: f64| ((probability + 0.001) / (1.001 - probability)).ln();
    let seen = estimates.edges.iter().filter(|&&(edge, _)| graph.has(edge));
    let gains = seen.map(|(_, summary)| log_odds(summary.estimate.probability) - log_odds(0.0));
    graph.edge_count() as f64 * log_odds(0.0) + gains.sum::<f64>()
}
