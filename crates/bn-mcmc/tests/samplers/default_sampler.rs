//! The self-tuning sampler: its answers, its verdicts and its repeatability.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bn_graph::ParentSet;
use bn_mcmc::testing::edge_error;
use bn_mcmc::{Exact, Inference, Method, Posterior, SamplerSettings, infer};
use bn_score::{Cost, LocalScore};

use super::*;

fn settings(method: Method) -> SamplerSettings {
    SamplerSettings::default().with_method(method).with_precision(0.003)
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

#[test]
fn every_method_matches_enumeration() {
    let tempered = |method| settings(method).with_temperatures(Some(vec![1.0, 1.5, 2.5]));
    let prior_based = settings(Method::Mc3).with_proposal_strength(Some(4.0));
    let automatic = settings(Method::Gibbs).with_always_temper(true);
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
        let posterior = infer(&target, &[], &settings(Method::Gibbs).with_precision(0.01)).unwrap();
        assert!(posterior.converged && largest_error(&posterior, &target) < 0.04, "{rows} rows");
    }
}

#[test]
fn parents_that_matter_only_together_are_found() {
    let target = parities(13, 300, &[[0, 5, 9]]);
    let posterior = infer(&target, &[], &settings(Method::Gibbs).with_precision(0.01)).unwrap();
    assert!(posterior.converged && largest_error(&posterior, &target) < 0.04);
}

#[test]
fn threads_and_resuming_change_nothing() {
    let believing = target(200, with_whole_graph_beliefs(flat(9)));
    let tempered = settings(Method::Gibbs).with_always_temper(true);
    for (target, settings) in [
        (&believing, settings(Method::Mc3)),
        (&believing, tempered),
        (&modes::band(), settings(Method::Gibbs)),
    ] {
        let queries = [feature(target.nodes(), "X0 ~> X8")];
        let (target, settings) = (target.clone(), settings.with_iterations(Some(3000)));
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| infer(&target, &queries, &settings).unwrap())
        };
        let mut inference = Inference::new(&target, &queries, &settings).unwrap();
        while !inference.step(&|| false).finished {
            inference.step(&|| true);
            let saved = postcard::to_vec(&inference.checkpoint()).unwrap();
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
        let posterior =
            infer(&target, &[], &settings(Method::Gibbs).with_iterations(Some(iterations)))
                .unwrap();
        assert!(!posterior.converged && !posterior.diagnostics.unwrap().in_doubt.is_empty());
    }
}

/// Any of three variables is the parity of the other two, and single moves seldom change which.
#[test]
fn chains_stuck_apart_never_converge() {
    let settings = settings(Method::Mc3).with_iterations(Some(200_000)).with_precision(0.5);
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
        infer(&target, &[], &SamplerSettings::default().with_precision(precision)).unwrap()
    };
    let runs = [run(0.05), run(1e-6)];
    assert_eq!(
        runs.each_ref().map(|run| (run.method, run.converged)),
        [(Method::Gibbs, true), (Method::Exact, true)]
    );
    let (pooled, _) = Posterior::pool(&runs, 1e-6).unwrap();
    assert!(pooled.converged && largest_error(&pooled, &target) < 1e-12);
}

/// A score that takes far longer over sets of `LARGE` parents than it says, and rules them out.
struct Sluggish {
    target: Target,
    has_met_large: AtomicBool,
}

const LARGE: usize = 7;

impl LocalScore for Sluggish {
    fn nodes(&self) -> usize {
        self.target.nodes()
    }

    fn score(&self, node: usize, parents: &ParentSet) -> f64 {
        if parents.len() != LARGE {
            return self.target.score().score(node, parents) - 3.0 * parents.len().pow(3) as f64;
        }
        self.has_met_large.store(true, Ordering::Relaxed);
        std::thread::sleep(Duration::from_millis(2));
        f64::NEG_INFINITY
    }

    fn cost(&self) -> Cost {
        Cost::one_by_one(3000.0, self.nodes())
    }
}

#[test]
fn a_sum_that_is_cut_short_or_overruns_leaves_a_sampled_result() {
    let score = Arc::new(Sluggish { target: target(200, flat(13)), has_met_large: false.into() });
    let target = Target::new(score.clone(), flat(13)).unwrap();
    let settings = SamplerSettings::default().with_max_time(1.0).with_precision(0.05);
    let mut inference = Inference::new(&target, &[], &settings).unwrap();
    inference.run(&|| score.has_met_large.load(Ordering::Relaxed), |_, _| {});
    assert_eq!(inference.posterior().map(|posterior| posterior.method), Some(Method::Gibbs));
    inference.run(&|| false, |_, _| {});
    let posterior = inference.posterior().unwrap();
    assert_eq!((posterior.method, posterior.converged), (Method::Gibbs, true));
}

#[test]
fn only_an_impossible_edge_has_no_error() {
    let target =
        Target::new(Arc::new(modes::Band), flat(24).with_forbidden(&[Edge::new(0, 9)])).unwrap();
    let settings = settings(Method::Mc3).with_iterations(Some(200));
    let edges = infer(&target, &[], &settings).unwrap().edges;
    let unseen = (2..24).map(|from| edges.get(Edge::new(from, 1))).find(|e| e.probability == 0.0);
    assert!(unseen.unwrap().mcse > 0.0);
    assert_eq!([edges.get(Edge::new(0, 9)).mcse, edges.get(Edge::new(4, 4)).mcse], [0.0; 2]);
}
