//! The belief that some edge leads from one class to another (equation 16).

use bn_graph::{Dag, Edge, NodeSet};

use crate::Concordance;
use crate::concordance::counters_for;

/// The number of ordered pairs of classes that at least one edge joins.
#[derive(Clone, Debug)]
pub struct ClassLinks(pub Vec<(NodeSet, NodeSet)>);

/// The counters are the edges across each link.
impl Concordance for ClassLinks {
    fn value(&self, graph: &Dag) -> f64 {
        self.value_from(graph, &counters_for(self, graph))
    }

    fn ceiling(&self) -> f64 {
        self.0.len() as f64
    }

    fn counters(&self, _: usize) -> Vec<i32> {
        vec![0; self.0.len()]
    }

    fn count(&self, counters: &mut [i32], edge: Edge, step: i32) {
        for ((from, to), edges) in self.0.iter().zip(counters) {
            if from.contains(edge.from) && to.contains(edge.to) {
                *edges += step;
            }
        }
    }

    fn value_from(&self, _: &Dag, counters: &[i32]) -> f64 {
        counters.iter().filter(|&&edges| edges > 0).count() as f64
    }
}
