//! Beliefs by hand-worked example, their counters against recomputation, and conflicts.

use bn_graph::{Dag, Edge, Timing, Variables};
use bn_prior::{Base, Belief, BeliefSettings, Prior, PriorError, PriorSettings, Strength};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn variables() -> Variables {
    let mut variables = Variables::new(["A1", "A2", "B1", "B2", "C"]).unwrap();
    variables.add_class("a", &["A*"]).unwrap();
    variables.add_class("b", &["B*"]).unwrap();
    variables
}

fn belief(text: &str, timing: Timing) -> Result<Belief, PriorError> {
    toml::from_str::<BeliefSettings>(text).unwrap().build(&variables(), timing, &[])
}

/// Each with its concordance on A1 -> B1 <- A2, C -> B1.
const BELIEFS: [(&str, f64); 7] = [
    ("kind = 'edges'\nlikely = ['a -> b', 'A1 -> B1']\nunlikely = ['C -> *']", 1.0),
    (
        "kind = 'edges'\nunlikely = ['* -> *']\nexcept = ['a -> b']\nweights = {'a -> B1' = 2.5}",
        4.0,
    ),
    ("kind = 'network'\nedges = ['A1 -> B1', 'B1 -> B2']", -1.0),
    ("kind = 'class-links'\nlinks = ['a -> b', 'b -> C']", 1.0),
    ("kind = 'in-degree'\nlimit = 1\nstrength = 3", -2.0),
    ("kind = 'scale-free'", 1.0),
    ("kind = 'feature'\nholds = 'a ~> b and not b -> C'", 1.0),
];

#[test]
fn concordances_match_worked_examples() {
    let graph =
        Dag::from_edges(5, Timing::Static, [0, 1, 4].map(|from| Edge::new(from, 2))).unwrap();
    for (text, expected) in BELIEFS {
        let value = belief(text, Timing::Static).unwrap().concordance().value(&graph);
        assert!((value - expected).abs() < 1e-12, "{text}: {value}");
    }
}

#[test]
fn the_incremental_prior_equals_the_product_of_its_beliefs() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for timing in [Timing::Static, Timing::Dynamic] {
        let beliefs = BELIEFS.map(|(text, _)| belief(text, timing).unwrap());
        let prior =
            beliefs.iter().cloned().fold(Prior::new(5, timing, Base::Flat), Prior::with_belief);
        let mut graph = Dag::empty(5, timing);
        let mut tally = prior.tally(&graph);
        for _ in 0..3000 {
            let edge = Edge::new(rng.random_range(0..5), rng.random_range(0..5));
            if graph.delete(edge).is_ok() {
                prior.count(&mut tally, edge, -1);
            } else if graph.add(edge).is_ok() {
                prior.count(&mut tally, edge, 1);
            }
            let local: f64 = (0..5).map(|node| prior.log_local(node, graph.parents(node))).sum();
            let direct: f64 =
                beliefs.iter().map(|b| b.log_strength() * b.concordance().value(&graph)).sum();
            assert!((local + prior.log_global(&graph, &tally) - direct).abs() < 1e-9);
            assert!(
                beliefs
                    .iter()
                    .all(|b| b.concordance().value(&graph) <= b.concordance().ceiling() + 1e-12)
            );
        }
    }
}

#[test]
fn conflicts_are_shown() {
    for (text, message) in [
        ("require = ['A1 -> B1', 'B1 -> C', 'C -> A1']", "cycle: A1 -> B1 -> C -> A1"),
        (
            "require = ['A1 -> B1']\nforbid = ['a -> b']",
            "`A1 -> B1` is both required and forbidden",
        ),
        ("require = ['a -> C']\nmax_parents = 1", "`A1 -> C`, `A2 -> C` exceed"),
        ("require = ['C -> C']", "to itself"),
        ("expected_edges = 0", "positive"),
        ("expected_edges = 3\nbase = 'flat'", "only to the sparse"),
    ] {
        let settings: PriorSettings = toml::from_str(text).unwrap();
        let error = settings.build(&variables(), Timing::Static).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    for (text, message) in [
        ("kind = 'edges'\nlikely = ['A1 -> C']\nunlikely = ['a -> *']", "`A1 -> C` is both"),
        ("kind = 'edges'\nweights = {'A1 -> C' = nan}", "weight"),
        ("kind = 'edges'", "needs"),
        ("kind = 'scale-free'\nstrength = 0.5", "at least 1"),
    ] {
        let error = belief(text, Timing::Static).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn settings_refuse_unknown_keys_and_survive_a_round_trip() {
    assert!(toml::from_str::<BeliefSettings>("kind = 'scale-free'\nlimit = 2").is_err());
    let auto: BeliefSettings = toml::from_str("kind = 'scale-free'\nstrength = 'auto'").unwrap();
    assert_eq!(auto.strength, Strength::Auto);
    assert_eq!(toml::from_str(&toml::to_string(&auto).unwrap()), Ok(auto));
}
