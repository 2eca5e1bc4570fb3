//! Each kernel's long-run distribution over whole graphs.

use bn_graph::{Edge, Neighbourhood, ParentSet};
use bn_mcmc::testing::chain_distance;
use bn_mcmc::{
    BlockGibbs, Chain, CoveredEdges, EdgeMoves, Heat, Kernel, Mc3, Target, Toggles, Walker,
};
use rand::seq::IteratorRandom;

use super::{flat, small_targets, target};

const TOLERANCE: f64 = 0.025;

fn assert_exact<K: Kernel>(steps: usize, chain: impl Fn(&Target) -> Chain<K>) {
    for (index, target) in small_targets().iter().enumerate() {
        let distance = chain_distance(&mut chain(target), target, steps);
        assert!(distance < TOLERANCE, "target {index}: total variation {distance}");
    }
}

/// Block moves over every `stride`th parent set.
fn blocks(target: &Target, heat: Heat, size: usize, stride: usize) -> BlockGibbs {
    let nodes = target.nodes();
    let set =
        |bits: usize| ParentSet::from_iter((0..nodes).filter(|member| bits >> member & 1 == 1));
    let table = |node: usize| {
        let possible =
            |set: &ParentSet| set.iter().all(|&from| target.timing().admits(Edge::new(from, node)));
        (0..1 << nodes).map(set).filter(possible).skip(node % stride).step_by(stride).collect()
    };
    BlockGibbs::new(target, heat, &Vec::from_iter((0..nodes).map(table)), size)
}

#[test]
fn mc3() {
    assert_exact(2_000_000, |target| Chain::new(target, Mc3::uniform(), 1));
}

#[test]
fn mc3_with_the_prior_based_proposal() {
    assert_exact(2_000_000, |target| Chain::new(target, Mc3::prior_based(2.0), 1));
}

#[test]
fn edge_moves() {
    assert_exact(1_000_000, |target| Chain::new(target, EdgeMoves::default(), 1));
}

/// Toggles cannot reverse a strong edge, so on data they are checked along with a kernel that can.
#[test]
fn toggles() {
    let no_data = Target::prior_only(flat(4)).unwrap();
    assert!(chain_distance(&mut Chain::new(&no_data, Toggles, 1), &no_data, 2_000_000) < TOLERANCE);
    assert_exact(1_500_000, |target| Chain::new(target, (Mc3::uniform(), (Toggles, Toggles)), 1));
}

/// They never leave an equivalence class, so they too need a partner.
#[test]
fn covered_edges() {
    let kernel = || (Mc3::uniform(), (CoveredEdges, CoveredEdges));
    assert_exact(1_500_000, |target| Chain::new(target, kernel(), 1));
}

#[test]
fn blocks_of_every_size_with_complete_tables() {
    for size in [2, 3, 5] {
        assert_exact(400_000, |target| Chain::new(target, blocks(target, Heat::COLD, size, 1), 1));
    }
}

#[test]
fn small_blocks_with_partial_tables() {
    let kernel = |target: &Target| (blocks(target, Heat::COLD, 3, 2), EdgeMoves::default());
    assert_exact(600_000, |target| Chain::new(target, kernel(target), 1));
}

#[test]
fn fixed_temperatures_over_mc3_and_over_blocks() {
    let temperatures = [1.0, 1.5, 3.0];
    assert_exact(1_500_000, |t| {
        Chain::tempered(t, |_| Mc3::uniform(), &temperatures, 0.3, 1).unwrap()
    });
    assert_exact(300_000, |t| {
        Chain::tempered(t, |heat| blocks(t, heat, 2, 1), &temperatures, 0.3, 1).unwrap()
    });
}

/// MC3 written naively, with or without the ratio of neighbourhood sizes.
struct Naive {
    corrected: bool,
}

impl Kernel for Naive {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let mut graph = walker.graph().clone();
        let before = Neighbourhood::of(&graph);
        let change = before.moves(&graph).choose(walker.rng()).unwrap();
        graph.apply(change).unwrap();
        let ratio = before.size() as f64 / Neighbourhood::of(&graph).size() as f64;
        let changes =
            Vec::from_iter((0..graph.nodes()).map(|node| (node, graph.parents(node).clone())));
        walker.propose(&changes, if self.corrected { ratio.ln() } else { 0.0 })
    }
}

#[test]
fn the_check_catches_a_missing_hastings_factor() {
    let target = Target::prior_only(flat(4)).unwrap();
    let distance = |corrected| {
        chain_distance(&mut Chain::new(&target, Naive { corrected }, 1), &target, 500_000)
    };
    assert!(distance(true) < TOLERANCE);
    assert!(distance(false) > TOLERANCE);
}

#[test]
fn the_check_catches_blocks_weighed_at_the_wrong_temperature() {
    let target = target(15, flat(4));
    let mut chain = Chain::new(&target, blocks(&target, Heat::at(1.2), 3, 1), 1);
    assert!(chain_distance(&mut chain, &target, 400_000) > TOLERANCE);
}
