//! The graphs and tables that the benchmarks share.

use bn_graph::{Dag, Edge, Variables, parse_edge_pattern};
use bn_mcmc::Generator;
use bn_score::Table;
use bn_score::simulate::{Gaussian, Model, NoisyOr};
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

pub fn names(nodes: usize) -> Vec<String> {
    (0..nodes).map(|node| format!("X{node}")).collect()
}

/// An endless, repeatable stream of edges between distinct nodes.
pub fn random_edges(nodes: usize, seed: u64) -> impl Iterator<Item = Edge> {
    let mut rng = Generator::seed_from_u64(seed);
    let edge = move || Edge::new(rng.random_range(0..nodes), rng.random_range(0..nodes));
    std::iter::repeat_with(edge).filter(|edge| edge.from != edge.to)
}

/// A random graph with twice as many edges as nodes.
pub fn graph(nodes: usize) -> Dag {
    let mut graph = Dag::new(nodes);
    random_edges(nodes, 1).filter(|&edge| graph.add(edge).is_ok()).take(2 * nodes).for_each(drop);
    graph
}

pub fn binary(nodes: usize, rows: usize) -> Table {
    table(&Model::NoisyOr(NoisyOr::default()), nodes, rows)
}

pub fn continuous(nodes: usize, rows: usize) -> Table {
    table(&Model::Gaussian(Gaussian { slope: 0.5, gamma: 0.0, sigma: 1.0 }), nodes, rows)
}

fn table(model: &Model, nodes: usize, rows: usize) -> Table {
    model.simulate(&graph(nodes), &names(nodes), rows, &mut Generator::seed_from_u64(1)).unwrap()
}

/// The first table of the synthetic experiment: 200 rows of 14 binary variables.
pub fn synthetic() -> Table {
    #[derive(Deserialize)]
    struct Simulation {
        variables: Vec<String>,
        edges: Vec<String>,
        model: Model,
        rows: usize,
    }
    let config: toml::Table = include_str!("../../configs/synthetic.toml").parse().unwrap();
    let seed = config["experiment"]["seed"].clone().try_into().unwrap();
    let Simulation { variables: names, edges, model, rows } =
        config["experiment"]["simulation"].clone().try_into().unwrap();
    let (variables, mut graph) = (Variables::new(&names).unwrap(), Dag::new(names.len()));
    for edge in &edges {
        let (parents, children) = parse_edge_pattern(edge, &variables).unwrap();
        for (from, to) in parents.iter().zip(children.iter()) {
            graph.add(Edge::new(from, to)).unwrap();
        }
    }
    model.simulate(&graph, &names, rows, &mut Generator::seed_from_u64(seed)).unwrap()
}
