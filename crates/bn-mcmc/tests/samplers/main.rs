//! Every sampler against enumeration, on simulated tables.

mod check;
mod default_sampler;
mod exact;
mod kernels;
mod modes;
mod summaries;

use bn_graph::{Dag, Edge, Feature, Timing, Variables};
use bn_mcmc::{Generator, Target};
use bn_prior::{Base, Belief, InDegree, Prior, ScaleFree};
use bn_score::{Column, ScoreSettings, Table, Transition, Values};
use rand::{RngExt, SeedableRng};

/// Binary columns, each a noisy copy of the one or two before it.
fn table(nodes: usize, rows: usize) -> Table {
    let mut rng = Generator::seed_from_u64(5);
    let mut columns: Vec<Vec<u8>> = Vec::new();
    for node in 0..nodes {
        let sources = &columns[node.saturating_sub(1 + node % 2)..];
        let chance = |row: usize| match sources.iter().map(|codes| codes[row]).max() {
            None => 0.5,
            Some(on) => [0.1, 0.8][usize::from(on)],
        };
        columns.push((0..rows).map(|row| u8::from(rng.random_bool(chance(row)))).collect());
    }
    let column = |(node, codes)| Column::new(format!("X{node}"), Values::coded(2, codes));
    Table::new(columns.into_iter().enumerate().map(column).collect()).unwrap()
}

fn target(rows: usize, prior: Prior) -> Target {
    let mut table = table(prior.nodes(), rows);
    if prior.timing() == Timing::Dynamic {
        let steps = (1..rows).map(|after| Transition { before: after - 1, after });
        table = table.with_transitions(steps.collect()).unwrap();
    }
    Target::new(ScoreSettings::default().build(&table).unwrap(), prior).unwrap()
}

/// Random bits, then for each group a column that is their parity.
fn parities<const N: usize>(bits: usize, rows: usize, groups: &[[usize; N]]) -> Target {
    let mut rng = Generator::seed_from_u64(2);
    let mut codes = Vec::from_iter(
        (0..bits).map(|_| Vec::from_iter((0..rows).map(|_| rng.random_range(0..2_u8)))),
    );
    for group in groups {
        codes.push(
            (0..rows)
                .map(|row| group.iter().fold(0, |parity, &bit| parity ^ codes[bit][row]))
                .collect(),
        );
    }
    let prior = Prior::new(codes.len(), Timing::Static, Base::Sparse);
    let table = Table::new(
        codes.into_iter().map(|codes| Column::new("X", Values::coded(2, codes))).collect(),
    );
    Target::new(ScoreSettings::default().build(&table.unwrap()).unwrap(), prior).unwrap()
}

fn flat(nodes: usize) -> Prior {
    Prior::new(nodes, Timing::Static, Base::Flat)
}

fn feature(nodes: usize, expression: &str) -> Feature {
    let variables = Variables::new((0..nodes).map(|node| format!("X{node}"))).unwrap();
    Feature::parse(expression, &variables).unwrap()
}

fn with_whole_graph_beliefs(prior: Prior) -> Prior {
    let path = Belief::new("path", feature(prior.nodes(), "X2 ~> X0"), 6.0);
    let beliefs =
        [path, Belief::new("few", InDegree { limit: 1 }, 5.0), Belief::new("hubs", ScaleFree, 2.0)];
    beliefs.into_iter().map(Result::unwrap).fold(prior, Prior::with_belief)
}

fn constrained(prior: Prior) -> Prior {
    let prior = prior.with_max_parents(2).with_forbidden(&[Edge::new(0, 1)]);
    prior.with_required(&[Edge::new(2, 0)]).unwrap()
}

/// Small posteriors of every kind: plain, sparse, constrained, with whole-graph beliefs, dynamic.
fn small_targets() -> Vec<Target> {
    vec![
        target(15, flat(4)),
        target(60, Prior::new(5, Timing::Static, Base::Sparse)),
        target(15, constrained(Prior::new(4, Timing::Static, Base::Fair))),
        target(25, with_whole_graph_beliefs(flat(4))),
        target(12, with_whole_graph_beliefs(Prior::new(3, Timing::Dynamic, Base::Sparse))),
    ]
}

fn probability(target: &Target, holds: impl Fn(&Dag) -> bool) -> f64 {
    let graphs = bn_mcmc::testing::enumerate(target).into_iter();
    graphs.filter(|(graph, _)| holds(graph)).map(|(_, probability)| probability).sum()
}
