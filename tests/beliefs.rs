//! Every kind of belief under every method, against enumeration by another program.

mod common;

use std::collections::BTreeMap;

use bn_graph::{Edge, Feature, Timing, Variables};
use bn_mcmc::{Method, SamplerSettings, Target, infer};
use bn_prior::{BeliefSettings, PriorSettings};
use bn_score::{ScoreKind, ScoreSettings};
use serde::Deserialize;

const CASES: [&str; 13] = [
    "class-links",
    "combined",
    "edges",
    "except",
    "fair",
    "feature",
    "flat",
    "hard",
    "in-degree",
    "network",
    "scale-free",
    "sparse",
    "weights",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    classes: BTreeMap<String, Vec<String>>,
    queries: BTreeMap<String, String>,
    score: ScoreSettings,
    prior: PriorSettings,
    belief: Vec<BeliefSettings>,
}

fn check(method: Method, proposal_strength: Option<f64>, tolerance: f64) {
    let settings = SamplerSettings::default()
        .with_method(method)
        .with_proposal_strength(proposal_strength)
        .with_precision(0.002);
    let table = common::table("beliefs/cells.csv");
    for name in CASES {
        let text =
            std::fs::read_to_string(common::oracle(&format!("beliefs/{name}.toml"))).unwrap();
        let mut case: Case = toml::from_str(&text).unwrap();
        // The other program used BDeu throughout.
        case.score.kind = Some(ScoreKind::Bdeu);
        let mut variables = Variables::new(table.names()).unwrap();
        case.classes
            .iter()
            .for_each(|(class, members)| variables.add_class(class, members).unwrap());
        let mut prior = case.prior.build(&variables, Timing::Static).unwrap();
        for belief in &case.belief {
            prior = prior.with_belief(belief.build(&variables, Timing::Static, &[]).unwrap());
        }
        let target = Target::new(case.score.build(&table).unwrap(), prior).unwrap();
        let queries = Vec::from_iter(
            case.queries.values().map(|text| Feature::parse(text, &variables).unwrap()),
        );
        let posterior = infer(&target, &queries, &settings).unwrap();
        assert!(posterior.converged, "{name}");
        for record in common::records(&format!("beliefs/{name}.expected.csv")) {
            let node = |name| variables.node(name).unwrap();
            let estimate = match record[0].split_once(" -> ") {
                Some((from, to)) => posterior.edges.get(Edge::new(node(from), node(to))),
                None => {
                    posterior.queries
                        [case.queries.keys().position(|key| *key == record[0]).unwrap()]
                }
            };
            let error = estimate.probability - record[1].parse::<f64>().unwrap();
            assert!(error.abs() < tolerance, "{name}, {}: off by {error}", &record[0]);
        }
    }
}

#[test]
fn exact() {
    check(Method::Exact, None, 1e-6);
}

#[test]
fn gibbs() {
    check(Method::Gibbs, None, 0.01);
}

#[test]
fn mc3() {
    check(Method::Mc3, None, 0.01);
}

#[test]
fn mc3_with_the_prior_based_proposal() {
    check(Method::Mc3, Some(4.0), 0.01);
}
