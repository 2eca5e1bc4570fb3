//! Missing cells. Each chain has a filling of its own, and alternates between drawing it given the
//! graph and moving the graph given it. After each filling it scores its tables again, so that every
//! move is as exact as on a complete table.

use std::sync::Arc;

use bn_graph::Dag;

use super::rung::Rung;
use crate::Target;
use crate::tables::{Catalogue, Rescoring, SetWeights};

/// Estimated nanoseconds to tabulate a set once it is scored.
const SET_WORK: f64 = 150.0;
/// The work of the moves between two fillings, over that of a filling.
const MOVES_SHARE: f64 = 0.5;

/// How to make a rung's tables for any filling.
pub(super) struct Tabulation(Vec<Rescoring>);

impl Tabulation {
    pub fn new(target: &Target, rung: &Rung) -> Self {
        Self(rung.tables.iter().map(|table| table.rescoring(target.score().cost())).collect())
    }

    pub fn catalogue(&self, filled: &Target, rung: &Rung) -> Arc<Catalogue> {
        let scored =
            self.0.iter().enumerate().map(|(node, sets)| sets.scored(node, filled.score()));
        Arc::new(Catalogue::new(SetWeights::new(filled, rung.heat, &rung.typical), scored))
    }
}

/// If cells are missing: the sweeps between two fillings. Their work is added to the rung's.
pub(super) fn pace(target: &Target, rung: &mut Rung, typical: &Dag) -> Option<u64> {
    let filling = target.gaps()?.work(typical);
    let scoring: f64 = Tabulation::new(target, rung).0.iter().map(|sets| sets.work).sum();
    let sets: usize = rung.tables.iter().map(|table| table.scored().count()).sum();
    let (work, sweep) = (filling + scoring + SET_WORK * sets as f64, rung.sweep.max(1) as f64);
    let sweeps = (MOVES_SHARE * work / (sweep * rung.work)).ceil();
    rung.work += work / (sweep * sweeps);
    Some(sweeps as u64)
}
