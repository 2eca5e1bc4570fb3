//! What every score must do, on simulated tables.

use std::sync::Arc;

use bn_graph::{Dag, Edge, ParentSet, Timing};
use bn_score::ScoreKind::{self, Bdeu, Bge, K2, Mixed, Regression};
use bn_score::{Column, LocalScore, ScoreSettings, Table, Transition, Values};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const KINDS: [ScoreKind; 5] = [Bdeu, K2, Bge, Regression, Mixed];

fn columns(kind: ScoreKind, width: usize, rows: usize, levels: u8) -> Vec<Column> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let column = |index: usize| {
        let values = if matches!(kind, Bdeu | K2) || (kind == Mixed && index.is_multiple_of(2)) {
            let levels = levels + index as u8 % 3;
            Values::coded(levels.into(), (0..rows).map(|_| rng.random_range(0..levels)).collect())
        } else {
            Values::Continuous((0..rows).map(|_| rng.random_range(-1.0..3.0)).collect())
        };
        Column::new(format!("X{index}"), values)
    };
    (0..width).map(column).collect()
}

fn build(kind: ScoreKind, table: &Table) -> Arc<dyn LocalScore> {
    let settings =
        ScoreSettings::default().with_kind(Some(kind)).with_standardise(false).with_ranks(false);
    settings.build(table).unwrap()
}

fn assert_close(first: f64, second: f64, kind: ScoreKind) {
    assert!((first - second).abs() < 1e-9 * (1.0 + first.abs()), "{kind}: {first} and {second}");
}

#[test]
fn extensions_equal_single_scores() {
    for kind in KINDS {
        for (rows, levels) in [(1, 2), (50, 20), (30_000, 2)] {
            let mut columns = columns(kind, 6, rows, levels);
            columns[0].forced = (0..rows).step_by(3).collect();
            let score = build(kind, &Table::new(columns).unwrap());
            for (node, parents) in [(0, vec![]), (1, vec![2]), (0, vec![1, 2, 3, 4])] {
                let (parents, mut scores) = (ParentSet::from(parents), [0.0; 6]);
                score.score_extensions(node, &parents, &mut scores);
                for extra in (0..6).filter(|extra| *extra != node && !parents.contains(extra)) {
                    assert_close(scores[extra], score.score(node, &parents.with(extra)), kind);
                }
            }
        }
    }
}

#[test]
fn large_counts_follow_the_gamma_function() {
    let codes = [vec![0; 70_000], vec![1; 600]].concat();
    let score = build(Bdeu, &Table::new(vec![Column::new("A", Values::coded(3, codes))]).unwrap());
    let rising = |alpha: f64, count: f64| libm::lgamma(alpha + count) - libm::lgamma(alpha);
    let expected = rising(1.0 / 3.0, 70_000.0) + rising(1.0 / 3.0, 600.0) - rising(1.0, 70_600.0);
    assert_close(score.score(0, &ParentSet::new()), expected, Bdeu);
}

#[test]
fn a_forced_row_counts_for_every_variable_but_its_own() {
    // Contrasts among levels come from all rows, so `mixed` takes one kind of column at a time.
    let pure = [Bdeu, K2, Bge, Regression].map(|kind| (kind, kind));
    for (kind, columns_of) in pure.into_iter().chain([(Mixed, Bdeu), (Mixed, Bge)]) {
        let mut columns = columns(columns_of, 4, 40, 2);
        let select = |c: &Column| Column::new(&c.name, c.values.select(10..40));
        let rest = build(kind, &Table::new(columns.iter().map(select).collect()).unwrap());
        let all = build(kind, &Table::new(columns.clone()).unwrap());
        columns[0].forced = (0..10).collect();
        columns[1].forced = (0..10).collect();
        let forced = build(kind, &Table::new(columns).unwrap());
        for (node, parents, twin) in [(0, [1, 2], &rest), (1, [2, 3], &rest), (2, [0, 1], &all)] {
            let parents = ParentSet::from_iter(parents);
            assert_close(forced.score(node, &parents), twin.score(node, &parents), kind);
        }
    }
}

#[test]
fn collinear_columns_and_too_few_rows_score_finitely() {
    for kind in KINDS {
        for rows in [0, 1, 2, 5, 30] {
            let mut columns = columns(kind, 9, rows, 2);
            columns[2].values = columns[1].values.clone();
            columns[3].values = columns[1].values.clone();
            columns[4].values = columns[4].values.select((0..rows).map(|_| 0));
            let settings = ScoreSettings::default().with_kind(Some(kind));
            let score = settings.build(&Table::new(columns).unwrap()).unwrap();
            for (node, size) in
                [1, 4].into_iter().flat_map(|node| (0..8).map(move |size| (node, size)))
            {
                let parents = (0..9).filter(|&other| other != node).take(size).collect();
                assert!(score.score(node, &parents).is_finite(), "{kind}, {rows} rows, {size}");
            }
        }
    }
}

#[test]
fn equivalent_graphs_score_alike() {
    for kind in [Bdeu, Bge, Mixed] {
        let score = build(kind, &Table::new(columns(kind, 3, 60, 2)).unwrap());
        let of = |edges: [(usize, usize); 2]| {
            let edges = edges.map(|(from, to)| Edge::new(from, to));
            score.score_graph(&Dag::from_edges(3, Timing::Static, edges).unwrap())
        };
        assert_close(of([(0, 1), (1, 2)]), of([(2, 1), (1, 0)]), kind);
        assert!((of([(0, 1), (1, 2)]) - of([(0, 1), (2, 1)])).abs() > 1e-3);
    }
}

