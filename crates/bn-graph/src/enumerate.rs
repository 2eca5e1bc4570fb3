//! Listing and counting all graphs on a few nodes.

use crate::{Dag, Edge, Timing};

/// Calls `visit` once with every graph on `nodes` nodes: 29,281 static graphs on five nodes and
/// 3,781,503 on six.
pub fn for_each_dag(nodes: usize, timing: Timing, mut visit: impl FnMut(&Dag)) {
    let pairs: Vec<Edge> = (0..nodes * nodes)
        .map(|index| Edge::new(index % nodes, index / nodes))
        .filter(|&edge| timing.admits(edge))
        .collect();
    extend(&mut Dag::empty(nodes, timing), &pairs, &mut visit);
}

fn extend(graph: &mut Dag, undecided: &[Edge], visit: &mut impl FnMut(&Dag)) {
    visit(graph);
    for (index, &edge) in undecided.iter().enumerate() {
        if graph.add(edge).is_ok() {
            extend(graph, &undecided[index + 1..], visit);
            graph.delete(edge).expect("the edge was just added");
        }
    }
}

/// The number of static graphs on `nodes` nodes (Robinson 1973), or `None` if the recurrence
/// overflows, as it does beyond 14 nodes.
pub fn count_dags(nodes: usize) -> Option<u128> {
    let mut counts = vec![1_i128];
    for size in 1..=nodes {
        let (mut total, mut choices) = (0_i128, 1);
        for roots in 1..=size {
            choices = choices * (size - roots + 1) as i128 / roots as i128;
            let term = (choices << (roots * (size - roots))).checked_mul(counts[size - roots])?;
            total = total.checked_add(if roots % 2 == 1 { term } else { -term })?;
        }
        counts.push(total);
    }
    u128::try_from(counts[nodes]).ok()
}
