//! All tables are simulated.

use bn_graph::{Dag, Edge, Timing};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::*;
use crate::simulate::{Gaussian, Model};
use crate::{Column, MISSING_CODE, ScoreKind, ScoreSettings, Values};

fn graph(nodes: usize, timing: Timing, edges: &[(Node, Node)]) -> Dag {
    Dag::from_edges(nodes, timing, edges.iter().map(|&(from, to)| Edge::new(from, to))).unwrap()
}

fn table(columns: impl IntoIterator<Item = Values>) -> Table {
    let named = columns.into_iter().zip('A'..).map(|(values, name)| Column::new(name, values));
    Table::new(named.collect()).unwrap()
}

fn fitting(kind: ScoreKind, table: &Table) -> Fitting {
    ScoreSettings { kind: Some(kind), ..Default::default() }.fitting(table).unwrap().unwrap()
}

fn normal(rng: &mut Generator) -> f64 {
    rng.sample(StandardNormal)
}

/// Of the first variable on the last.
fn contrast(table: &Table, values: [f64; 2], worth: Option<Vec<f64>>) -> Contrast {
    let outcomes = vec![Outcome { node: table.columns().len() - 1, worth }];
    Contrast { cause: 0, values, outcomes, steps: usize::from(table.transitions().is_some()) }
}

/// The posterior mean and deviation.
fn effect(kind: ScoreKind, table: &Table, graph: &Dag, contrast: &Contrast) -> (f64, f64) {
    let (mut fitting, rng) = (fitting(kind, table), &mut Generator::seed_from_u64(1));
    let experiment = Experiment::new(contrast, table, fitting.units(), rng).unwrap();
    let draw =
        |number| experiment.draw(&*fitting.given(graph, rng), graph, number, rng)[0].unwrap();
    let draws = Vec::from_iter((0..128).map(draw));
    let mean = draws.iter().sum::<f64>() / 128.0;
    (mean, (draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / 127.0).sqrt())
}

#[track_caller]
fn assert_finds((mean, deviation): (f64, f64), truth: f64) {
    assert!((mean - truth).abs() < 3.0 * deviation, "{mean} ± {deviation}, not {truth}");
    assert!(deviation < 0.15 * truth.abs(), "{deviation} says little of {truth}");
}

#[test]
fn an_effect_on_ranks_comes_back_in_the_units_of_each_kind_of_outcome() {
    let rng = &mut Generator::seed_from_u64(1);
    let cause = Vec::from_iter((0..4000).map(|_| normal(rng)));
    let latent = Vec::from_iter(cause.iter().map(|x| 0.6 * x + 0.8 * normal(rng)));
    let arrow = graph(2, Timing::Static, &[(0, 1)]);
    let check = |shown: fn(f64) -> f64, levels: usize| {
        let mean_at = |x: f64| {
            let errors =
                (0..2000).map(|at| crate::normal_quantile((f64::from(at) + 0.5) / 2e3, 0.0));
            errors.map(|error| shown(0.6 * x + 0.8 * error)).sum::<f64>() / 2e3
        };
        let values = latent.iter().copied().map(shown);
        let values = match levels {
            0 => Values::Continuous(values.collect()),
            _ => Values::coded(levels, values.map(|code| code as u8).collect()),
        };
        let outcome = Column { ordered: true, ..Column::new("B", values) };
        let dose = Column::new("A", Values::Continuous(cause.iter().map(|x| x.exp()).collect()));
        let table = Table::new(vec![dose, outcome]).unwrap();
        let contrast = contrast(&table, [0.5, 2.0], None);
        let truth = mean_at(2_f64.ln()) - mean_at(0.5_f64.ln());
        assert_finds(effect(ScoreKind::Mixed, &table, &arrow, &contrast), truth);
    };
    check(|z| 1e3 * z.exp(), 0);
    check(|z| (z - 0.3).max(0.0), 0);
    check(|z| f64::from(z > 0.0), 2);
    check(|z| (z + 2.0).clamp(0.0, 3.0).floor(), 4);
}

