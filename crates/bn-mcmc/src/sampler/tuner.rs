//! Tuning the moves at one temperature: its tables, its blocks and its share of other moves.

use std::borrow::Cow;

use bn_graph::{Dag, Node, PackedDag};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::focus::{self, SizeMix};
use super::plan::Round;
use super::rung::{Move, Rung};
use super::survey::{Effort, Survey};
use super::teams::{self, Findings, TEAMS};
use super::worker::Worker;
use crate::kernel::{BlockChoice, SUM_WORK};
use crate::tables::{Candidates, Growth, Limits, SetWeights, census_size};
use crate::{Error, Generator, Heat, Stop, Target};

/// Growing tables gets this share of a round's work, up to a limit in estimated nanoseconds. The
/// beam search and the census may each take this share of that again.
const GROWTH_SHARE: f64 = 0.25;
const MOST_GROWTH: f64 = 60e9;
const SEARCH_SHARE: f64 = 0.5;
/// The work of an audit's beam search, and of its census, which goes up to this size.
const AUDIT_BEAM: f64 = 0.3e9;
const AUDIT_CENSUS: f64 = 3e9;
const AUDIT_SIZE: usize = 4;
/// The extensions that one set of scenarios can use, and the most sets of scenarios in a round.
const PASS_BUDGET: usize = 120;
const MOST_PASSES: usize = 16;
/// The extensions for each node in the first round, and the fewest in any other.
const FIRST_BUDGET: usize = 10;
const LEAST_BUDGET: usize = 4;
/// Short runs want small tables and long ones complete ones, so the limits start here and grow:
/// the capacity by a factor in each round, and the slack by a step.
const FIRST_CAPACITY: (f64, f64) = (100.0, 1.3);
const FIRST_SLACK: (f64, f64) = (5.5, 0.35);
/// The graphs from each team's tour that a pass of growth takes as scenarios.
const MODES_PER_PASS: usize = 16;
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
/// The work of jumps over that of the blocks, the share of a round that building atlases may take,
/// and the most charts and bits in one atlas.
const JUMP_SHARE: f64 = 0.5;
const LEAST_WORTH: f64 = 0.05;
const ATLAS_SHARE: f64 = 0.1;
const MOST_CHARTS: usize = 16384;
const ATLAS_BITS: usize = 100_000_000;
/// Estimated nanoseconds beside the score: of a move of each kind, of extending a set in a table,
/// and of the pass over the nodes in that or in an edge move.
const CHART_WORK: f64 = 300.0;
const COVERED_WORK: f64 = 40.0;
const TOGGLE_WORK: f64 = 60.0;
const EDGE_WORK: f64 = 300.0;
const GROWTH_WORK: f64 = 1000.0;
const NODE_WORK: f64 = 8.0;

/// How much care a rung takes over unlikely parent sets.
struct Thoroughness {
    /// What [`Limits::capacity`] and [`Limits::slack`] grow to.
    capacity: f64,
    slack: f64,
    /// The least share of the moves' work for edge moves.
    edge_moves: f64,
    /// The toggles' work over the blocks'.
    toggles: f64,
}

const COLD: Thoroughness =
    Thoroughness { capacity: 3000.0, slack: 8.0, edge_moves: 0.15, toggles: 0.3 };
/// A hot rung adds nothing to the estimates. It only carries graphs between modes.
const HOT: Thoroughness =
    Thoroughness { capacity: 600.0, slack: 6.5, edge_moves: 0.1, toggles: 0.1 };

/// Tunes one rung from what the chains saw on the old rung `source`.
pub(super) struct RungTuner<'a> {
    pub target: &'a Target,
    pub workers: &'a [Worker],
    pub source: usize,
    pub heat: Heat,
    pub round: Round,
    /// What all chains together are to spend on this rung in the round.
    pub work: f64,
    /// Whether to search widely for sets that every chain has missed.
    pub audits: bool,
    /// By team, if the rung is to make jumps.
    pub findings: &'a [Findings],
    /// From 0 to 1.
    pub worth_of_jumps: f64,
    pub needs: &'a [f64],
    pub stop: Stop<'a>,
}

