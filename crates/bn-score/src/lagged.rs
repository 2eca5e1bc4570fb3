//! Any score as the score of a dynamic network.

use std::sync::Arc;

use bn_graph::{Node, ParentSet, Timing};

use crate::{Cost, LocalScore};

/// Wraps a score on two time slices, whose first half is every variable before a transition and
/// whose second half is every variable after it.
pub(crate) struct Lagged(pub Arc<dyn LocalScore>);

impl LocalScore for Lagged {
    fn nodes(&self) -> usize {
        self.0.nodes() / 2
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        self.0.score(self.nodes() + node, parents)
    }

    fn timing(&self) -> Timing {
        Timing::Dynamic
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        self.0.score_extensions(self.nodes() + node, parents, scores);
    }

    fn cost(&self) -> Cost {
        self.0.cost()
    }
}
