use bn_graph::{Cpdag, Dag, Timing, for_each_dag};
use bn_mcmc::Generator;
use bn_score::simulate::{Gaussian, Model};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::*;

fn class_of(graph: &Dag) -> BTreeSet<Edge> {
    let class = Cpdag::of(graph);
    let open = class.reversible().iter().flat_map(|&edge| [edge, edge.reversed()]);
    open.chain(class.compelled().iter().copied()).collect()
}

/// Whether `given` separates the two in the moral graph of the ancestors of all of them.
fn d_separated(graph: &Dag, u: Node, v: Node, given: &[Node]) -> bool {
    let mask = |nodes: &[Node]| nodes.iter().fold(0_u32, |mask, node| mask | 1 << node);
    let (mut ancestors, mut families) = (mask(given) | mask(&[u, v]), Vec::new());
    for &node in graph.order().iter().rev() {
        if ancestors >> node & 1 == 1 {
            ancestors |= mask(graph.parents(node));
            families.push((mask(graph.parents(node)) | 1 << node) & !mask(given));
        }
    }
    let mut reached = 1 << u;
    while let Some(family) = families.iter().find(|&f| f & reached != 0 && f & !reached != 0) {
        reached |= family;
    }
    reached >> v & 1 == 0
}

fn check_with_oracle(graph: &Dag) {
    let learnt = learn(graph.nodes(), &|u, v, given| d_separated(graph, u, v, given));
    assert_eq!(learnt, class_of(graph), "{:?}", Vec::from_iter(graph.edges()));
}

#[test]
fn a_perfect_oracle_gives_the_class_of_every_graph_on_four_nodes() {
    for_each_dag(4, Timing::Static, check_with_oracle);
}

#[test]
fn a_perfect_oracle_gives_the_class_of_larger_graphs() {
    let rng = &mut Generator::seed_from_u64(1);
    for _ in 0..40 {
        let mut order = Vec::from_iter(0..9);
        order.shuffle(rng);
        let edges = pairs(&order).filter(|_| rng.random_bool(0.3)).map(|(u, v)| Edge::new(u, v));
        check_with_oracle(&Dag::from_edges(9, Timing::Static, edges).unwrap());
    }
}

#[test]
fn a_large_linear_sample_gives_the_class() {
    let edges = [(0, 2), (1, 2), (2, 3), (3, 4), (1, 5)].map(|(u, v)| Edge::new(u, v));
    let graph = Dag::from_edges(6, Timing::Static, edges).unwrap();
    let names = ["A", "B", "C", "D", "E", "F"].map(String::from);
    let model = Model::Gaussian(Gaussian { gamma: 0.0, ..Gaussian::default() });
    let table = model.simulate(&graph, &names, 5000, &mut Generator::seed_from_u64(1)).unwrap();
    let correlations = PartialCorrelations::new(&table).unwrap();
    assert_eq!(learn(6, &|u, v, given| correlations.p_value(u, v, given) > 1e-3), class_of(&graph));
}
