//! A new belief, that cascades are short: `cargo run --example path_length`.

use std::error::Error;

use bn_graph::{Dag, Timing};
use bn_mcmc::{SamplerSettings, Target, infer};
use bn_prior::{Base, Belief, Concordance, Prior};
use bn_score::{Column, ScoreSettings, Table, Values};

/// Minus the number of edges by which the longest path of a static graph exceeds a limit.
struct ShortPaths {
    limit: usize,
}

impl Concordance for ShortPaths {
    fn value(&self, graph: &Dag) -> f64 {
        let mut depths = vec![0_usize; graph.nodes()];
        for &node in graph.order() {
            depths[node] = graph.parents(node).iter().map(|&p| depths[p] + 1).max().unwrap_or(0);
        }
        let longest = depths.into_iter().max().unwrap_or(0);
        -(longest.saturating_sub(self.limit) as f64)
    }
}

/// Made-up rows in which each variable nearly copies the one before.
fn target(strength: f64) -> Result<Target, Box<dyn Error>> {
    let table = Table::new(vec![
        Column::new("RAS", Values::coded(2, vec![0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1])),
        Column::new("RAF", Values::coded(2, vec![0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1])),
        Column::new("MEK", Values::coded(2, vec![0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1])),
        Column::new("ERK", Values::coded(2, vec![0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1])),
    ])?;
    let belief = Belief::new("short paths", ShortPaths { limit: 2 }, strength)?;
    let prior = Prior::new(4, Timing::Static, Base::Sparse).with_belief(belief);
    Ok(Target::new(ScoreSettings::default().build(&table)?, prior)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let without = infer(&target(1.0)?, &[], &SamplerSettings::default())?;
    let with = infer(&target(20.0)?, &[], &SamplerSettings::default())?;
    println!("edge    without  with");
    for (edge, estimate) in with.edges.iter() {
        let (before, after) = (without.edges.get(edge).probability, estimate.probability);
        println!("{} -> {}  {before:.3}    {after:.3}", edge.from, edge.to);
    }
    Ok(())
}

#[test]
fn only_the_excess_counts() {
    let edges = [(3, 2), (2, 1), (1, 0), (3, 0)].map(|(from, to)| bn_graph::Edge::new(from, to));
    let graph = Dag::from_edges(4, Timing::Static, edges).unwrap();
    assert_eq!(
        [1, 2, 3, 4].map(|limit| ShortPaths { limit }.value(&graph)),
        [-2.0, -1.0, 0.0, 0.0]
    );
}

#[test]
fn agrees_with_enumeration() -> Result<(), Box<dyn Error>> {
    bn_mcmc::testing::assert_matches_enumeration(&target(20.0)?, |inference| inference);
    Ok(())
}
