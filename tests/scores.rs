//! Local scores and equivalence classes against values computed by other programs.

mod common;

use bn_graph::{Cpdag, Dag, Edge, ParentSet, Timing, Variables};
use bn_score::{ExtensionCache, ScoreCache, ScoreSettings};

fn check(expected: &str, data: &str, settings: &str) {
    let table = common::table(&format!("scores/{data}.csv"));
    let score = toml::from_str::<ScoreSettings>(settings).unwrap().build(&table).unwrap();
    let mut cache = ScoreCache::new(score.clone(), 2000);
    let extensions = ExtensionCache::new(score.clone(), 5000);
    let variables = Variables::new(table.names()).unwrap();
    let records = common::records(&format!("scores/{expected}.csv"));
    assert!(records.len() > 100);
    for record in records {
        let node = variables.node(&record[0]).unwrap();
        let parents: ParentSet = record[1].split('+').filter_map(|p| variables.node(p)).collect();
        let mut values = vec![score.score(node, &parents), cache.score(node, &parents)];
        values
            .extend(parents.iter().map(|&last| extensions.get(node, &parents.without(last))[last]));
        for value in values {
            let error = value - record[2].parse::<f64>().unwrap();
            assert!(error.abs() < 1e-9, "{expected} {settings} {record:?}: off by {error}");
        }
    }
    assert!(cache.entries() < 40, "the cache outgrew its bound");
}

#[test]
fn categorical_scores_match() {
    check("bdeu_iss1", "discrete", "kind = 'bdeu'");
    check("bdeu_iss10", "discrete", "kind = 'bdeu'\ness = 10");
    check("k2", "discrete", "kind = 'k2'");
    check("mbde_iss1", "discrete_interventions", "kind = 'bdeu'");
    check("mbde_iss10", "discrete_interventions", "kind = 'bdeu'\ness = 10");
}

#[test]
fn gaussian_scores_match() {
    check("bge_std_nu0", "gaussian", "kind = 'bge'");
    check("bge_std_nu0_am3_aw12", "gaussian", "kind = 'bge'\nalpha_mu = 3\nalpha_w = 12");
    check("bge_raw_nu0", "gaussian", "kind = 'bge'\nstandardise = false");
    check("bge_raw_numean", "gaussian", "kind = 'bge'\nstandardise = false\nprior_mean = 'sample'");
}

#[test]
fn the_default_score_without_ranks_is_bge_on_measurements() {
    check("bge_std_nu0", "gaussian", "ranks = false");
    check("bge_raw_nu0", "gaussian", "ranks = false\nstandardise = false");
}

#[test]
fn equivalence_classes_match() {
    let records = common::records("scores/cpdag.csv");
    assert_eq!(records.len(), 30);
    for record in records {
        let edges = |column: usize, arrow: char| {
            let node = |name: &str| name[1..].parse::<usize>().unwrap() - 1;
            let ends = record[column].split(' ').filter_map(|edge| edge.split_once(arrow));
            let edge = |(from, to)| Edge::new(node(from), node(to));
            let canonical = |e: Edge| if arrow == '-' { e.min(e.reversed()) } else { e };
            let mut edges = Vec::from_iter(ends.map(edge).map(canonical));
            edges.sort();
            edges
        };
        let graph = Dag::from_edges(record[1].parse().unwrap(), Timing::Static, edges(2, '>'));
        let class = Cpdag::of(&graph.unwrap());
        assert_eq!((class.compelled(), class.reversible()), (&*edges(3, '>'), &*edges(4, '-')));
    }
}
