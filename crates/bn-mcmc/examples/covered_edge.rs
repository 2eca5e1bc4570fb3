//! A new kernel, which moves between equivalent graphs: `cargo run --example covered_edge`.

use std::error::Error;

use bn_graph::{Edge, Timing};
use bn_mcmc::{Inference, Kernel, Method, SamplerSettings, Target, Walker};
use bn_prior::{Base, Prior};
use bn_score::{Column, ScoreSettings, Table, Values};
use rand::seq::IteratorRandom;

/// Picks an edge, and proposes to reverse it if it is covered: its ends have the same other
/// parents. The new graph implies the same independences.
struct ReverseCovered;

impl Kernel for ReverseCovered {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let edges = Vec::from_iter(walker.graph().edges());
        let Some(Edge { from, to }) = edges.into_iter().choose(walker.rng()) else { return false };
        let graph = walker.graph();
        let shared = graph.parents(to).without(from);
        if graph.timing() == Timing::Dynamic || shared != *graph.parents(from) {
            return false;
        }
        // The reversed edge is covered too, and is one of as many edges, so the Hastings ratio is 1.
        walker.propose(&[(from, shared.with(to)), (to, shared)], 0.0)
    }
}

/// Made-up rows. The K2 score tells equivalent graphs apart, so some reversals are rejected.
fn target() -> Result<Target, Box<dyn Error>> {
    let table = Table::new(vec![
        Column::new("EGF", Values::coded(2, vec![0, 0, 0, 0, 1, 1, 1, 1, 1, 1])),
        Column::new("EGFR", Values::coded(3, vec![0, 0, 0, 1, 1, 2, 2, 2, 1, 2])),
        Column::new("SHC", Values::coded(2, vec![0, 1, 0, 0, 0, 1, 1, 1, 1, 1])),
        Column::new("GAP", Values::coded(2, vec![0, 0, 0, 1, 1, 1, 0, 1, 1, 1])),
    ])?;
    let score = ScoreSettings { kind: Some("k2".parse()?), ..Default::default() }.build(&table)?;
    Ok(Target::new(score, Prior::new(4, Timing::Static, Base::Fair))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    // On so few variables `auto` would sum exactly, and never call a kernel.
    let settings = SamplerSettings { method: Method::Gibbs, ..Default::default() };
    let inference = Inference::new(&target()?, &[], &settings)?;
    let posterior = inference.with_kernel(|| ReverseCovered).finish();
    for (edge, estimate) in posterior.edges.iter() {
        println!("{} -> {}  {:.3}", edge.from, edge.to, estimate.probability);
    }
    Ok(())
}

#[test]
fn agrees_with_enumeration() -> Result<(), Box<dyn Error>> {
    let extend = |inference: Inference| inference.with_kernel(|| ReverseCovered);
    bn_mcmc::testing::assert_matches_enumeration(&target()?, extend);
    Ok(())
}

/// The default sampler's own moves could hide a bias, so this pairs it with the weakest of them.
#[test]
fn keeps_the_posterior_invariant() -> Result<(), Box<dyn Error>> {
    let target = target()?;
    let mut chain = bn_mcmc::Chain::new(&target, (bn_mcmc::Toggles, ReverseCovered), 1);
    assert!(bn_mcmc::testing::chain_distance(&mut chain, &target, 1_000_000) < 0.025);
    Ok(())
}
