//! Posteriors whose modes no block move can cross, and sets that no single step can reach.

use std::sync::Arc;

use bn_graph::{Node, ParentSet};
use bn_mcmc::{Inference, Method, Position, Posterior, Remedy, SamplerSettings, infer};
use bn_score::{Cost, LocalScore};

use super::*;

const NODES: usize = 24;
/// The probability of the mode whose edges lead to higher nodes.
const RISING: f64 = 0.75;

/// Each node wants the two nodes before it as parents, or the two after. A graph that turns in the
/// middle loses a node's whole reward, and turning all of it takes more nodes than a block has.
pub struct Band;

impl LocalScore for Band {
    fn nodes(&self) -> usize {
        NODES
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let within = |near: [Option<Node>; 2]| near.into_iter().flatten().filter(|&n| n < NODES);
        let before = ParentSet::from_iter(within([1, 2].map(|gap| node.checked_sub(gap))));
        let after = ParentSet::from_iter(within([1, 2].map(|gap| Some(node + gap))));
        let tilt = if node == NODES / 2 { (RISING / (1.0 - RISING)).ln() } else { 0.0 };
        match parents {
            _ if *parents == before => 40.0 + tilt,
            _ if *parents == after => 40.0,
            _ => -20.0 * parents.len() as f64,
        }
    }

    fn cost(&self) -> Cost {
        Cost::one_by_one(50.0, NODES)
    }
}

pub fn band() -> Target {
    Target::new(Arc::new(Band), flat(NODES).with_max_parents(2)).unwrap()
}

fn gibbs() -> SamplerSettings {
    SamplerSettings::default().with_method(Method::Gibbs)
}

/// The chains of `settings`, started in the mode that `is_rising` gives each.
fn started(settings: &SamplerSettings, is_rising: [bool; 4]) -> Posterior {
    let position = |(seed, is_rising): (u64, bool)| {
        let edges = (0..NODES)
            .flat_map(|to| (to.saturating_sub(2)..to).map(move |from| Edge::new(from, to)));
        let edges = edges.map(|edge| if is_rising { edge } else { edge.reversed() });
        let graph = Dag::from_edges(NODES, Timing::Static, edges).unwrap();
        Position { graph, generator: Generator::seed_from_u64(seed) }
    };
    let positions = (0..).zip(is_rising).map(position).collect();
    Inference::new(&band(), &[], settings)
        .unwrap()
        .starting_from(positions)
        .unwrap()
        .finish()
        .unwrap()
}

/// Whether the chains start apart, or all agree on the lesser mode.
#[test]
fn distant_modes_are_found_and_weighed() {
    for is_rising in [[true, false, false, true], [true, false, true, false], [false; 4]] {
        let posterior = started(&gibbs(), is_rising);
        let found = posterior.edges.get(Edge::new(10, 11)).probability;
        assert!(posterior.converged && (found - RISING).abs() < 0.04, "{is_rising:?}: {found}");
    }
}

#[test]
fn chains_in_two_modes_doubt_only_directions() {
    let settings = gibbs().with_method(Method::Mc3).with_iterations(Some(20_000));
    let doubts = started(&settings, [true, true, true, false]).doubts(settings.precision);
    assert_eq!((doubts.settled.len(), doubts.direction.len(), doubts.presence.len()), (0, 45, 0));
    assert!(
        doubts
            .direction
            .iter()
            .all(|link| link.edge.from < link.edge.to && link.probability > 0.99)
    );
    assert!(
        matches!(&doubts.remedies[..], [Remedy::FewerVariables(nodes)] if nodes.len() < NODES / 2)
    );

    let doubts = started(&settings, [true; 4]).doubts(settings.precision);
    assert_eq!((doubts.settled.len(), doubts.direction.len(), doubts.presence.len()), (45, 0, 0));
}

#[test]
fn four_parents_that_matter_only_together_are_found_among_forty() {
    let posterior = infer(&parities(39, 1000, &[[3, 17, 22, 31]]), &[], &gibbs()).unwrap();
    let group = [3, 17, 22, 31, 39];
    let edges =
        posterior.edges.iter().filter(|(e, _)| group.contains(&e.from) && group.contains(&e.to));
    let expected: f64 = edges.map(|(_, estimate)| estimate.probability).sum();
    assert!(posterior.converged && expected > 3.9, "{expected}");
    assert_eq!(posterior.diagnostics.unwrap().all_sets_up_to, Some(4));
}

#[test]
fn a_run_without_the_census_claims_only_the_sizes_that_it_scored() {
    let mut settings = gibbs();
    settings.precision = 0.05;
    let inference = Inference::new(&parities::<1>(40, 1000, &[]), &[], &settings).unwrap();
    let posterior = inference.without_census().finish().unwrap();
    assert!(posterior.converged && posterior.diagnostics.unwrap().all_sets_up_to < Some(4));
}
