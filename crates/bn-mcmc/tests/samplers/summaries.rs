//! What is read from a posterior: odds, compelled edges, pooling and diagnostics.

use bn_graph::Cpdag;
use bn_mcmc::testing::edge_error;
use bn_mcmc::{
    EdgeProbabilities, Estimate, Method, Mixing, Odds, Posterior, SamplerSettings, infer,
};

use super::*;

fn sample(target: &Target, seed: u64) -> Posterior {
    infer(target, &[], &SamplerSettings::default().with_method(Method::Gibbs).with_seed(seed))
        .unwrap()
}

#[test]
fn odds_are_bounded_where_a_feature_was_never_drawn() {
    let target = target(400, flat(5));
    let draws = sample(&target, 1).draws;
    let [forward, backward, never] =
        ["X0 -> X1", "X1 -> X0", "not * -> *"].map(|text| feature(5, text));
    let exact =
        probability(&target, |g| forward.holds(g)) / probability(&target, |g| backward.holds(g));
    let odds = draws.odds(&forward, &backward);
    assert!((odds.estimate.unwrap() / exact).ln().abs() < 0.2 && odds.lower < odds.upper.unwrap());
    let Odds { estimate: None, lower, upper: None } = draws.odds(&forward, &never) else {
        panic!()
    };
    assert!(lower > 20.0 && lower.is_finite());
    assert!((draws.odds(&never, &forward).upper.unwrap() * lower - 1.0).abs() < 1e-9);
    assert_eq!(draws.odds(&never, &never), Odds { estimate: None, lower: 0.0, upper: None });
    assert_eq!(Odds::exact(f64::NEG_INFINITY, f64::NEG_INFINITY), draws.odds(&never, &never));
}

#[test]
fn compelled_edges_and_best_graphs_match_enumeration() {
    let target = target(100, flat(4));
    let posterior = sample(&target, 1);
    for (edge, estimate) in posterior.compelled(&Default::default()).iter() {
        let expected = probability(&target, |graph| Cpdag::of(graph).compelled().contains(&edge));
        assert!((estimate.probability - expected).abs() < 0.03);
    }
    for ranked in posterior.draws.most_probable(3, None) {
        let expected =
            probability(&target, |graph| Ok(graph) == ranked.draw.graph.unpack().as_ref());
        assert!((ranked.probability.unwrap() / expected - 1.0).abs() < 0.05);
    }
}

#[test]
fn pooling_sharpens_runs_that_agree_and_exposes_those_that_do_not() {
    let believing = target(25, with_whole_graph_beliefs(flat(4)));
    let runs = [1, 2, 3].map(|seed| sample(&believing, seed));
    let (pooled, disagreements) = Posterior::pool(&runs, 0.01).unwrap();
    assert!(pooled.converged && disagreements.is_empty() && edge_error(&pooled, &believing) < 0.02);
    assert!(runs.iter().all(|run| pooled.worst_mcse() < run.worst_mcse()));
    let (pooled, disagreements) =
        Posterior::pool(&[runs[0].clone(), sample(&target(300, flat(4)), 4)], 0.01).unwrap();
    assert!(!pooled.converged && !disagreements.is_empty());
}

#[test]
fn a_poor_run_does_not_spoil_a_pool() {
    let (target, queries) = (target(60, flat(8)), [feature(8, "X0 ~> X7")]);
    let run = |method, iterations| {
        let settings = SamplerSettings::default()
            .with_method(method)
            .with_iterations(iterations)
            .with_seed(iterations.unwrap_or(1));
        infer(&target, &queries, &settings).unwrap()
    };
    let good = run(Method::Gibbs, None);
    let many = 3 * good.diagnostics.as_ref().unwrap().iterations;
    for poor in [run(Method::Gibbs, Some(3)), run(Method::Mc3, Some(many))] {
        assert!(poor.worst_mcse() > 3.0 * good.worst_mcse());
        let (pooled, _) = Posterior::pool(&[poor, good.clone()], 0.01).unwrap();
        assert!(pooled.converged && pooled.worst_mcse() < 1.05 * good.worst_mcse());
        assert_eq!((pooled.method, &pooled.draws), (Method::Gibbs, &good.draws));
        assert!((pooled.queries[0].probability - good.queries[0].probability).abs() < 0.01);
    }
}

#[test]
fn runs_further_apart_than_their_errors_allow_raise_the_pooled_error() {
    let (edge, template) = (Edge::new(0, 1), sample(&target(25, flat(4)), 1));
    let pooled = |gap: f64| {
        let runs = [0.5, 0.5 + gap].map(|probability| {
            let edges = vec![(edge, Estimate { probability, mcse: 0.01 })];
            Posterior { edges: EdgeProbabilities::new(4, edges), ..template.clone() }
        });
        let (pooled, _) = Posterior::pool(&runs, 0.01).unwrap();
        (pooled.converged, pooled.edges.get(edge).mcse)
    };
    assert!(matches!(pooled(0.02), (true, 0.007..0.0071)));
    // Either run may be the right one, so two errors must reach both.
    assert!(matches!(pooled(0.056), (false, 0.014..0.028)));
}

/// Expected values are from ArviZ 0.23.4: `rhat(x)`, `ess(x, method="bulk")` and `ess(x, method="tail")`.
#[test]
fn diagnostics_match_arviz() {
    for (memory, shift, length, expected) in [
        (0.0, 0.0, 200, [0.9983799852, 683.90905515, 730.31897266]),
        (0.9, 0.0, 501, [1.0122715172, 147.52344722, 241.64884007]),
        (-0.6, 0.0, 100, [1.0008628642, 1040.82399653, 357.94235208]),
        (0.5, 8.0, 64, [1.5761685175, 7.87641764, 30.47132016]),
    ] {
        let mut state = 1_u64;
        let chain = |index: usize| {
            let step = |level: &mut f64, _| {
                state = state * 48_271 % 2_147_483_647;
                *level = memory * *level + (state % 21) as f64 - 10.0;
                Some((*level + shift * index as f64).floor())
            };
            (0..length).scan(0.0, step).collect()
        };
        let mixing = Mixing::of(&Vec::from_iter((0..4).map(chain))).unwrap();
        for (value, expected) in
            [mixing.r_hat, mixing.bulk_ess, mixing.tail_ess].into_iter().zip(expected)
        {
            assert!((value / expected - 1.0).abs() < 1e-8, "{mixing:?}");
        }
    }
}
