//! The self-tuning sampler: its answers, its verdicts and its repeatability.

use std::sync::Arc;

use bn_graph::ParentSet;
use bn_mcmc::testing::edge_error;
use bn_mcmc::{Exact, Inference, Method, Posterior, SamplerSettings, infer};
use bn_score::{Cost, LocalScore};

use super::*;

fn settings(method: Method) -> SamplerSettings {
    SamplerSettings { method, precision: 0.003, ..Default::default() }
}

fn largest_error(posterior: &Posterior, target: &Target) -> f64 {
    let exact = Exact::new(target, &|| false).unwrap().edges().probabilities();
    posterior
        .edges
        .probabilities()
        .iter()
        .zip(exact)
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f64::max)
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

#[test]
fn every_method_matches_enumeration() {
    let tempered =
        |method| SamplerSettings { temperatures: Some(vec![1.0, 1.5, 2.5]), ..settings(method) };
    let prior_based = SamplerSettings { proposal_strength: Some(4.0), ..settings(Method::Mc3) };
    let automatic = SamplerSettings { always_temper: true, ..settings(Method::Gibbs) };
    let (gibbs, mc3) = (Method::Gibbs, Method::Mc3);
    for settings in
        [settings(gibbs), settings(mc3), prior_based, tempered(gibbs), tempered(mc3), automatic]
    {
        for target in small_targets() {
            let query = feature(target.nodes(), "X0 ~> X2");
            let posterior = infer(&target, std::slice::from_ref(&query), &settings).unwrap();
            let query_error =
                posterior.queries[0].probability - probability(&target, |g| query.holds(g));
            assert!(posterior.converged, "{settings:?}");
            assert!(edge_error(&posterior, &target).max(query_error.abs()) < 0.012, "{settings:?}");
            let ladder = posterior.diagnostics.unwrap().tempering;
            let is_tempered = settings.always_temper || settings.temperatures.is_some();
            assert_eq!(ladder.is_some_and(|ladder| ladder.round_trips > 0), is_tempered);
        }
    }
}

#[test]
fn grown_tables_give_the_exact_answer_on_thirteen_nodes() {
    for rows in [18, 3000] {
        let target = target(rows, flat(13));
        let posterior =
            infer(&target, &[], &SamplerSettings { precision: 0.01, ..settings(Method::Gibbs) })
                .unwrap();
        assert!(posterior.converged && largest_error(&posterior, &target) < 0.04, "{rows} rows");
    }
}

#[test]
fn parents_that_matter_only_together_are_found() {
    let target = parities(13, 300, &[[0, 5, 9]]);
    let posterior =
        infer(&target, &[], &SamplerSettings { precision: 0.01, ..settings(Method::Gibbs) })
            .unwrap();
    assert!(posterior.converged && largest_error(&posterior, &target) < 0.04);
}

#[test]
fn threads_and_resuming_change_nothing() {
    let (target, queries) =
        (target(200, with_whole_graph_beliefs(flat(9))), [feature(9, "X0 ~> X8")]);
    for settings in
        [settings(Method::Mc3), SamplerSettings { always_temper: true, ..settings(Method::Gibbs) }]
    {
        let settings = SamplerSettings { iterations: Some(3000), ..settings };
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| infer(&target, &queries, &settings).unwrap())
        };
        let mut inference = Inference::new(&target, &queries, &settings).unwrap();
        while !inference.step(&|| false).finished {
            inference.step(&|| true);
            let saved = postcard::to_stdvec(&inference.checkpoint()).unwrap();
            inference = Inference::resume(
                &target,
                &queries,
                &settings,
                postcard::from_bytes(&saved).unwrap(),
            )
            .unwrap();
        }
        assert!(on_threads(1) == on_threads(3) && on_threads(1) == inference.posterior().unwrap());
    }
}

#[test]
fn a_run_that_is_cut_short_says_so() {
    let target = target(200, flat(12));
    for iterations in [1, 30] {
        let posterior = infer(
            &target,
            &[],
            &SamplerSettings { iterations: Some(iterations), ..settings(Method::Gibbs) },
        )
        .unwrap();
        assert!(!posterior.converged && !posterior.diagnostics.unwrap().in_doubt.is_empty());
    }
}

/// Any of three variables is the parity of the other two, and single moves seldom change which.
#[test]
fn chains_stuck_apart_never_converge() {
    let settings =
        SamplerSettings { iterations: Some(200_000), precision: 0.5, ..settings(Method::Mc3) };
    let posterior = infer(&parities(6, 2000, &[[0, 1], [2, 3], [4, 5]]), &[], &settings).unwrap();
    let diagnostics = posterior.diagnostics.unwrap();
    assert!(!posterior.converged && diagnostics.disagreement > 0.3, "{diagnostics:?}");
    assert!(!diagnostics.in_doubt.is_empty());
}

#[test]
fn one_or_two_variables_give_a_result() {
    for (nodes, method) in
        [1, 2].into_iter().flat_map(|n| [Method::Exact, Method::Gibbs, Method::Mc3].map(|m| (n, m)))
    {
        let target = target(10, Prior::new(nodes, Timing::Static, Base::Sparse));
        let posterior = infer(&target, &[], &settings(method)).unwrap();
        assert!(posterior.converged && edge_error(&posterior, &target) < 0.012);
    }
}

/// A score that claims to be slow, so that the exact method does not look cheap.
struct Slow(Target);

impl LocalScore for Slow {
    fn nodes(&self) -> usize {
        self.0.nodes()
    }

    fn score(&self, node: usize, parents: &ParentSet) -> f64 {
        self.0.score().score(node, parents)
    }

    fn cost(&self) -> Cost {
        Cost { single: 7e5, ..self.0.score().cost() }
    }
}

#[test]
fn auto_turns_to_the_exact_method_if_sampling_is_slower() {
    let prior = || Prior::new(11, Timing::Static, Base::Sparse);
    let target = Target::new(Arc::new(Slow(target(30, prior()))), prior()).unwrap();
    let run = |precision| {
        infer(&target, &[], &SamplerSettings { precision, ..Default::default() }).unwrap()
    };
    let runs = [run(0.05), run(1e-6)];
    assert_eq!(
        runs.each_ref().map(|run| (run.method, run.converged)),
        [(Method::Gibbs, true), (Method::Exact, true)]
    );
    let (pooled, _) = Posterior::pool(&runs, 1e-6).unwrap();
    assert!(pooled.converged && largest_error(&pooled, &target) < 1e-12);
}
