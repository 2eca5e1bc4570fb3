//! Lattices against enumeration.

use bn_graph::{Dag, ParentSet, Timing};
use bn_prior::{Base, Prior};
use bn_score::{Column, ScoreSettings, Table, Values};
use hashbrown::{HashMap, HashSet};
use rand::{RngExt, SeedableRng};

use super::*;
use crate::tables::{Catalogue, SetWeights, for_each_superset, optional_parents};
use crate::testing::enumerate;
use crate::{Heat, Target};

const RANKS: [Node; 4] = [2, 0, 3, 1];

/// Simulated: two causes of one effect, which causes a fourth variable. The tables hold every set.
fn collider(rows: usize) -> (Target, Catalogue) {
    let mut rng = Generator::seed_from_u64(1);
    let mut values = vec![Vec::new(); 4];
    for _ in 0..rows {
        let [a, b, c, d] = std::array::from_fn(|_| rng.random::<f64>());
        let row = [a, b, a + b + c, a + b + c + d];
        values.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
    }
    let column = |(node, values)| Column::new(format!("x{node}"), Values::Continuous(values));
    let table = Table::new(values.into_iter().enumerate().map(column).collect()).unwrap();
    let score = ScoreSettings::default().build(&table).unwrap();
    let target = Target::new(score, Prior::new(4, Timing::Static, Base::Sparse)).unwrap();
    let scored = Vec::from_iter((0..4).map(|node| {
        let mut sets = Vec::new();
        let candidates = optional_parents(target.prior(), node);
        for_each_superset(&ParentSet::new(), &candidates, 3, &mut |set| {
            sets.push((set.clone(), target.score().score(node, set)));
            true
        });
        sets
    }));
    let scored = scored.iter().map(|sets| sets.iter().map(|(set, score)| (set, *score)));
    let catalogue = Catalogue::new(SetWeights::new(&target, Heat::COLD, &[]), scored);
    (target, catalogue)
}

/// The posterior probability of each path.
fn paths(target: &Target, region: &Region<'_>) -> HashMap<Path, f64> {
    let mut paths = HashMap::new();
    for (graph, probability) in enumerate(target) {
        *paths.entry(region.path(&graph)).or_default() += probability;
    }
    paths
}

#[test]
fn the_weight_of_a_path_is_that_of_its_graphs() {
    let ((target, catalogue), region) = (collider(12), Region::new(&RANKS, &Dag::new(4)));
    let ratios = Vec::from_iter(paths(&target, &region).iter().map(|(path, probability)| {
        let member = |(&node, window): (&Node, Window)| {
            window.log_weight(|within| region.log_total(&catalogue.tables()[node], within))
        };
        RANKS.iter().zip(Window::along(path)).map(member).sum::<f64>() - probability.ln()
    }));
    assert!(ratios.len() == 24 && ratios.iter().all(|ratio| (ratio - ratios[0]).abs() < 1e-6));
}

#[test]
fn a_full_lattice_draws_paths_about_as_the_posterior_does() {
    let ((target, catalogue), region) = (collider(12), Region::new(&RANKS, &Dag::new(4)));
    let (all, none) = ((1..16).collect(), HashSet::new());
    let lattice = Lattice::new(&region, catalogue.tables(), all, &none, 1000, &|| false).unwrap();
    let error = |(path, probability): (&Path, &f64)| {
        (lattice.log_chance(path).map_or(0.0, f64::exp) - probability).abs()
    };
    let distance = paths(&target, &region).iter().map(error).sum::<f64>() / 2.0;
    assert!(distance < 0.02, "{distance}");
}

#[test]
fn an_unlikely_path_stays_only_if_a_chain_has_taken_it() {
    let ((target, catalogue), region) = (collider(100), Region::new(&RANKS, &Dag::new(4)));
    let paths = paths(&target, &region);
    let (worst, _) = paths.iter().min_by(|a, b| a.1.total_cmp(b.1)).unwrap();
    let holds = |visited: HashSet<u64>| {
        let all = (1..16).collect();
        let lattice = Lattice::new(&region, catalogue.tables(), all, &visited, 8, &|| false);
        lattice.unwrap().log_chance(worst).is_some()
    };
    assert!(!holds(HashSet::new()) && holds(prefixes(worst).collect()));
}
