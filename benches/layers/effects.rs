//! One effect, and the columns that come from the draws, beside the inference that they follow.

use bn_analysis::{Config, Control, EffectSettings, Model, Run};
use criterion::{BenchmarkId, Criterion};

use crate::simulated;

const ROWS: usize = 1000;

/// The outcome is the variable with the most ancestors, and the cause is one of its parents.
pub fn after_a_run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("effects");
    for nodes in [37, 223] {
        let (graph, names) = (simulated::graph(nodes), simulated::names(nodes));
        let outcome = (0..nodes).max_by_key(|&node| graph.ancestors([node]).len()).unwrap();
        let settings = EffectSettings::new(&names[graph.parents(outcome)[0]], &names[outcome]);
        let model = Model::from_table(Config::default(), &simulated::binary(nodes, ROWS)).unwrap();
        let infer = || {
            let mut run = Run::new(model.clone()).unwrap();
            run.compute(&Control::new()).unwrap();
            run
        };
        // A filter that leaves these out then costs no inference.
        let run = std::cell::LazyCell::new(infer);
        let id = |name| BenchmarkId::new(name, nodes);
        group.bench_function(id("inference"), |b| b.iter(infer));
        group.bench_function(id("effect"), |b| {
            let run = &*run;
            b.iter(|| run.effect(&settings).unwrap())
        });
        group.bench_function(id("columns"), |b| {
            let run = &*run;
            b.iter(|| run.findings().unwrap())
        });
    }
}
