//! One temperature of a round: a list of moves, and how often each is made.

use std::sync::Arc;

use bn_graph::Dag;
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use crate::kernel::{BlockChoice, EdgeSums, Jumps};
use crate::lattice::Lattice;
use crate::problem::Problem;
use crate::tables::{Candidates, Catalogue, SetWeights};
use crate::{BlockGibbs, CoveredEdges, EdgeMoves, Heat, Kernel, Mc3, Target, Toggles, Walker};

/// A rung as a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct Rung {
    pub heat: Heat,
    /// Each move, with how many an iteration makes.
    pub moves: Vec<(Move, f64)>,
    /// The parent sets that blocks and jumps draw from, by node. Empty if there are no such moves.
    pub tables: Vec<Candidates>,
    /// The graphs to which stand-ins are fitted.
    pub typical: Vec<Dag>,
    /// Estimated nanoseconds for one iteration.
    pub work: f64,
    /// The iterations that it takes to visit every node.
    pub sweep: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Move {
    Block(BlockChoice),
    /// Through the lattices of the chain's team.
    Jump(Vec<Vec<Lattice>>),
    Edge,
    Toggle,
    CoveredEdge,
    Mc3,
}

/// One chain's kernels on one rung, each with how many moves an iteration makes.
pub(super) struct Kernels(Vec<(Mover, f64)>);

enum Mover {
    Block(Arc<BlockGibbs>),
    Jump(Jumps),
    Plain(Box<dyn Kernel>),
}

impl Rung {
    /// The kernels of each chain. The caller's own come last, once an iteration.
    pub fn kernels(&self, problem: &Problem, chains: usize) -> Vec<Kernels> {
        let catalogue = Arc::new(self.catalogue(&problem.target));
        let mut all = Vec::from_iter((0..chains).map(|_| Kernels(Vec::new())));
        let mut add = |rate: f64, make: &dyn Fn(usize) -> Mover| {
            all.iter_mut()
                .enumerate()
                .for_each(|(chain, kernels)| kernels.0.push((make(chain), rate)));
        };
        let strength = problem.settings.proposal_strength.unwrap_or(1.0);
        for &(ref kind, rate) in &self.moves {
            match kind {
                Move::Block(choice) => {
                    let blocks = Arc::new(BlockGibbs::over(catalogue.clone(), choice.clone()));
                    add(rate, &|_| Mover::Block(blocks.clone()));
                }
                Move::Jump(teams) => {
                    let jumps = Vec::from_iter(teams.iter().map(|lattices| Jumps {
                        catalogue: catalogue.clone(),
                        lattices: lattices[..].into(),
                    }));
                    add(rate, &|chain| Mover::Jump(jumps[chain % teams.len()].clone()));
                }
                Move::Edge => add(rate, &|_| Mover::Plain(Box::new(EdgeMoves::default()))),
                Move::Toggle => add(rate, &|_| Mover::Plain(Box::new(Toggles))),
                Move::CoveredEdge => add(rate, &|_| Mover::Plain(Box::new(CoveredEdges))),
                Move::Mc3 => add(rate, &|_| Mover::Plain(Box::new(Mc3::prior_based(strength)))),
            }
        }
        problem.extras.iter().for_each(|make| add(1.0, &|_| Mover::Plain(make())));
        all
    }

    /// The lattices of `team`, if it makes jumps.
    pub fn lattices(&self, team: usize) -> &[Lattice] {
        let lattices = self.moves.iter().find_map(|(kind, _)| match kind {
            Move::Jump(teams) => teams.get(team),
            _ => None,
        });
        lattices.map_or(&[], Vec::as_slice)
    }

    fn catalogue(&self, target: &Target) -> Catalogue {
        let weights = SetWeights::new(target, self.heat, &self.typical);
        Catalogue::new(weights, self.tables.iter().map(Candidates::scored))
    }
}

impl Kernels {
    /// Makes the moves that fall in `iteration`. Block moves add their observations to `sums`.
    #[inline]
    pub fn step(
        &mut self,
        iteration: u64,
        walker: &mut Walker<'_>,
        survey: &mut Survey,
        mut sums: Option<&mut EdgeSums>,
    ) {
        for (mover, rate) in &mut self.0 {
            let done_by = |iteration: u64| (iteration as f64 * *rate) as u64;
            for _ in done_by(iteration)..done_by(iteration + 1) {
                match mover {
                    Mover::Block(blocks) => {
                        let outcome = blocks.redraw(walker, sums.as_deref_mut());
                        survey.blocks[outcome.size].record(&outcome);
                    }
                    Mover::Jump(jumps) => {
                        survey.jumps.record(&jumps.jump(walker, &mut survey.strays))
                    }
                    Mover::Plain(kernel) => _ = kernel.step(walker),
                }
            }
        }
    }

    /// Makes blocks and jumps draw from `catalogue`.
    pub fn set_catalogue(&mut self, catalogue: &Arc<Catalogue>) {
        for (mover, _) in &mut self.0 {
            match mover {
                Mover::Block(blocks) => {
                    *blocks = Arc::new(blocks.with_catalogue(Arc::clone(catalogue)))
                }
                Mover::Jump(jumps) => jumps.catalogue = Arc::clone(catalogue),
                Mover::Plain(_) => {}
            }
        }
    }

    /// The tables of the block moves, if there are any.
    pub fn catalogue(&self) -> Option<&Catalogue> {
        self.0.iter().find_map(|(mover, _)| match mover {
            Mover::Block(blocks) => Some(&**blocks.catalogue()),
            _ => None,
        })
    }
}
