//! The built-in beliefs. Equation numbers are those of Mukherjee and Speed's report.

mod class_links;
mod edges;
mod in_degree;
mod scale_free;
mod settings;
mod strength;

use bn_graph::{Dag, Feature};
pub use class_links::ClassLinks;
pub use edges::EdgeWeights;
pub use in_degree::InDegree;
pub use scale_free::ScaleFree;
pub use settings::{BeliefKind, BeliefSettings};
pub use strength::Strength;

use crate::Concordance;

/// 1 if the feature holds and 0 if not (equation 21). It looks only at the nodes that the
/// expression names, and sweeps the graph once for each `~>`.
impl Concordance for Feature {
    fn value(&self, graph: &Dag) -> f64 {
        f64::from(self.holds(graph))
    }

    fn ceiling(&self) -> f64 {
        1.0
    }
}
