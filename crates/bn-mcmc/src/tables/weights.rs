//! The weight by which block moves propose a parent set.

use bn_graph::{Dag, Node, ParentSet};
use bn_prior::StandIn;

use crate::{Heat, Target};

/// The tempered local weight, times a stand-in for each whole-graph belief that offers one.
pub(crate) struct SetWeights {
    target: Target,
    pub heat: Heat,
    stand_ins: Vec<(f64, StandIn)>,
}

impl SetWeights {
    /// The stand-ins are fitted to the `typical` graphs.
    pub fn new(target: &Target, heat: Heat, typical: &[Dag]) -> Self {
        let stand_ins = target.prior().global_beliefs().iter().filter_map(|belief| {
            Some((heat.prior * belief.log_strength(), belief.concordance().stand_in(typical)?))
        });
        Self { target: target.clone(), heat, stand_ins: stand_ins.collect() }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The log weight of a set with this log likelihood.
    pub fn of(&self, node: Node, set: &ParentSet, likelihood: f64) -> f64 {
        self.heat.apply(likelihood, self.target.prior().log_local(node, set))
            + self.stand_in(node, set)
    }

    /// The stand-ins' part of the log weight.
    pub fn stand_in(&self, node: Node, set: &ParentSet) -> f64 {
        self.stand_ins.iter().map(|(scale, stand_in)| scale * stand_in(node, set)).sum()
    }
}
