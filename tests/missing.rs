//! The posterior given a table with gaps, against sums over every filling. The tables are simulated.

use std::path::Path;

use bn_analysis::{Config, Model};
use bn_graph::{Edge, Feature, Timing, for_each_dag};
use bn_mcmc::{Inference, Method, SamplerSettings, Target, infer};
use bn_prior::{Base, Belief, InDegree, Prior};
use bn_score::{Column, MISSING_CODE, ScoreSettings, Table, Transition, Values};

fn model(case: &str) -> Model {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oracles/missing");
    Model::load(Config::read(&folder.join(case)).unwrap()).unwrap()
}

fn settings(method: Method) -> SamplerSettings {
    SamplerSettings::default().with_method(method).with_precision(0.003)
}

#[test]
fn both_references_are_matched() {
    for case in ["categorical", "continuous"] {
        let model = model(&format!("{case}.toml"));
        let path =
            format!("{}/tests/oracles/missing/{case}.expected.csv", env!("CARGO_MANIFEST_DIR"));
        let expected: Vec<(String, f64)> =
            csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
        for method in [Method::Auto, Method::Mc3] {
            let posterior = infer(&model.target, &[], &settings(method)).unwrap();
            assert!(posterior.converged);
            for (edge, probability) in &expected {
                let (from, to) = edge.split_once(" -> ").unwrap();
                let [from, to] = [from, to].map(|name| model.variables.node(name).unwrap());
                let found = posterior.edges.get(Edge::new(from, to)).probability;
                assert!((found - probability).abs() < 0.01, "{case}, {method}, {edge}: {found}");
            }
        }
    }
}

/// Three binary columns, with the cells that are `?` taken from the bits of `filling`, if any.
fn table(timing: Timing, mut filling: Option<usize>) -> Table {
    let mut code = |cell: u8| match (cell, &mut filling) {
        (b'?', None) => MISSING_CODE,
        (b'?', Some(bits)) => std::mem::replace(bits, *bits >> 1) as u8 & 1,
        _ => cell - b'0',
    };
    let cells = ["0011?1001101?0", "000?1100?11010", "1011?0101?1001"];
    let mut columns = cells
        .map(|cells| Column::new("X", Values::coded(2, cells.bytes().map(&mut code).collect())));
    columns[1].forced = vec![5, 6, 12];
    let table = Table::new(columns.into()).unwrap();
    let steps = (1..14).map(|after| Transition { before: after - 1, after }).collect();
    if timing == Timing::Static { table } else { table.with_transitions(steps).unwrap() }
}

#[test]
fn the_default_score_sums_over_fillings_with_interventions_times_and_beliefs() {
    for timing in [Timing::Static, Timing::Dynamic] {
        let few = Belief::new("few", InDegree { limit: 1 }, 3.0).unwrap();
        let prior = Prior::new(3, timing, Base::Sparse).with_belief(few);
        let score = ScoreSettings::default();
        let scores =
            Vec::from_iter((0..64).map(|bits| score.build(&table(timing, Some(bits))).unwrap()));
        let (mut total, mut by_edge) = (0.0, [[0.0; 3]; 3]);
        for_each_dag(3, timing, |graph| {
            let likelihood: f64 = scores.iter().map(|score| score.score_graph(graph).exp()).sum();
            let weight = likelihood * prior.log_weight(graph).exp();
            total += weight;
            graph.edges().for_each(|edge| by_edge[edge.from][edge.to] += weight);
        });

        let target =
            Target::with_gaps(score.incomplete(&table(timing, None)).unwrap().into(), prior)
                .unwrap();
        let posterior = infer(&target, &[], &settings(Method::Auto)).unwrap();
        for edge in (0..9).map(|pair| Edge::new(pair / 3, pair % 3)) {
            let error = posterior.edges.get(edge).probability - by_edge[edge.from][edge.to] / total;
            assert!(error.abs() < 0.012, "{timing:?}, {edge:?}: {error}");
        }
    }
}

#[test]
fn threads_and_resuming_change_no_filling() {
    let Model { target, variables, .. } = model("categorical.toml");
    let queries = [Feature::parse("A ~> D", &variables).unwrap()];
    let settings = SamplerSettings::default();
    let mut inference = Inference::new(&target, &queries, &settings).unwrap();
    while !inference.step(&|| false).finished {
        inference.step(&|| true);
        let saved = postcard::to_vec(&inference.checkpoint()).unwrap();
        inference =
            Inference::resume(&target, &queries, &settings, postcard::from_bytes(&saved).unwrap())
                .unwrap();
    }
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| infer(&target, &queries, &settings)).ok() == inference.posterior());
    }
}