#[test]
fn gaps_that_depend_on_the_outcome_do_not_bias_an_effect_but_widen_it() {
    let rng = &mut Generator::seed_from_u64(1);
    let cause = Vec::from_iter((0..1000).map(|_| normal(rng)));
    let outcome = Vec::from_iter(cause.iter().map(|x| 2.0 * x + 2.0 * normal(rng)));
    // The complete rows alone give a slope of about 1.2.
    let holed = cause.iter().zip(&outcome).map(|(&x, &y)| if y > 0.0 { f64::NAN } else { x });
    let [whole, holed] = [cause.clone(), holed.collect()].map(|cause| {
        let table = table([cause, outcome.clone()].map(Values::Continuous));
        let contrast = contrast(&table, [0.0, 1.0], None);
        effect(ScoreKind::Bge, &table, &graph(2, Timing::Static, &[(0, 1)]), &contrast)
    });
    assert_finds(holed, 2.0);
    assert!(holed.1 > whole.1);
}

#[test]
fn rows_in_which_the_outcome_was_forced_do_not_count() {
    let rng = &mut Generator::seed_from_u64(1);
    let cause = Vec::from_iter((0..2000).map(|_| u8::from(rng.random_bool(0.5))));
    let natural = cause.iter().map(|&x| u8::from(rng.random_bool(0.2 + 0.6 * f64::from(x))));
    let outcome = natural.take(1000).chain([1; 1000]).collect();
    let outcome =
        Column { forced: (1000..2000).collect(), ..Column::new("B", Values::coded(2, outcome)) };
    let table = Table::new(vec![Column::new("A", Values::coded(2, cause)), outcome]).unwrap();
    let contrast = contrast(&table, [0.0, 1.0], Some(vec![0.0, 1.0]));
    for kind in [ScoreKind::Mixed, ScoreKind::Bdeu, ScoreKind::K2] {
        assert_finds(effect(kind, &table, &graph(2, Timing::Static, &[(0, 1)]), &contrast), 0.6);
    }
}

#[test]
fn a_held_cause_builds_up_over_a_time_course() {
    let chain = graph(3, Timing::Dynamic, &[(0, 1), (1, 2), (2, 2)]);
    let (model, names) = (
        Model::Gaussian(Gaussian { slope: 0.5, gamma: 0.0, sigma: 1.0 }),
        ["A", "B", "C"].map(String::from),
    );
    let table = model
        .simulate_time_course(&chain, &names, 200, 10, &mut Generator::seed_from_u64(1))
        .unwrap();
    let after = |steps| Contrast { steps, ..contrast(&table, [0.0, 1.0], None) };
    assert_eq!(after(1).reaches(&chain), [false]);
    for kind in [ScoreKind::Mixed, ScoreKind::Bge, ScoreKind::Regression] {
        assert_finds(effect(kind, &table, &chain, &after(2)), 0.25);
        assert_finds(effect(kind, &table, &chain, &after(3)), 0.375);
    }
}

#[test]
fn the_regression_score_keeps_its_products() {
    let rng = &mut Generator::seed_from_u64(1);
    let [a, b] = [0.0, 3.0].map(|mean| Vec::from_iter((0..500).map(|_| mean + normal(rng))));
    let product = Vec::from_iter(a.iter().zip(&b).map(|(a, b)| a * b + 0.1 * normal(rng)));
    let known = table([a, b, product].map(Values::Continuous));
    let new = table([2.0, 5.0, f64::NAN].map(|value| Values::Continuous(vec![value])));
    let tally =
        predict(ScoreKind::Regression, &known, &graph(3, Timing::Static, &[(0, 2), (1, 2)]), &new);
    assert!(
        matches!(tally.fills[0].guess, Guess::Number { mean, .. } if (mean - 10.0).abs() < 0.1)
    );
}

