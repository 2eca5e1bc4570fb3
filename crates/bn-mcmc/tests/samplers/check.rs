//! The check of beliefs against enumeration.

use bn_graph::{Edge, Timing, for_each_dag};
use bn_mcmc::check::{Checker, MAX_AUTO_STRENGTH, Measured};
use bn_mcmc::testing::enumerate;
use bn_mcmc::{Error, Method, SamplerSettings, Target};
use bn_prior::{Base, Belief, EdgeWeights, InDegree, Prior};

use crate::{feature, flat, probability, target, with_whole_graph_beliefs};

fn edge_belief(weights: &[(usize, usize, f64)], strength: f64) -> Belief {
    let add = |sum: EdgeWeights, &(from, to, weight)| sum.plus(&[Edge::new(from, to)], weight);
    Belief::new("edges", weights.iter().fold(EdgeWeights::uniform(5, 0.0), add), strength).unwrap()
}

fn sparse() -> Prior {
    Prior::new(5, Timing::Static, Base::Sparse)
}

fn settings(method: Method) -> SamplerSettings {
    SamplerSettings::default().with_method(method).with_precision(0.02)
}

fn checker(target: &Target, method: Method) -> Checker<'static> {
    Checker::new(target, &[], &settings(method), &|| false).unwrap()
}

/// Each graph's log likelihood, log prior with all beliefs off, and concordances.
struct Listing(Vec<(f64, f64, Vec<f64>)>);

impl Listing {
    fn new(target: &Target) -> Self {
        let beliefs = target.prior().beliefs();
        let off =
            (0..beliefs.len()).fold(target.prior().clone(), |p, b| p.with_log_strength(b, 0.0));
        let mut graphs = Vec::new();
        for_each_dag(target.nodes(), target.timing(), |graph| {
            let concordances = beliefs.iter().map(|b| b.concordance().value(graph)).collect();
            graphs.push((target.score().score_graph(graph), off.log_weight(graph), concordances));
        });
        Self(graphs)
    }

    fn log_evidence(&self, log_strengths: &[f64]) -> f64 {
        let (mut joint, mut total) = (0.0, 0.0);
        for (likelihood, base, concordances) in &self.0 {
            let tilt: f64 = concordances.iter().zip(log_strengths).map(|(f, log)| f * log).sum();
            joint += (likelihood + base + tilt).exp();
            total += (base + tilt).exp();
        }
        f64::ln(joint / total)
    }
}

#[track_caller]
fn assert_near(found: Measured, expected: f64) {
    assert!((found.value - expected).abs() <= 1e-8 + 4.0 * found.mcse, "{found:?} vs {expected}");
    assert!(found.mcse < 0.25, "{found:?}");
}

#[test]
fn evidence_and_prior_probabilities_match_enumeration() {
    let few_edges = Belief::new("few edges", EdgeWeights::uniform(5, -1.0), 20.0).unwrap();
    let edgewise = flat(5).with_belief(edge_belief(&[(0, 1, 1.0), (4, 0, 2.0)], 8.0));
    for prior in [edgewise.clone().with_belief(few_edges), with_whole_graph_beliefs(edgewise)] {
        let target = target(40, prior.clone());
        let listing = Listing::new(&target);
        let held = Vec::from_iter(prior.beliefs().iter().map(Belief::log_strength));
        let before = enumerate(&Target::prior_only(prior.clone()).unwrap());
        let after = enumerate(&target);
        for method in [Method::Auto, Method::Gibbs] {
            let mut checker = checker(&target, method);
            let check = checker.check().unwrap();
            assert!(checker.is_settled() && checker.is_exact() == (method == Method::Auto));
            // Graphs too rare to be visited in a few thousand draws add nothing to an error.
            let unseen = if checker.is_exact() { 0.0 } else { 2.5e-4 };
            for (index, (found, belief)) in check.beliefs.iter().zip(prior.beliefs()).enumerate() {
                let mut off = held.clone();
                off[index] = 0.0;
                let expected = listing.log_evidence(&held) - listing.log_evidence(&off);
                assert_near(found.log_bayes_factor.unwrap(), expected);
                for (found, graphs) in
                    [(found.prior_concordance, &before), (found.posterior_concordance, &after)]
                {
                    let mean = graphs.iter().map(|(g, p)| p * belief.concordance().value(g)).sum();
                    assert_near(Measured { mcse: found.mcse.max(unseen), ..found }, mean);
                }
            }
            for edge in (0..25).map(|pair| Edge::new(pair / 5, pair % 5)) {
                let found = check.prior_edges.get(edge);
                let expected = before.iter().filter(|(g, _)| g.has(edge)).map(|(_, p)| p).sum();
                let mcse = found.mcse.max(unseen);
                assert_near(Measured { value: found.probability, mcse }, expected);
            }
        }
    }
}