#[test]
fn regression_finds_a_pure_interaction() {
    let numbers = |values: [f64; 4]| Values::Continuous(values.repeat(5));
    let columns = [[1., 1., -1., -1.], [1., -1., 1., -1.], [1., -1., -1., 1.]];
    let table = Table::new(columns.map(|c| Column::new("X", numbers(c))).into()).unwrap();
    let score = build(Regression, &table);
    let exact_fit = -1.5 * 21_f64.ln() - 10.0 * (19.0_f64 / 21.0).ln();
    assert_close(score.score(2, &vec![0, 1].into()), exact_fit, Regression);
    assert_close(
        score.score(2, &vec![0].into()),
        -0.5 * 21_f64.ln() - 10.0 * 19_f64.ln(),
        Regression,
    );
}

#[test]
fn a_time_course_scores_each_variable_on_the_row_before() {
    for kind in KINDS {
        let columns = columns(kind, 2, 20, 2);
        let shifted =
            |rows: std::ops::Range<usize>| Column::new("X", columns[1].values.select(rows));
        let by_hand = build(kind, &Table::new(vec![shifted(0..19), shifted(1..20)]).unwrap());
        let steps = (1..20).map(|after| Transition { before: after - 1, after }).collect();
        let dynamic = build(kind, &Table::new(columns).unwrap().with_transitions(steps).unwrap());
        let mut scores = [0.0; 2];
        dynamic.score_extensions(1, &ParentSet::new(), &mut scores);
        assert_close(scores[1], by_hand.score(1, &vec![0].into()), kind);
        assert_close(scores[1], dynamic.score(1, &vec![1].into()), kind);
    }
}

/// Every score of every set of parents, under the default.
fn all_scores(columns: Vec<Column>, node_of: impl Fn(usize) -> usize) -> Vec<f64> {
    let score = ScoreSettings::default().build(&Table::new(columns).unwrap()).unwrap();
    let mut scores = Vec::new();
    for (node, bits) in (0..5).flat_map(|node| (0..32).map(move |bits| (node, bits))) {
        let parents = (0..5).filter(|&other| other != node && bits >> other & 1 == 1);
        scores.push(score.score(node_of(node), &parents.map(&node_of).collect()));
    }
    scores
}

#[test]
fn the_default_score_ignores_how_a_table_is_written() {
    let mut columns = columns(Mixed, 5, 40, 2);
    // Two rare levels, and two that tie as the commonest.
    columns[2].values = Values::coded(4, [[0; 18].as_slice(), &[1; 18], &[2, 3, 3, 2]].concat());
    columns[1].forced = (0..8).collect();
    let expected = all_scores(columns.clone(), |node| node);

    let changes: [fn(&Column) -> Column; 4] = [
        |column| column.select(&Vec::from_iter((0..40).map(|row| row * 7 % 40))),
        |column| match column.numbers() {
            Some(values) => {
                let values = values.iter().map(|value| 1e3 * (5.0 * value).exp()).collect();
                Column { values: Values::Continuous(values), ..column.clone() }
            }
            None => column.clone(),
        },
        |column| match &column.values {
            Values::Categorical { levels, codes } => {
                let codes = codes.iter().map(|code| levels.len() as u8 - 1 - code).collect();
                Column { values: Values::coded(levels.len(), codes), ..column.clone() }
            }
            _ => column.clone(),
        },
        |column| match &column.values {
            Values::Categorical { levels, codes } if levels.len() == 2 => {
                let values = codes.iter().map(|&code| 3.5 - f64::from(code)).collect();
                Column { values: Values::Continuous(values), ..column.clone() }
            }
            _ => column.clone(),
        },
    ];
    let changed =
        changes.map(|change| all_scores(columns.iter().map(change).collect(), |node| node));
    columns.reverse();
    for scores in changed.into_iter().chain([all_scores(columns, |node| 4 - node)]) {
        scores
            .into_iter()
            .zip(&expected)
            .for_each(|(found, &known)| assert_close(found, known, Mixed));
    }
}

#[test]
fn the_default_score_is_a_difference_of_set_scores_on_every_kind_of_table() {
    for kind in [Bdeu, Bge, Mixed] {
        let score =
            ScoreSettings::default().build(&Table::new(columns(kind, 4, 70, 2)).unwrap()).unwrap();
        let mut by_class = std::collections::BTreeMap::new();
        bn_graph::for_each_dag(4, Timing::Static, |graph| {
            let (class, total) = (bn_graph::Cpdag::of(graph), score.score_graph(graph));
            let key = (class.compelled().to_vec(), class.reversible().to_vec());
            assert_close(total, *by_class.entry(key).or_insert(total), kind);
        });
        let (parents, mut scores) = (ParentSet::from_iter([1]), [0.0; 4]);
        score.score_extensions(0, &parents, &mut scores);
        assert_close(scores[3], score.score(0, &parents.with(3)), kind);
        let mut cache = bn_score::ScoreCache::new(Arc::clone(&score), 1 << 20);
        assert_close(cache.score(0, &parents.with(3)), scores[3], kind);
    }
}

#[test]
fn forced_values_do_not_reach_their_own_variables_score() {
    for kind in [Bge, Mixed] {
        let [near, far] = [3.0, 1e12].map(|forced| {
            let mut columns = columns(Bge, 3, 40, 2);
            let values = columns[0].numbers().unwrap();
            columns[0].values = Values::Continuous([&[forced; 10], &values[10..]].concat());
            columns[0].forced = (0..10).collect();
            let settings = ScoreSettings::default().with_kind(Some(kind));
            settings.build(&Table::new(columns).unwrap()).unwrap().score(0, &vec![1, 2].into())
        });
        assert_close(near, far, kind);
    }
}
