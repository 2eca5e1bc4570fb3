//! Tuning the moves of a rung: which there are, and how the work is shared among them.

use super::focus::{self, SizeMix};
use super::growing;
use super::rung::{Move, Rung};
use super::survey::{Effort, Survey};
use super::teams::{self, Findings, TEAMS};
use super::tuning::Tuning;
use crate::kernel::{BlockChoice, SUM_WORK};
use crate::tables::{Candidates, SetWeights};
use crate::{Error, Generator};

/// The largest block should come up this often for each node in each chain, as if there were at
/// least so many nodes.
const LARGEST_BLOCKS: f64 = 4.0;
const LEAST_NODES: usize = 30;
/// The share of edge moves rises by this times the share of nodes outside their tables, to a limit.
const OUTSIDE_FACTOR: f64 = 2.0;
const MOST_EDGE_MOVES: f64 = 0.8;
/// The most toggles for each node of a block.
const MOST_TOGGLES: f64 = 4.0;
/// The work of moves on covered edges over that of the blocks.
const COVERED_SHARE: f64 = 0.3;
/// At full worth: the work of jumps over that of the blocks, and the share of a round that building
/// atlases may take. Some worth is always assumed, or it could never be found.
const JUMP_SHARE: f64 = 0.5;
const ATLAS_SHARE: f64 = 0.1;
const LEAST_WORTH: f64 = 0.05;
/// The most charts and bits in one atlas.
const MOST_CHARTS: usize = 16384;
const ATLAS_BITS: usize = 100_000_000;
/// Estimated nanoseconds beside the score: for each node of a chart, of a move of each kind, and for
/// each node in an edge move.
const CHART_WORK: f64 = 300.0;
const COVERED_WORK: f64 = 40.0;
const TOGGLE_WORK: f64 = 60.0;
const EDGE_WORK: f64 = 300.0;
const NODE_WORK: f64 = 8.0;

/// The rung that follows one with the `old` tables.
pub(super) fn rung(
    tuning: &Tuning<'_>,
    old: &[Candidates],
    rng: &mut Generator,
) -> Result<Rung, Error> {
    let (target, nodes) = (tuning.target, tuning.target.nodes());
    let surveys =
        Vec::from_iter(tuning.workers.iter().map(|worker| &worker.surveys[tuning.source]));
    let recent = Vec::from_iter(surveys.iter().flat_map(|survey| survey.graphs.iter().cloned()));
    let typical = if target.prior().is_modular() { Vec::new() } else { recent.clone() };
    let tables =
        growing::grow(tuning, old, &SetWeights::new(target, tuning.heat, &typical), &recent, rng)?;

    let mean =
        |value: fn(&Candidates) -> f64| tables.iter().map(value).sum::<f64>() / nodes.max(1) as f64;
    let mean_sets = mean(|table| table.scored().count() as f64);
    let largest_blocks = LARGEST_BLOCKS * (nodes.max(LEAST_NODES) * tuning.workers.len()) as f64;
    let mix = SizeMix::new(nodes, &surveys, mean_sets, tuning.work / largest_blocks);
    let choice = BlockChoice::new(
        mix.weights.clone(),
        tuning.needs.to_vec(),
        focus::links(&recent, tuning.needs),
    );

    // Each filling of the gaps makes every set new.
    let novelty = if tuning.target.gaps().is_some() { 1.0 } else { mean(|table| table.novelty) };
    let mut moves = single_edge_moves(tuning, &surveys, &mix, novelty);
    moves.extend(jumps(tuning, &surveys, &mix, &choice, rng));
    moves.insert(0, (Move::Block(choice), 1.0, mix.mean_work));
    tracing::trace!(
        power = tuning.heat.likelihood,
        mean_sets,
        mix.mean_size,
        mix.mean_work,
        "rung"
    );
    // The next round is twice as long, and may afford an atlas twice as large.
    let trail =
        ((2 * atlas_size(tuning)).min(MOST_CHARTS) * TEAMS).div_ceil(tuning.workers.len()).max(1);
    Ok(Rung {
        heat: tuning.heat,
        work: moves.iter().map(|(_, rate, work)| rate * work).sum(),
        moves: moves.into_iter().map(|(kind, rate, _)| (kind, rate)).collect(),
        tables,
        typical,
        trail: (!tuning.findings.is_empty()).then_some(trail as u64),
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
    let (cost, care) = (tuning.target.score().cost(), tuning.thoroughness());
    // The more often nodes are outside their tables, the more these moves matter.
    let effort: Effort = surveys.iter().flat_map(|survey| survey.blocks).sum();
    let outside = effort.left_out / effort.chosen.max(1.0);
    let share = (care.edge_moves + OUTSIDE_FACTOR * outside).min(MOST_EDGE_MOVES);
    let scoring = novelty * (cost.extensions + 2.0 * cost.single);
    let edge_work = EDGE_WORK + NODE_WORK * tuning.target.nodes() as f64 + scoring;
    let miss =
        if tuning.target.extends_in_one_pass { cost.extensions / 2.0 } else { 2.0 * cost.single };
    let toggle_work = TOGGLE_WORK + novelty * miss;
    let toggles =
        (care.toggles * blocks.mean_work / toggle_work).min(MOST_TOGGLES * blocks.mean_size);
    vec![
        (Move::Edge, share / (1.0 - share) * blocks.mean_work / edge_work, edge_work),
        (Move::Toggle, toggles, toggle_work),
        (Move::CoveredEdge, COVERED_SHARE * blocks.mean_work / COVERED_WORK, COVERED_WORK),
    ]
}

/// The same for jumps, once there are modes to jump to.
fn jumps(
    tuning: &Tuning<'_>,
    surveys: &[&Survey],
    blocks: &SizeMix,
    choice: &BlockChoice,
    rng: &mut Generator,
) -> Option<(Move, f64, f64)> {
    if tuning.findings.is_empty() {
        return None;
    }
    let nodes = tuning.target.nodes();
    let worth = tuning.worth_of_jumps.max(LEAST_WORTH);
    let size = atlas_size(tuning);
    let charts = |(team, found): (usize, &Findings)| {
        teams::charts(team, &found.tour, tuning.workers, size, choice, rng)
    };
    let charts = tuning.findings.iter().enumerate().map(charts).collect();
    let effort: Effort = surveys.iter().map(|survey| survey.jumps).sum();
    let work = (effort.work + SUM_WORK * nodes as f64) / (effort.moves + 1.0);
    tracing::debug!(size, worth, effort.moves, effort.accepted, work, "jumps");
    Some((Move::Jump(charts), JUMP_SHARE * worth * blocks.mean_work / work, work))
}

fn atlas_size(tuning: &Tuning<'_>) -> usize {
    let nodes = tuning.target.nodes();
    let work = ATLAS_SHARE * tuning.worth_of_jumps.max(LEAST_WORTH) * tuning.work / TEAMS as f64;
    let affordable = (work / (CHART_WORK * nodes as f64)) as usize;
    affordable.min(MOST_CHARTS).min(ATLAS_BITS / nodes.pow(2))
}
