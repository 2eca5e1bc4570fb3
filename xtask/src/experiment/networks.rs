//! Figures and sheets of graphs and of edge probabilities.

use bn_graph::{Dag, Edge, Timing, Variables};
use bn_report::figure::{Figure, Network, NetworkStyle};
use bn_report::report::Cell;

use super::report::{Sheet, row};

/// Every ordered pair of nodes, in the order of a matrix with a row for each parent.
pub fn all_edges(nodes: usize) -> impl Iterator<Item = Edge> + Clone {
    (0..nodes * nodes).map(move |index| Edge::new(index / nodes, index % nodes))
}

/// A matrix with 1 for each edge of `graph`.
pub fn adjacency(graph: &Dag) -> Vec<f64> {
    all_edges(graph.nodes()).map(|edge| graph.has(edge).into()).collect()
}

/// `graph`, with each edge's probability written on it if `probabilities` are given.
pub fn draw_graph(variables: &Variables, graph: &Dag, probabilities: Option<&[f64]>) -> Figure {
    let (classes, certain) = (classes(variables), adjacency(graph));
    let edges = graph.edges().map(|edge| (edge.from, edge.to));
    Network::of_edges(variables.names(), &classes, probabilities.unwrap_or(&certain), edges)
        .figure(NetworkStyle { label_links: probabilities.is_some(), ..NetworkStyle::default() })
}

/// The pairs that are more likely adjacent than not.
pub fn draw_consensus(variables: &Variables, probabilities: &[f64]) -> Figure {
    Network::consensus(variables.names(), &classes(variables), probabilities, false, 0.5)
        .figure(NetworkStyle::default())
}

fn classes(variables: &Variables) -> Vec<Option<String>> {
    (0..variables.len()).map(|node| variables.class_of(node).map(str::to_owned)).collect()
}

/// A row for each possible edge, and a column for each named matrix.
pub fn edge_sheet<'a>(
    variables: &Variables,
    timing: Timing,
    matrices: impl IntoIterator<Item = (&'a str, &'a [f64])>,
) -> Sheet {
    let (titles, matrices): (Vec<_>, Vec<_>) = matrices.into_iter().unzip();
    let names = variables.names();
    let possible = all_edges(names.len()).enumerate().filter(|&(_, edge)| timing.admits(edge));
    let rows = possible.map(|(index, edge)| {
        let mut cells = row![names[edge.from].as_str(), names[edge.to].as_str()];
        cells.extend(matrices.iter().map(|matrix| Cell::Probability(matrix[index])));
        cells
    });
    Sheet::new(["From", "To"].into_iter().chain(titles), rows)
}
