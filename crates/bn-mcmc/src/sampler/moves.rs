//! Tuning the moves of a rung: which there are, and how the work is shared among them.

use rayon::prelude::*;

use super::focus::{self, SizeMix};
use super::growing;
use super::lattices::Surveyor;
use super::rung::{Move, Rung};
use super::survey::{Effort, Survey};
use super::teams::TEAMS;
use super::tuning::Tuning;
use crate::kernel::{BlockChoice, WEIGHING_WORK};
use crate::lattice::Lattice;
use crate::tables::{Candidates, Catalogue, SetWeights};
use crate::{Error, Generator, streams};

/// The largest block should come up this often for each node in each chain, as if there were at
/// least so many nodes.
const LARGEST_BLOCKS: f64 = 4.0;
const LEAST_NODES: usize = 30;
/// The share of the moves' work for edge moves. It rises by the share of nodes outside their tables,
/// to a limit.
const EDGE_MOVES: f64 = 0.08;
const MOST_EDGE_MOVES: f64 = 0.8;
/// The work of toggles over that of the blocks, for each node and at most. The more nodes there are,
/// the more often a chain has an edge that is too unlikely for the tables.
const TOGGLE_SHARE: f64 = 0.0015;
const MOST_TOGGLE_SHARE: f64 = 0.3;
/// The work of moves on covered edges over that of the blocks.
const COVERED_SHARE: f64 = 0.15;
/// At full worth: the work of jumps over that of the blocks, and the share of a round that building
/// lattices may take. Some worth is always assumed, or it could never be found.
const JUMP_SHARE: f64 = 1.0;
const LATTICE_SHARE: f64 = 0.3;
const LEAST_WORTH: f64 = 0.05;
/// Estimated nanoseconds beside the score: of a move of each kind, and for each node in an edge move.
const COVERED_WORK: f64 = 40.0;
const TOGGLE_WORK: f64 = 60.0;
const EDGE_WORK: f64 = 300.0;
const NODE_WORK: f64 = 8.0;

/// The rung that follows `old`.
pub(super) fn rung(
    tuning: &Tuning<'_>,
    old: Option<&Rung>,
    rng: &mut Generator,
) -> Result<Rung, Error> {
    let (target, nodes) = (tuning.target, tuning.target.nodes());
    let surveys =
        Vec::from_iter(tuning.workers.iter().map(|worker| &worker.surveys[tuning.source]));
    let recent = Vec::from_iter(surveys.iter().flat_map(|survey| survey.graphs.iter().cloned()));
    let typical = if target.prior().is_modular() { Vec::new() } else { recent.clone() };
    let weights = SetWeights::new(target, tuning.heat, &typical);
    let tables = growing::grow(tuning, old.map_or(&[], |old| &old.tables), &weights, &recent, rng)?;

    let mean =
        |value: fn(&Candidates) -> f64| tables.iter().map(value).sum::<f64>() / nodes.max(1) as f64;
    let mean_sets = mean(|table| table.scored().count() as f64);
    let largest_blocks = LARGEST_BLOCKS * (nodes.max(LEAST_NODES) * tuning.workers.len()) as f64;
    let mix = SizeMix::new(
        nodes,
        &surveys,
        mean_sets,
        tuning.work / largest_blocks,
        tuning.outlook.worth,
    );
    let choice = BlockChoice::new(
        mix.weights.clone(),
        tuning.needs.to_vec(),
        focus::links(&recent, tuning.needs),
    );

    // Each filling of the gaps makes every set new.
    let novelty = if tuning.target.gaps().is_some() { 1.0 } else { mean(|table| table.novelty) };
    let mut moves = single_edge_moves(tuning, &surveys, &mix, novelty);
    if let Some(old) = old.filter(|_| !tuning.findings.is_empty()) {
        let catalogue = Catalogue::new(weights, tables.iter().map(Candidates::scored));
        moves.push(jumps(tuning, old, &catalogue, &mix, &choice, rng)?);
    }
    moves.insert(0, (Move::Block(choice), 1.0, mix.mean_work));
    tracing::trace!(
        power = tuning.heat.likelihood,
        mean_sets,
        mix.mean_size,
        mix.mean_work,
        "rung"
    );
    Ok(Rung {
        heat: tuning.heat,
        work: moves.iter().map(|(_, rate, work)| rate * work).sum(),
        moves: moves.into_iter().map(|(kind, rate, _)| (kind, rate)).collect(),
        tables,
        typical,
        sweep: (nodes as f64 / mix.mean_size.max(1.0)).round() as u64,
    })
}

/// Each kind, with how many go with a block move and the work of one. `novelty` is the chance
/// that a move meets a set that has not been scored.
fn single_edge_moves(
    tuning: &Tuning<'_>,
    surveys: &[&Survey],
    blocks: &SizeMix,
    novelty: f64,
) -> Vec<(Move, f64, f64)> {
    let cost = tuning.target.score().cost();
    // The more often nodes are outside their tables, the more these moves matter.
    let effort: Effort = surveys.iter().flat_map(|survey| survey.blocks).sum();
    let outside = effort.left_out / effort.chosen.max(1.0);
    let share = (EDGE_MOVES + outside).min(MOST_EDGE_MOVES);
    let scoring = novelty * (cost.extensions + 2.0 * cost.single);
    let edge_work = EDGE_WORK + NODE_WORK * tuning.target.nodes() as f64 + scoring;
    let miss =
        if tuning.target.extends_in_one_pass { cost.extensions / 2.0 } else { 2.0 * cost.single };
    let toggle_work = TOGGLE_WORK + novelty * miss;
    let toggle_share = (TOGGLE_SHARE * tuning.target.nodes() as f64).min(MOST_TOGGLE_SHARE);
    vec![
        (Move::Edge, share / (1.0 - share) * blocks.mean_work / edge_work, edge_work),
        (Move::Toggle, toggle_share * blocks.mean_work / toggle_work, toggle_work),
        (Move::CoveredEdge, COVERED_SHARE * blocks.mean_work / COVERED_WORK, COVERED_WORK),
    ]
}

/// The same for jumps.
fn jumps(
    tuning: &Tuning<'_>,
    old: &Rung,
    catalogue: &Catalogue,
    blocks: &SizeMix,
    choice: &BlockChoice,
    rng: &mut Generator,
) -> Result<(Move, f64, f64), Error> {
    let worth = tuning.outlook.hope().max(LEAST_WORTH);
    let work = LATTICE_SHARE * worth * tuning.work / TEAMS as f64;
    let surveyor = Surveyor { tuning, tables: catalogue.tables(), choice, work };
    let teams = tuning.findings.par_iter().zip(streams(rng, TEAMS)).enumerate();
    let lattices = teams
        .map(|(team, (found, rng))| surveyor.lattices(team, old.lattices(team), found, rng))
        .collect::<Result<Vec<_>, _>>()?;
    let effort: Effort = tuning.workers.iter().map(|worker| worker.surveys[0].jumps).sum();
    let first_guess = WEIGHING_WORK * lattices[0][0].nodes().len() as f64;
    let work = (effort.work + first_guess) / (effort.moves + 1.0);
    let states: usize = lattices.iter().flatten().map(Lattice::states).sum();
    let held = 1.0 - effort.left_out / effort.chosen;
    tracing::debug!(states, worth, effort.moves, held, effort.accepted, work, "jumps");
    Ok((Move::Jump(lattices), JUMP_SHARE * worth * blocks.mean_work / work, work))
}
