//! The belief that degrees follow a power law (equation 18).

use std::sync::LazyLock;

use bn_graph::{Dag, Edge, Node};

use crate::Concordance;
use crate::concordance::counters_for;

/// Minus the correlation between log degree and log number of nodes with that degree, over the
/// degrees of 1 or more that occur. It is 0 where the correlation is undefined.
#[derive(Clone, Copy, Debug)]
pub struct ScaleFree;

/// The counters are each node's degree, then the number of nodes with degree 0, 1, ...
impl Concordance for ScaleFree {
    fn value(&self, graph: &Dag) -> f64 {
        self.value_from(graph, &counters_for(self, graph))
    }

    fn ceiling(&self) -> f64 {
        1.0
    }

    fn counters(&self, nodes: usize) -> Vec<i32> {
        let mut counters = vec![0; 3 * nodes + 1];
        counters[nodes] = nodes as i32;
        counters
    }

    fn count(&self, counters: &mut [i32], edge: Edge, step: i32) {
        let (degrees, histogram) = counters.split_at_mut(counters.len() / 3);
        for end in [edge.from, edge.to] {
            histogram[degrees[end] as usize] -= 1;
            degrees[end] += step;
            histogram[degrees[end] as usize] += 1;
        }
    }

    fn value_from(&self, graph: &Dag, counters: &[i32]) -> f64 {
        let histogram = &counters[graph.nodes()..];
        let mut unseen = graph.nodes() - histogram[0] as usize;
        // Measuring from the first point makes the variance of equal values exactly 0.
        let mut origin = None;
        let [mut n, mut x, mut y, mut xx, mut xy, mut yy] = [0.0; 6];
        for (degree, &nodes) in histogram.iter().enumerate().skip(1) {
            if unseen == 0 {
                break;
            }
            if nodes > 0 {
                unseen -= nodes as usize;
                let (dx, height) = (ln(degree), ln(nodes as usize));
                let dy = height - *origin.get_or_insert(height);
                (n, x, y) = (n + 1.0, x + dx, y + dy);
                (xx, xy, yy) = (xx + dx * dx, xy + dx * dy, yy + dy * dy);
            }
        }
        let spread = (n * xx - x * x) * (n * yy - y * y);
        if spread > 0.0 { (x * y - n * xy) / spread.sqrt() } else { 0.0 }
    }
}

/// [`ScaleFree`] without the edges that leave these nodes.
pub(super) struct AmongOthers(pub Vec<Node>);

impl Concordance for AmongOthers {
    fn value(&self, graph: &Dag) -> f64 {
        self.value_from(graph, &counters_for(self, graph))
    }

    fn ceiling(&self) -> f64 {
        ScaleFree.ceiling()
    }

    fn counters(&self, nodes: usize) -> Vec<i32> {
        ScaleFree.counters(nodes)
    }

    fn count(&self, counters: &mut [i32], edge: Edge, step: i32) {
        if !self.0.contains(&edge.from) {
            ScaleFree.count(counters, edge, step);
        }
    }

    fn value_from(&self, graph: &Dag, counters: &[i32]) -> f64 {
        ScaleFree.value_from(graph, counters)
    }
}

fn ln(count: usize) -> f64 {
    static SMALL: LazyLock<[f64; 64]> = LazyLock::new(|| std::array::from_fn(|n| (n as f64).ln()));
    SMALL.get(count).copied().unwrap_or_else(|| (count as f64).ln())
}
