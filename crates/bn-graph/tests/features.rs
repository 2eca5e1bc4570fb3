//! The expression language.

use bn_graph::*;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

fn variables() -> Variables {
    let mut variables = Variables::new(["A", "MEK1-2.p", "MEK (α)", "D"]).unwrap();
    variables.add_inert("flat").unwrap();
    variables.add_class("mek", &["MEK*"]).unwrap();
    variables
}

#[test]
fn expressions_mean_what_the_manual_says() {
    let graph =
        Dag::from_edges(4, Timing::Static, [Edge::new(0, 1), Edge::new(2, 3), Edge::new(1, 2)])
            .unwrap();
    for (expression, expected) in [
        ("A->MEK1-2.p", true),
        ("A -> mek and mek -> D", true),
        ("A -> mek -> D", false),
        ("A -> mek -> mek -> D", true),
        ("A ~> D", true),
        ("D ~> A or A ~> A", false),
        (r#"D -- "MEK (α)""#, true),
        ("A -> D and A -> D or A -> mek", true),
        ("not A -> mek and A -> D", false),
        ("not (A -> mek and A -> D)", true),
        ("* -- flat", false),
    ] {
        let feature = Feature::parse(expression, &variables()).unwrap();
        assert_eq!(feature.holds(&graph), expected, "{expression}");
    }
}

#[test]
fn faults_name_their_cause() {
    for (expression, message) in [
        ("A -> mekk", "did you mean \"mek\""),
        ("A ->", "a variable or a class at character 5"),
        ("(A -> D", "`)`"),
        ("MEK (α) -> D", "needs quotes"),
        ("A -> \"D", "closing quote"),
        ("A -> X*", "matches no variable"),
        (&"(".repeat(100_000), "nests deeper"),
    ] {
        let error = Feature::parse(expression, &variables()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn edge_lists_need_no_quotes() {
    let (from, to) = parse_edge_pattern("MEK (α) -> mek", &variables()).unwrap();
    assert_eq!((from, to), (NodeSet::of(4, [2]), NodeSet::of(4, [1, 2])));
    assert!(parse_edge_pattern("A -> D -> A", &variables()).is_err());
}

#[test]
fn cases_partition_the_graphs_that_have_the_feature() {
    for expression in ["A -> mek -> D", "not (A -- D or mek -> A) and not D -> mek", "flat -> A"] {
        let feature = Feature::parse(expression, &variables()).unwrap();
        let cases = feature.cases(4, 64).unwrap();
        for_each_dag(4, Timing::Static, |graph| {
            let covers = |case: &&Case| {
                case.present.iter().all(|&e| graph.has(e))
                    && !case.absent.iter().any(|&e| graph.has(e))
            };
            assert_eq!(cases.iter().filter(covers).count(), usize::from(feature.holds(graph)));
        });
    }
    assert!(Feature::parse("A ~> D", &variables()).unwrap().cases(4, 64).is_none());
}

#[test]
fn random_text_never_panics_and_survives_quoting_as_a_name() {
    let pieces =
        ["A", "mek", "->", "~>", "--", "(", ")", " not ", " or ", "\"", "'", "\\", "α", " "];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..5000 {
        let length = rng.random_range(0..9);
        let text: String = (0..length).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        let _ = (Feature::parse(&text, &variables()), parse_edge_pattern(&text, &variables()));
        let named = Variables::new([text.as_str(), "other"]).unwrap();
        let (from, _) = parse_edge_pattern(&format!("{} -> other", quote(&text)), &named).unwrap();
        assert!(from.contains(0), "{text}");
    }
}
