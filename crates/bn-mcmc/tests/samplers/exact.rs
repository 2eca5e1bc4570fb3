//! The exact method.

use std::collections::HashMap;

use bn_graph::{Edge, PackedDag, Timing};
use bn_mcmc::testing::{edge_error, enumerate};
use bn_mcmc::{Error, Exact, Generator, Method, Obstacle, SamplerSettings, Target, infer};
use bn_prior::{Base, Prior};
use rand::SeedableRng;

use super::*;

fn targets() -> Vec<Target> {
    let backwards = [(2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1)].map(|(a, b)| Edge::new(a, b));
    let mut targets = small_targets();
    targets.push(target(40_000, flat(5)));
    targets.push(target(30, flat(5).with_forbidden(&backwards)));
    targets.push(target(30, constrained(Prior::new(3, Timing::Dynamic, Base::Fair))));
    targets
}

#[test]
fn edges_queries_and_evidence_match_enumeration() {
    let settings = SamplerSettings::default().with_method(Method::Exact);
    for target in targets() {
        let expressions = ["X0 -> X1 -> X2", "X0 -- X2 or not X1 -> X2", "X0 ~> X2"];
        let queries = expressions.map(|expression| feature(target.nodes(), expression));
        let posterior = infer(&target, &queries, &settings).unwrap();
        assert!(posterior.converged && edge_error(&posterior, &target) < 1e-9);
        for (query, estimate) in queries.iter().zip(&posterior.queries) {
            assert!((estimate.probability - probability(&target, |g| query.holds(g))).abs() < 1e-9);
        }
        let best = &posterior.draws.most_probable(1, posterior.log_total)[0];
        let expected = probability(&target, |graph| PackedDag::from(graph) == best.draw.graph);
        assert!((best.probability.unwrap() - expected).abs() < 1e-9);
    }
}

#[test]
fn draws_follow_the_posterior() {
    const DRAWS: usize = 200_000;
    for target in targets() {
        let mut shares = HashMap::<PackedDag, f64>::new();
        for (graph, _) in
            Exact::new(&target, &|| false).unwrap().draws(DRAWS, &mut Generator::seed_from_u64(1))
        {
            *shares.entry(graph.into()).or_default() += 1.0 / DRAWS as f64;
        }
        let gap = |(graph, p): (Dag, f64)| (p - shares.get(&graph.into()).unwrap_or(&0.0)).max(0.0);
        assert!(enumerate(&target).into_iter().map(gap).sum::<f64>() < 0.025);
    }
}

#[test]
fn a_rare_feature_keeps_its_relative_accuracy() {
    let target = target(2000, flat(5));
    let rare = feature(5, "X4 -> X0 -> X3 and not X0 -- X1");
    let expected = probability(&target, |graph| rare.holds(graph));
    let log = Exact::new(&target, &|| false).unwrap().log_probability(&rare, &|| false).unwrap();
    assert!(expected < 1e-30 && (log.unwrap() - expected.ln()).abs() < 1e-8);
}

#[test]
fn a_path_on_many_nodes_is_answered_from_draws() {
    let queries = ["X0 ~> X1", "X0 -> X1"].map(|expression| feature(8, expression));
    let only_direct = Vec::from_iter((2..8).map(|from| Edge::new(from, 1)));
    let posterior =
        infer(&target(40, flat(8).with_forbidden(&only_direct)), &queries, &Default::default())
            .unwrap();
    let [path, edge] = posterior.queries[..] else { panic!("two queries") };
    assert!(posterior.method == Method::Exact && path.mcse > 0.0 && edge.mcse == 0.0);
    assert!((path.probability - edge.probability).abs() < 4.0 * path.mcse);
}

#[test]
fn refusals_say_why() {
    let obstacle = |prior| match Exact::new(&Target::prior_only(prior).unwrap(), &|| false) {
        Err(Error::NotExact(obstacle)) => obstacle,
        _ => panic!("no refusal"),
    };
    assert_eq!(obstacle(flat(30).with_max_parents(1)), Obstacle::Variables(30));
    assert!(matches!(
        obstacle(Prior::new(40, Timing::Dynamic, Base::Flat)),
        Obstacle::ParentSets(_)
    ));
    assert!(matches!(obstacle(with_whole_graph_beliefs(flat(7))), Obstacle::WholeGraph { .. }));
}