fn predict(kind: ScoreKind, known: &Table, graph: &Dag, new: &Table) -> Tally {
    let (mut fitting, rng) = (fitting(kind, known), &mut Generator::seed_from_u64(1));
    let predictor = Predictor::new(new, fitting.units(), &[]).unwrap();
    let tallies = (0..64).map(|_| predictor.given(&*fitting.given(graph, rng), graph, rng));
    let add = |mut total: Tally, tally: Tally| {
        total.add(&tally);
        total
    };
    tallies.reduce(add).unwrap()
}

#[test]
fn a_row_with_gaps_is_the_sum_of_its_completions() {
    let chain = graph(4, Timing::Static, &[(0, 1), (1, 2), (0, 3), (2, 3)]);
    let names = ["A", "B", "C", "D"].map(String::from);
    let model = Model::NoisyOr(Default::default());
    let known = model.simulate(&chain, &names, 100, &mut Generator::seed_from_u64(1)).unwrap();
    let columns = [[MISSING_CODE, 0, 0, 1, 1], [1; 5], [MISSING_CODE, 0, 1, 0, 1], [0; 5]];
    let new = table(columns.map(|codes| Values::coded(2, codes.into())));
    let tally = predict(ScoreKind::Bdeu, &known, &chain, &new);

    let chances = Vec::from_iter(tally.log_likelihoods.iter().map(|log| log.exp()));
    let total: f64 = chances[1..].iter().sum();
    assert!((chances[0] / total - 1.0).abs() < 0.03);
    let Guess::Levels(first) = &tally.fills[0].guess else { panic!("A is a category") };
    assert!((first[1] - (chances[3] + chances[4]) / total).abs() < 0.02);

    // A complete row's chance is what it would add to the score.
    let extended = |(column, codes): (&Column, [u8; 5])| {
        let codes = column.values.as_numbers().into_iter().map(|code| code as u8).chain([codes[1]]);
        Values::coded(2, codes.collect())
    };
    let bdeu = ScoreSettings { kind: Some(ScoreKind::Bdeu), ..Default::default() };
    let longer = table(known.columns().iter().zip(columns).map(extended));
    let [before, after] =
        [&known, &longer].map(|rows| bdeu.build(rows).unwrap().score_graph(&chain));
    assert!((tally.log_likelihoods[1] - (after - before)).abs() < 1e-9);
}

#[test]
fn a_density_sums_to_one_in_the_users_units() {
    let rng = &mut Generator::seed_from_u64(1);
    let known =
        table([Values::Continuous((0..300).map(|_| 7.0 * (normal(rng) / 2.0).exp()).collect())]);
    let grid = table([Values::Continuous((-2000..8000).map(|at| f64::from(at) / 100.0).collect())]);
    for kind in [ScoreKind::Mixed, ScoreKind::Bge, ScoreKind::Regression] {
        let logs = predict(kind, &known, &Dag::new(1), &grid).log_likelihoods;
        assert!((logs.iter().map(|log| log.exp() / 100.0).sum::<f64>() - 1.0).abs() < 0.005);
    }
}

#[test]
fn a_sign_holds_the_other_parents_fixed_and_reads_words() {
    let rng = &mut Generator::seed_from_u64(1);
    let strong = Vec::from_iter((0..300).map(|_| normal(rng)));
    let is_low = Vec::from_iter(strong.iter().map(|x| u8::from(x + normal(rng) < 0.0)));
    let child = strong.iter().zip(&is_low).map(|(x, &low)| 3.0 * x + f64::from(low) + normal(rng));
    let child = Values::Continuous(child.collect());
    let words = |levels: [&str; 2]| Values::Categorical {
        levels: levels.map(String::from).into(),
        codes: is_low.clone(),
    };
    let signs = Signs::new(&table([
        Values::Continuous(strong),
        words(["high", "low"]),
        child,
        words(["cat", "dog"]),
    ]));
    assert!(signs.of(1, 2, &ParentSet::from_iter([1])).unwrap() > 0.99);
    assert!(signs.of(1, 2, &ParentSet::from_iter([0, 1])).unwrap() < -0.99);
    assert_eq!(signs.of(3, 2, &ParentSet::from_iter([3])), None);
}
