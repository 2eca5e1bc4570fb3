//! Two teams of chains, each with its own search for modes and its own lattices.
//!
//! Jumps make the chains of a lattice agree even if a mode is missing from it. So the teams share
//! no graphs: a mode that only one of them has found shows as a difference between chains, which
//! raises the errors and keeps the run going until the other has found it too.

use bn_graph::Dag;
use rayon::prelude::*;

use super::batch::Batch;
use super::worker::Worker;
use crate::modes::{Landmarks, Modes, Search, Sightings};
use crate::tables::SetWeights;
use crate::{Error, Generator, Stop};

pub(super) const TEAMS: usize = 2;
/// A chain is stranded if the best mode beats its own by this many standard deviations of its log
/// weight, and this much more.
const STRANDED_DEVIATIONS: f64 = 3.0;
const STRANDED_MARGIN: f64 = 5.0;

/// What one team knows after a search.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub modes: Modes,
    pub sightings: Sightings,
    /// A chain to move, and where to.
    pub rescue: Option<(usize, Dag)>,
}

/// What the searches of both teams may do.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// Estimated nanoseconds.
    pub work: f64,
    /// Whether to look for modes that are unlike all known ones.
    pub is_thorough: bool,
}

/// The chains of `team`, with their numbers.
pub(super) fn members(workers: &[Worker], team: usize) -> impl Iterator<Item = (usize, &Worker)> {
    workers.iter().enumerate().skip(team).step_by(TEAMS)
}

/// Each team goes on from its `known` modes and those of its chains, for its share of the work.
pub(super) fn search(
    (weights, landmarks): (&SetWeights, &Landmarks),
    (known, workers): (&[Modes], &[Worker]),
    Budget { work, is_thorough }: Budget,
    generators: Vec<Generator>,
    stop: Stop<'_>,
) -> Result<Vec<Findings>, Error> {
    let search = |(team, rng): (usize, Generator)| {
        let (mut search, mut modes) = (
            Search::new(weights, landmarks, work / TEAMS as f64, rng, stop),
            known.get(team).cloned().unwrap_or_default(),
        );
        // The chain whose hopes are lowest, and the most that a mode near it could weigh.
        let mut lowest = (0, f64::INFINITY);
        for (chain, worker) in members(workers, team) {
            let mode = search.settle(&worker.replicas.state(0).graph)?;
            let (_, deviation) = Batch::log_weights(worker.batches.iter().rev().take(2));
            let hope = mode.log_weight + STRANDED_DEVIATIONS * deviation + STRANDED_MARGIN;
            if hope < lowest.1 {
                lowest = (chain, hope);
            }
            modes.offer(mode);
        }
        if is_thorough {
            search.try_islands(&mut modes)?;
        }
        let sightings = search.run(&mut modes)?;
        let best = modes.iter().next().filter(|best| best.log_weight > lowest.1);
        let rescue = best.map(|best| (lowest.0, best.graph.clone()));
        tracing::debug!(
            team,
            best = modes.iter().next().map(|mode| mode.log_weight),
            rescue = rescue.is_some(),
            "modes"
        );
        Ok(Findings { modes, sightings, rescue })
    };
    generators.into_par_iter().enumerate().map(search).collect()
}
