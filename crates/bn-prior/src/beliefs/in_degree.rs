//! The belief that no variable has many parents (equation 19).

use bn_graph::{Dag, Edge};

use crate::{Concordance, StandIn};

/// Minus the amount by which the largest in-degree exceeds a limit.
#[derive(Clone, Copy, Debug)]
pub struct InDegree {
    /// The largest in-degree that costs nothing.
    pub limit: usize,
}

fn largest_in_degree(graph: &Dag) -> usize {
    (0..graph.nodes()).map(|node| graph.parents(node).len()).max().unwrap_or(0)
}

fn penalty(degree: usize, limit: usize) -> f64 {
    0.0 - degree.saturating_sub(limit) as f64
}

/// The counters are each node's in-degree, then the number of nodes with more than 0, 1, ...
/// parents.
impl Concordance for InDegree {
    fn value(&self, graph: &Dag) -> f64 {
        penalty(largest_in_degree(graph), self.limit)
    }

    fn ceiling(&self) -> f64 {
        0.0
    }

    fn counters(&self, nodes: usize) -> Vec<i32> {
        vec![0; 2 * nodes]
    }

    fn count(&self, counters: &mut [i32], edge: Edge, step: i32) {
        let (degrees, above) = counters.split_at_mut(counters.len() / 2);
        above[(degrees[edge.to] + step.min(0)) as usize] += step;
        degrees[edge.to] += step;
    }

    fn value_from(&self, graph: &Dag, counters: &[i32]) -> f64 {
        let above = &counters[graph.nodes()..];
        penalty(above.iter().take_while(|&&nodes| nodes > 0).count(), self.limit)
    }

    /// Once one node has paid for a large in-degree the others have it free, so the stand-in
    /// starts to charge at the degree that is usually paid for.
    fn stand_in(&self, typical: &[Dag]) -> Option<StandIn> {
        let mut degrees = Vec::from_iter(typical.iter().map(largest_in_degree));
        degrees.sort_unstable();
        let free = degrees.get(degrees.len() / 2).map_or(self.limit, |&d| d.max(self.limit));
        Some(Box::new(move |_, parents| penalty(parents.len(), free)))
    }
}
