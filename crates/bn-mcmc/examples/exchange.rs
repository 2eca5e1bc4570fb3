//! A new kernel, in which two variables trade places: `cargo run --example exchange`.

use std::error::Error;

use bn_graph::{Node, Timing};
use bn_mcmc::{Inference, Kernel, Method, SamplerSettings, Target, Walker};
use bn_prior::{Base, Prior};
use bn_score::{Column, ScoreSettings, Table, Values};
use rand::RngExt;

/// Proposes that two variables trade places in the graph. Where two columns measure nearly the same
/// thing, single-edge moves would take many steps to do that.
struct Exchange;

impl Kernel for Exchange {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        let nodes = walker.graph().nodes();
        let [a, b] = [(); 2].map(|()| walker.rng().random_range(0..nodes));
        let other = |&node: &Node| match node {
            _ if node == a => b,
            _ if node == b => a,
            _ => node,
        };
        let parents = |node| walker.graph().parents(other(&node)).iter().map(other).collect();
        let changes = Vec::from_iter((0..nodes).map(|node| (node, parents(node))));
        // The same pair undoes the move, so the Hastings ratio is 1.
        walker.propose(&changes, 0.0)
    }
}

/// Made-up rows.
fn target() -> Result<Target, Box<dyn Error>> {
    let table = Table::new(vec![
        Column::new("EGF", Values::coded(2, vec![0, 0, 0, 0, 1, 1, 1, 1, 1, 1])),
        Column::new("EGFR", Values::coded(3, vec![0, 0, 0, 1, 1, 2, 2, 2, 1, 2])),
        Column::new("SHC", Values::coded(2, vec![0, 1, 0, 0, 0, 1, 1, 1, 1, 1])),
        Column::new("GAP", Values::coded(2, vec![0, 0, 0, 1, 1, 1, 0, 1, 1, 1])),
    ])?;
    let score = ScoreSettings::default().build(&table)?;
    Ok(Target::new(score, Prior::new(4, Timing::Static, Base::Fair))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    // On so few variables `auto` would sum exactly, and never call a kernel.
    let settings = SamplerSettings::default().with_method(Method::Gibbs);
    let inference = Inference::new(&target()?, &[], &settings)?;
    let posterior = inference.with_kernel(|| Exchange).finish()?;
    for (edge, estimate) in posterior.edges.iter() {
        println!("{} -> {}  {:.3}", edge.from, edge.to, estimate.probability);
    }
    Ok(())
}

#[test]
fn agrees_with_enumeration() -> Result<(), Box<dyn Error>> {
    let extend = |inference: Inference| inference.with_kernel(|| Exchange);
    bn_mcmc::testing::assert_matches_enumeration(&target()?, extend);
    Ok(())
}

/// The default sampler's own moves could hide a bias, so this pairs it with the weakest of them.
#[test]
fn keeps_the_posterior_invariant() -> Result<(), Box<dyn Error>> {
    let target = target()?;
    let mut chain = bn_mcmc::Chain::new(&target, (bn_mcmc::Toggles, Exchange), 1);
    assert!(bn_mcmc::testing::chain_distance(&mut chain, &target, 1_000_000) < 0.025);
    Ok(())
}