impl RungTuner<'_> {
    /// The rung that follows one with the `old` tables.
    pub fn tune(&self, old: &[Candidates], rng: &mut Generator) -> Result<Rung, Error> {
        let (target, nodes) = (self.target, self.target.nodes());
        let surveys =
            Vec::from_iter(self.workers.iter().map(|worker| &worker.surveys[self.source]));
        let recent =
            Vec::from_iter(surveys.iter().flat_map(|survey| survey.graphs.iter().cloned()));
        let typical = if target.prior().is_modular() { Vec::new() } else { recent.clone() };
        let tables = self.grow(old, &SetWeights::new(target, self.heat, &typical), &recent, rng)?;

        let mean = |value: fn(&Candidates) -> f64| {
            tables.iter().map(value).sum::<f64>() / nodes.max(1) as f64
        };
        let mean_sets = mean(|table| table.scored().count() as f64);
        let largest_blocks = LARGEST_BLOCKS * (nodes.max(LEAST_NODES) * self.workers.len()) as f64;
        let mix = SizeMix::new(nodes, &surveys, mean_sets, self.work / largest_blocks);
        let choice = BlockChoice::new(
            mix.weights.clone(),
            self.needs.to_vec(),
            focus::links(&recent, self.needs),
        );

        let mut moves = self.single_edge_moves(&surveys, &mix, mean(|table| table.novelty));
        moves.extend(self.jumps(&surveys, &mix, &choice, rng));
        moves.insert(0, (Move::Block(choice), 1.0, mix.mean_work));
        tracing::trace!(
            power = self.heat.likelihood,
            mean_sets,
            mix.mean_size,
            mix.mean_work,
            "rung"
        );
        Ok(Rung {
            heat: self.heat,
            work: moves.iter().map(|(_, rate, work)| rate * work).sum(),
            moves: moves.into_iter().map(|(kind, rate, _)| (kind, rate)).collect(),
            tables,
            typical,
            trail: (!self.findings.is_empty()).then(|| {
                (4 * self.atlas_size() / self.workers.len()).clamp(1, MOST_CHARTS / 2) as u64
            }),
            sweep: (nodes as f64 / mix.mean_size.max(1.0)).round() as u64,
        })
    }

    /// Each kind, with how many go with a block move and the work of one. `novelty` is the chance
    /// that a move meets a set that has not been scored.
    fn single_edge_moves(
        &self,
        surveys: &[&Survey],
        blocks: &SizeMix,
        novelty: f64,
    ) -> Vec<(Move, f64, f64)> {
        let (cost, care) = (self.target.score().cost(), self.thoroughness());
        // The more often nodes are outside their tables, the more these moves matter.
        let effort: Effort = surveys.iter().flat_map(|survey| survey.blocks).sum();
        let outside = effort.left_out / effort.chosen.max(1.0);
        let share = (care.edge_moves + OUTSIDE_FACTOR * outside).min(MOST_EDGE_MOVES);
        let scoring = novelty * (cost.extensions + 2.0 * cost.single);
        let edge_work = EDGE_WORK + NODE_WORK * self.target.nodes() as f64 + scoring;
        let miss =
            if self.target.extends_in_one_pass { cost.extensions / 2.0 } else { 2.0 * cost.single };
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
        &self,
        surveys: &[&Survey],
        blocks: &SizeMix,
        choice: &BlockChoice,
        rng: &mut Generator,
    ) -> Option<(Move, f64, f64)> {
        if self.findings.is_empty() {
            return None;
        }
        let nodes = self.target.nodes();
        let worth = self.worth_of_jumps.max(LEAST_WORTH);
        let size = self.atlas_size();
        let charts = |(team, found): (usize, &Findings)| {
            teams::charts(team, &found.tour, self.workers, size, choice, rng)
        };
        let charts = self.findings.iter().enumerate().map(charts).collect();
        let effort: Effort = surveys.iter().map(|survey| survey.jumps).sum();
        let work = (effort.work + SUM_WORK * nodes as f64) / (effort.moves + 1.0);
        tracing::debug!(size, worth, effort.moves, effort.accepted, work, "jumps");
        Some((Move::Jump(charts), JUMP_SHARE * worth * blocks.mean_work / work, work))
    }

    fn atlas_size(&self) -> usize {
        let nodes = self.target.nodes();
        let work = ATLAS_SHARE * self.worth_of_jumps.max(LEAST_WORTH) * self.work / TEAMS as f64;
        let affordable = (work / (CHART_WORK * nodes as f64)) as usize;
        affordable.min(MOST_CHARTS).min(ATLAS_BITS / nodes.pow(2))
    }

    fn thoroughness(&self) -> &Thoroughness {
        if self.heat == Heat::COLD { &COLD } else { &HOT }
    }

    /// Grows the tables in passes, each under scenarios of its own.
    fn grow(
        &self,
        old: &[Candidates],
        weights: &SetWeights,
        recent: &[Dag],
        rng: &mut Generator,
    ) -> Result<Vec<Candidates>, Error> {
        let chains = self.workers.iter().map(|worker| &worker.replicas.state(self.source).graph);
        let best = self.findings.iter().flat_map(|found| found.modes.iter().next());
        let current = Vec::from_iter(chains.chain(best.map(|mode| &mode.graph)));
        let (passes, mut limits) = self.limits(old.is_empty());
        let blank = vec![Candidates::default(); self.target.nodes()];
        let mut tables = Cow::Borrowed(if old.is_empty() { &blank[..] } else { old });
        for _ in 0..passes {
            let mut scenarios = recent.to_vec();
            for found in self.findings {
                scenarios
                    .extend(found.tour.sample(rng, MODES_PER_PASS).flat_map(PackedDag::unpack));
            }
            let growth = Growth::new(weights, &current, &scenarios, limits, rng);
            let grow = |(node, table): (Node, &Candidates)| growth.grow(node, table, self.stop);
            tables = Cow::Owned(tables.par_iter().enumerate().map(grow).collect::<Result<_, _>>()?);
            limits.is_repeat = true;
        }
        Ok(tables.into_owned())
    }

    /// The number of passes of growth, and the limits of each.
    fn limits(&self, is_first: bool) -> (usize, Limits) {
        let (target, nodes) = (self.target, self.target.nodes() as f64);
        let extension_work = target.score().cost().extensions + GROWTH_WORK + NODE_WORK * nodes;
        let extensions = |work: f64| (work / nodes / extension_work) as usize;
        let regular = (GROWTH_SHARE * self.work).min(MOST_GROWTH);
        let (wide, audited) = match self.audits {
            true => (AUDIT_BEAM, census_size(target, AUDIT_CENSUS, AUDIT_SIZE)),
            false => (0.0, 0),
        };
        let budget =
            extensions(regular.max(wide)).max(if is_first { FIRST_BUDGET } else { LEAST_BUDGET });
        let passes = (budget / PASS_BUDGET).clamp(1, MOST_PASSES);
        let (care, round) = (self.thoroughness(), f64::from(self.round.number));
        let limits = Limits {
            budget: budget / passes,
            beam_budget: extensions((SEARCH_SHARE * regular).max(wide)),
            census: census_size(target, SEARCH_SHARE * regular, usize::MAX).max(audited),
            capacity: (FIRST_CAPACITY.0 * FIRST_CAPACITY.1.powf(round)).min(care.capacity) as usize,
            slack: (FIRST_SLACK.0 + FIRST_SLACK.1 * round).min(care.slack),
            is_repeat: false,
        };
        (passes, limits)
    }
}
