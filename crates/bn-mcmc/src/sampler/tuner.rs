//! Tuning the moves at one temperature: its tables, its blocks and its share of single-edge moves.

use bn_graph::{Dag, Node};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::focus::{self, SizeMix};
use super::plan::Rung;
use super::worker::{Survey, Worker};
use crate::kernel::BlockChoice;
use crate::tables::{Candidates, Growth, Limits, SetWeights};
use crate::{BlockGibbs, Generator, Heat, Stop, Target};

/// Growing tables gets this share of a round's work, up to a limit in estimated nanoseconds.
const GROWTH_SHARE: f64 = 0.25;
const MOST_GROWTH: f64 = 60e9;
/// The work of the search for missed sets that is done before a run may stop.
const WIDE_SEARCH: f64 = 0.3e9;
/// The extensions that one set of scenarios can use, and the most sets of scenarios in a round.
const PASS_BUDGET: usize = 120;
const MOST_PASSES: usize = 16;
/// The extensions for each node in the first round, and the fewest in any other.
const FIRST_BUDGET: usize = 10;
const LEAST_BUDGET: usize = 4;
/// The work of moves on covered edges over that of the blocks, and the work of one such move.
const COVERED_SHARE: f64 = 0.3;
const COVERED_WORK: f64 = 40.0;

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
    Thoroughness { capacity: 3000.0, slack: 10.0, edge_moves: 0.15, toggles: 0.3 };
/// A hot rung adds nothing to the estimates. It only carries graphs between modes.
const HOT: Thoroughness =
    Thoroughness { capacity: 600.0, slack: 6.5, edge_moves: 0.1, toggles: 0.1 };

/// The block moves of one rung.
#[derive(Serialize, Deserialize)]
pub(super) struct Blocks {
    tables: Vec<Candidates>,
    choice: BlockChoice,
    /// The graphs to which stand-ins are fitted.
    typical: Vec<Dag>,
}

impl Blocks {
    pub fn kernel(&self, target: &Target, heat: Heat) -> BlockGibbs {
        let weights = SetWeights::new(target, heat, &self.typical);
        BlockGibbs::from_scored(
            weights,
            self.tables.iter().map(Candidates::scored),
            self.choice.clone(),
        )
    }
}

/// Tunes one rung from what the chains saw on the old rung `source`.
pub(super) struct RungTuner<'a> {
    pub target: &'a Target,
    pub workers: &'a [Worker],
    pub source: usize,
    pub heat: Heat,
    pub round: u32,
    pub search_widely: bool,
    /// What all chains together are to spend on this rung in the round.
    pub work: f64,
}

impl RungTuner<'_> {
    /// The rung, its mean size of block, and the work of an iteration on it.
    pub fn tune(
        &self,
        old: Option<&Blocks>,
        needs: &[f64],
        rng: &mut Generator,
        stop: Stop<'_>,
    ) -> Option<(Rung, f64, f64)> {
        let (target, nodes) = (self.target, self.target.nodes());
        let surveys =
            Vec::from_iter(self.workers.iter().map(|worker| &worker.surveys[self.source]));
        let recent =
            Vec::from_iter(surveys.iter().flat_map(|survey| survey.graphs.iter().cloned()));
        let typical = if target.prior().is_modular() { Vec::new() } else { recent.clone() };
        let tables =
            self.grow(old, &SetWeights::new(target, self.heat, &typical), &recent, rng, stop)?;

        let mean = |value: fn(&Candidates) -> f64| {
            tables.iter().map(value).sum::<f64>() / nodes.max(1) as f64
        };
        let mean_sets = mean(|table| table.scored().count() as f64);
        // The largest block should come up several times in each chain, and more with more nodes.
        let affordable = self.work / self.workers.len() as f64 / (4.0 * nodes.max(30) as f64);
        let mix = SizeMix::new(nodes, &surveys, mean_sets, affordable);

        // The more often nodes are outside their tables, the more single-edge moves matter.
        let (cost, novelty, outside) =
            (target.score().cost(), mean(|table| table.novelty), Survey::outside(&surveys));
        let share = (self.thoroughness().edge_moves + 2.0 * outside).min(0.8);
        let edge_work =
            300.0 + 8.0 * nodes as f64 + novelty * (cost.extensions + 2.0 * cost.single);
        let edge_moves = share / (1.0 - share) * mix.mean_work / edge_work;
        let miss = if target.extends_in_one_pass { cost.extensions } else { 4.0 * cost.single };
        let toggle_work = 60.0 + novelty * miss / 2.0;
        let toggles =
            (self.thoroughness().toggles * mix.mean_work / toggle_work).min(4.0 * mix.mean_size);
        let covered_edges = COVERED_SHARE * mix.mean_work / COVERED_WORK;
        tracing::trace!(
            power = self.heat.likelihood,
            mean_sets,
            outside,
            mix.mean_size,
            mix.mean_work,
            edge_moves,
            toggles,
            "rung"
        );

        let work = mix.mean_work
            + edge_moves * edge_work
            + toggles * toggle_work
            + covered_edges * COVERED_WORK;
        let choice = BlockChoice::new(mix.weights, needs.to_vec(), focus::links(&recent, needs));
        let blocks = Some(Blocks { tables, choice, typical });
        Some((
            Rung { heat: self.heat, edge_moves, toggles, covered_edges, blocks },
            mix.mean_size,
            work,
        ))
    }

    fn thoroughness(&self) -> &Thoroughness {
        if self.heat == Heat::COLD { &COLD } else { &HOT }
    }

    fn grow(
        &self,
        old: Option<&Blocks>,
        weights: &SetWeights,
        recent: &[Dag],
        rng: &mut Generator,
        stop: Stop<'_>,
    ) -> Option<Vec<Candidates>> {
        let nodes = self.target.nodes();
        let current =
            Vec::from_iter(self.workers.iter().map(|w| &w.replicas.state(self.source).graph));
        let extension_work = self.target.score().cost().extensions + 1000.0 + 8.0 * nodes as f64;
        let extensions = |work: f64| (work / nodes as f64 / extension_work) as usize;
        let regular = (GROWTH_SHARE * self.work).min(MOST_GROWTH);
        let wide = if self.search_widely { WIDE_SEARCH } else { 0.0 };
        let budget = extensions(regular.max(wide)).max(if old.is_none() {
            FIRST_BUDGET
        } else {
            LEAST_BUDGET
        });
        let passes = (budget / PASS_BUDGET).clamp(1, MOST_PASSES);

        let &Thoroughness { capacity, slack, .. } = self.thoroughness();
        let blank = vec![Candidates::default(); nodes];
        let mut grown = None;
        for pass in 0..passes {
            let limits = Limits {
                budget: budget / passes,
                beam_budget: extensions((regular / 2.0).max(wide)),
                // Short runs want small tables, and long ones want complete ones.
                capacity: (100.0 * 1.3_f64.powi(self.round as i32)).min(capacity) as usize,
                slack: (5.5 + 0.35 * f64::from(self.round)).min(slack),
                is_repeat: pass > 0,
            };
            let growth = Growth::new(weights, &current, recent, limits, rng);
            let tables = grown.as_ref().or(old.map(|old| &old.tables)).unwrap_or(&blank);
            let grow = |(node, table): (Node, &Candidates)| growth.grow(node, table, stop);
            grown = Some(tables.par_iter().enumerate().map(grow).collect::<Option<Vec<_>>>()?);
        }
        grown
    }
}
