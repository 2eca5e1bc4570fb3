//! Searches on tables whose best graphs are known.

use bn_graph::{Edge, NodeSet, Timing};
use bn_prior::{Base, Prior};
use bn_score::{Column, ScoreKind, ScoreSettings, Table, Values};
use rand::SeedableRng;

use super::ascent::Ascent;
use super::flood::Flood;
use super::ordering::Ordering;
use super::*;
use crate::Heat;
use crate::tables::SetWeights;
use crate::testing::enumerate;

/// Simulated: two nearly equal measurements, their small difference, and an effect of that and of
/// a fifth variable. Neither of the first two says anything about the third alone.
fn difference() -> Target {
    let mut rng = Generator::seed_from_u64(1);
    let mut values = vec![Vec::new(); 5];
    for _ in 0..200 {
        let [shared, own, blur, cause, noise] = std::array::from_fn(|_| rng.random::<f64>());
        let row = [shared, shared + 0.03 * own, own + 0.3 * blur, own + cause + noise, cause];
        values.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
    }
    let column = |(node, values)| Column::new(format!("x{node}"), Values::Continuous(values));
    let table = Table::new(values.into_iter().enumerate().map(column).collect()).unwrap();
    let score = ScoreSettings::default().with_kind(Some(ScoreKind::Bge)).build(&table).unwrap();
    Target::new(score, Prior::new(5, Timing::Static, Base::Sparse)).unwrap()
}

#[test]
fn a_climb_by_pairs_finds_parents_that_help_only_together() {
    let (weights, landmarks) = (SetWeights::new(&difference(), Heat::COLD, &[]), vec![vec![]; 5]);
    let (mut ascent, allowed) = (Ascent::new(&weights, &landmarks), NodeSet::of(5, [0, 1]));
    let single = ascent.climb_from(2, Default::default(), &allowed);
    let pair = ascent.climb_by_pairs(2, single, &allowed);
    assert!(ascent.set(single).is_empty() && ascent.set(pair)[..] == [0, 1]);
}

#[test]
fn a_flood_from_one_order_reaches_the_best_graph_and_resumes_from_its_mark() {
    let (target, landmarks) = (difference(), vec![vec![]; 5]);
    let weights = SetWeights::new(&target, Heat::COLD, &[]);
    let (mut ascent, mut flood) = (Ascent::new(&weights, &landmarks), Flood::new(5));
    let start = Ordering::new(&mut ascent, vec![3, 2, 4, 0, 1], &Dag::new(5));
    start.placings().into_iter().for_each(|placing| flood.note(placing, &mut ascent));
    for _ in 0..32 {
        flood.weigh(&mut ascent);
        flood.frontier(&ascent).into_iter().for_each(|prefix| flood.explore(prefix, &mut ascent));
    }
    let weigh = |ordering: &Ordering| target.log_weight(&ordering.graph(&ascent));
    let all = enumerate(&target).into_iter().map(|(graph, _)| target.log_weight(&graph));
    let (best, found) = (all.fold(f64::MIN, f64::max), flood.cover(usize::MAX));
    assert!(weigh(&start) < best - 1.0 && found.iter().any(|order| weigh(order) > best - 1e-6));
    assert!(found.iter().any(|order| order.graph(&ascent).has(Edge::new(0, 2))));

    let (mut afresh, mut next) = (Ascent::new(&weights, &landmarks), Flood::new(5));
    next.restore(&flood.tidemark(usize::MAX, &ascent), &mut afresh, &|| false).unwrap();
    next.weigh(&mut afresh);
    assert!(
        (next.log_total() - flood.log_total()).abs() < 1e-3 && next.frontier(&afresh).is_empty()
    );
}

#[test]
fn a_search_ends_with_its_work_within_an_annealing_or_a_flood() {
    for (nodes, annealings) in [(70, 0.1), (60, 10.0)] {
        let target = Target::prior_only(Prior::new(nodes, Timing::Static, Base::Sparse)).unwrap();
        let (weights, landmarks) = (SetWeights::new(&target, Heat::COLD, &[]), vec![vec![]; nodes]);
        let (work, rng) =
            (annealings * Search::annealing_work(&target), Generator::seed_from_u64(1));
        let (mut search, mut modes) =
            (Search::new(&weights, &landmarks, work, rng, &|| false), Modes::default());
        search.run(&mut modes).unwrap();
        assert!(!modes.list.is_empty() && (work..1.2 * work).contains(&search.work_done()));
    }
}

#[test]
fn islands_find_the_best_graph_and_a_second_search_finds_no_new_mass() {
    let (target, landmarks) = (difference(), vec![vec![]; 5]);
    let weights = SetWeights::new(&target, Heat::COLD, &[]);
    let work = 200.0 * Search::annealing_work(&target);
    let search =
        |seed| Search::new(&weights, &landmarks, work, Generator::seed_from_u64(seed), &|| false);
    let mut modes = Modes::default();
    search(1).try_islands(&mut modes).unwrap();
    let all = enumerate(&target).into_iter().map(|(graph, _)| target.log_weight(&graph));
    assert!((modes.list[0].log_weight - all.fold(f64::MIN, f64::max)).abs() < 1e-6);

    search(2).run(&mut modes).unwrap();
    assert!(!search(3).run(&mut modes).unwrap().has_new_mass);
    modes.tidemark.log_total = modes.tidemark.log_total.map(|total| total - 0.1);
    assert!(search(4).run(&mut modes).unwrap().has_new_mass);
}
