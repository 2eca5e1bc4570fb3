//! Two teams of chains, each with its own search for modes and its own atlas.
//!
//! Jumps make the chains of one atlas agree even if a mode is missing from it. So the teams share
//! no graphs: a mode that only one of them has found shows as a difference between chains, which
//! raises the errors and keeps the run going until the other has found it too.

use bn_graph::{Dag, Node, PackedDag};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::batch::Batch;
use super::rung::Charts;
use super::worker::Worker;
use crate::kernel::{BlockChoice, MAX_REGION};
use crate::modes::{Landmarks, Modes, Search};
use crate::tables::SetWeights;
use crate::{Error, Generator, Stop};

pub(super) const TEAMS: usize = 2;
/// A chain is stranded if the best mode beats its own by this many standard deviations of its log
/// weight, and this much more.
const STRANDED_DEVIATIONS: f64 = 3.0;
const STRANDED_MARGIN: f64 = 5.0;
/// The share of a search that tours the modes. The rest looks for more.
const TOUR_SHARE: f64 = 0.3;
/// The most of an atlas that comes from the search. The rest comes from the chains.
const MODE_SHARE: f64 = 0.3;
/// The regions of an atlas, and the fewest nodes in one.
const REGIONS: usize = 256;
const LEAST_REGION: usize = 12;
/// The share of them that are the whole graph, if it is small enough.
const WHOLE_SHARE: f64 = 0.7;

/// What one team knows after a search.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub modes: Modes,
    /// Graphs from around them.
    pub tour: Vec<PackedDag>,
    /// A chain to move, and where to.
    pub rescue: Option<(usize, Dag)>,
}

/// The chains of `team`, with their numbers.
fn members(workers: &[Worker], team: usize) -> impl Iterator<Item = (usize, &Worker)> {
    workers.iter().enumerate().skip(team).step_by(TEAMS)
}

/// Each team goes on from its `known` modes and those of its chains, for its share of `work`.
pub(super) fn search(
    (weights, landmarks): (&SetWeights, &Landmarks),
    (known, workers): (&[Modes], &[Worker]),
    work: f64,
    generators: Vec<Generator>,
    stop: Stop<'_>,
) -> Result<Vec<Findings>, Error> {
    let search = |(team, rng): (usize, Generator)| {
        let (mut search, mut modes) = (
            Search::new(weights, landmarks, rng, stop),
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
        search.breed(&mut modes, (1.0 - TOUR_SHARE) * work / TEAMS as f64)?;
        let tour = search.tour(&mut modes, TOUR_SHARE * work / TEAMS as f64)?;
        let best = modes.iter().next().filter(|best| best.log_weight > lowest.1);
        let rescue = best.map(|best| (lowest.0, best.graph.clone()));
        tracing::debug!(
            team,
            best = modes.iter().next().map(|mode| mode.log_weight),
            rescue = rescue.is_some(),
            "modes"
        );
        Ok(Findings { modes, tour, rescue })
    };
    generators.into_par_iter().enumerate().map(search).collect()
}

/// An atlas of `size` graphs for `team`.
pub(super) fn charts(
    team: usize,
    tour: &[PackedDag],
    workers: &[Worker],
    size: usize,
    choice: &BlockChoice,
    rng: &mut Generator,
) -> Charts {
    let mut visited = Vec::new();
    for (_, worker) in members(workers, team) {
        let draws = worker.batches.iter().flat_map(|batch| &batch.draws);
        visited.extend(draws.map(|draw| &draw.graph).chain(&worker.trail));
    }
    let toured = ((MODE_SHARE * size as f64) as usize).max(1);
    let mut graphs = Vec::from_iter(tour.sample(rng, toured).cloned());
    graphs.extend(visited.sample(rng, size.saturating_sub(graphs.len())).copied().cloned());

    let nodes = workers[0].replicas.state(0).graph.nodes();
    let region = |_| -> Vec<Node> {
        if nodes <= MAX_REGION && rng.random::<f64>() < WHOLE_SHARE {
            return (0..nodes).collect();
        }
        let least = LEAST_REGION as f64;
        let size = least * (nodes.min(MAX_REGION) as f64 / least).powf(rng.random());
        choice.gather(size as usize, rng).to_vec()
    };
    let regions = (0..REGIONS).map(region).collect();
    Charts { graphs, regions }
}
