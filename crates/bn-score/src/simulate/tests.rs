use bn_graph::Edge;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const ROWS: usize = 40_000;

/// B -> A <- C, so that node order is not a topological order.
fn collider(timing: Timing) -> (Dag, [String; 3], Xoshiro256PlusPlus) {
    let graph = Dag::from_edges(3, timing, [Edge::new(1, 0), Edge::new(2, 0)]).unwrap();
    (graph, ["A", "B", "C"].map(String::from), Xoshiro256PlusPlus::seed_from_u64(1))
}

fn numbers(table: &Table) -> [Vec<f64>; 3] {
    [0, 1, 2].map(|node| match &table.columns()[node].values {
        Values::Categorical { codes, .. } => codes.iter().map(|&code| code.into()).collect(),
        Values::Continuous(values) => values.clone(),
    })
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn noisy_or_has_its_three_probabilities() {
    let (graph, names, mut rng) = collider(Timing::Static);
    let model = Model::NoisyOr(NoisyOr::default());
    let [a, b, c] = numbers(&model.simulate(&graph, &names, ROWS, &mut rng).unwrap());
    let given = |on| mean((0..ROWS).filter(|&row| (b[row] + c[row] > 0.0) == on).map(|row| a[row]));
    assert!((mean(b.iter().copied()) - 0.5).abs() < 0.01);
    assert!((given(true) - 0.8).abs() < 0.01 && (given(false) - 0.2).abs() < 0.016);
}

#[test]
fn a_time_course_follows_the_row_before() {
    let (graph, names, mut rng) = collider(Timing::Dynamic);
    let model = Model::Gaussian(Gaussian { slope: 0.5, gamma: 2.0, sigma: 0.5 });
    let table = model.simulate_time_course(&graph, &names, 1_000, 11, &mut rng).unwrap();
    let ([a, b, c], steps) = (numbers(&table), table.transitions().unwrap());
    let noise = |&Transition { before, after }: &Transition| {
        a[after] - 0.5 * (b[before] + c[before]) - 2.0 * b[before] * c[before]
    };
    assert_eq!(steps.len(), 10_000);
    assert!((mean(steps.iter().map(|step| noise(step).powi(2))) - 0.25).abs() < 0.015);
    assert_eq!(model.simulate(&graph, &names, 5, &mut rng), Err(SimulateError::Timing));
}

#[test]
fn the_last_parent_of_a_table_varies_fastest() {
    let (graph, names, mut rng) = collider(Timing::Static);
    let table = |probabilities: &[f64]| ProbabilityTable {
        levels: vec!["no".into(), "yes".into()],
        probabilities: probabilities.to_vec(),
    };
    let only_c = table(&[1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0]);
    let model = Model::Tables(vec![only_c, table(&[0.7, 0.3]), table(&[0.5, 0.5])]);
    let [a, b, c] = numbers(&model.simulate(&graph, &names, ROWS, &mut rng).unwrap());
    assert!((0..ROWS).all(|row| a[row] == (1.0 - b[row]) * c[row]));
    assert!((mean(b.into_iter()) - 0.3).abs() < 0.01);
    let short = Model::Tables(vec![table(&[0.5, 0.5]); 3]);
    assert_eq!(
        short.simulate(&graph, &names, 1, &mut rng),
        Err(SimulateError::BadTable("A".into()))
    );
}