#[test]
fn the_errors_of_sampled_bayes_factors_are_calibrated() {
    let few_edges = Belief::new("few edges", EdgeWeights::uniform(5, -1.0), 30.0).unwrap();
    let target = target(40, flat(5).with_belief(few_edges));
    let evidence = |settings: &SamplerSettings| {
        let check = Checker::new(&target, &[], settings, &|| false).unwrap().check().unwrap();
        check.beliefs[0].log_bayes_factor.unwrap()
    };
    let exact = evidence(&settings(Method::Exact)).value;
    let sampled = |seed| evidence(&settings(Method::Gibbs).with_seed(seed));
    let squares = (0..30).map(sampled).map(|found| ((found.value - exact) / found.mcse).powi(2));
    let spread = (squares.sum::<f64>() / 30.0).sqrt();
    assert!((0.6..1.5).contains(&spread), "{spread}");
    assert_eq!(sampled(1), sampled(1));
}

#[test]
fn a_sweep_matches_enumeration() {
    let prior = sparse().with_belief(edge_belief(&[(0, 1, 1.0), (4, 0, 1.0)], 7.0));
    let (target, queries) = (target(40, prior.clone()), [feature(5, "X0 ~> X2")]);
    let listing = Listing::new(&target);
    for method in [Method::Exact, Method::Gibbs] {
        let mut checker = Checker::new(&target, &queries, &settings(method), &|| false).unwrap();
        let sweep = checker.sweep(0).unwrap();
        assert_eq!((sweep.len(), sweep[0].strength), (8, 1.0));
        for point in sweep {
            let log_strength = point.strength.ln();
            let expected = listing.log_evidence(&[log_strength]) - listing.log_evidence(&[0.0]);
            assert_near(point.log_bayes_factor, expected);
            let there =
                target.with_prior(prior.clone().with_log_strength(0, log_strength)).unwrap();
            let found =
                Measured { value: point.queries[0].probability, mcse: point.queries[0].mcse };
            assert_near(found, probability(&there, |graph| queries[0].holds(graph)));
        }
    }
}

#[test]
fn fitted_strengths_have_the_highest_evidence() {
    let mostly_right = edge_belief(&[(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0), (4, 0, 1.0)], 1.0);
    let few_parents = Belief::new("few parents", InDegree { limit: 1 }, 1.0).unwrap();
    let target = target(40, flat(5).with_belief(mostly_right).with_belief(few_parents));
    let listing = Listing::new(&target);
    let grid = || (0..=14).map(|step| MAX_AUTO_STRENGTH.ln() * f64::from(step) / 14.0);
    let pairs = grid().flat_map(|first| grid().map(move |second| [first, second]));
    let best = pairs.map(|pair| listing.log_evidence(&pair)).fold(f64::MIN, f64::max);
    for (method, slack) in [(Method::Exact, 0.01), (Method::Gibbs, 0.2)] {
        // The way up is a ridge with a slope of 0.1, which a precision of 0.02 cannot tell from 0.
        let settings = settings(method).with_precision(0.007);
        let mut checker = Checker::new(&target, &[], &settings, &|| false).unwrap();
        let fitted = checker.fit(&[0, 1]).unwrap();
        let found = listing.log_evidence(&[fitted[0].ln(), fitted[1].ln()]);
        assert!(found > best - slack, "{method}: {fitted:?} gives {found}, not {best}");
    }
}

#[test]
fn a_false_belief_is_switched_off_and_its_edges_are_overruled() {
    let wrong = edge_belief(&[(0, 1, -1.0), (1, 0, -1.0), (0, 4, 1.0)], 5.0);
    let target = target(400, sparse().with_forbidden(&[Edge::new(1, 0)]).with_belief(wrong));
    let mut checker = checker(&target, Method::Auto);
    let overruled = checker.check().unwrap().overruled;
    let found = Vec::from_iter(overruled.iter().map(|o| (o.edge.from, o.edge.to, o.likely)));
    assert_eq!(found, [(0, 1, false), (0, 4, true)]);
    assert_eq!(checker.fit(&[0]).unwrap(), [1.0]);
}

#[test]
fn silent_data_overrule_nothing_and_support_nothing() {
    let beliefs = [edge_belief(&[(1, 2, 1.0)], 2.0), edge_belief(&[(0, 4, 1.0)], 500.0)];
    let silent =
        Target::prior_only(beliefs.into_iter().fold(sparse(), Prior::with_belief)).unwrap();
    let check = checker(&silent, Method::Auto).check().unwrap();
    assert_eq!(check.overruled, []);
    let [finding] = check.belief_only.unwrap()[..] else { panic!("one edge is strong") };
    let found = (finding.edge, finding.belief, finding.direction_only);
    assert_eq!(found, (Edge::new(0, 4), Some(1), false));
}

#[test]
fn no_time_gives_no_answer() {
    let target = target(40, with_whole_graph_beliefs(flat(5)));
    let mut checker = Checker::new(&target, &[], &settings(Method::Gibbs), &|| true).unwrap();
    assert_eq!(checker.check(), Err(Error::Stopped));
    assert_eq!(checker.sweep(0), Ok(Vec::new()));
    assert!(!checker.is_settled());
}
