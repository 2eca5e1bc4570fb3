//! What a change of one edge costs under each kind of belief, on 36 variables.

use std::hint::black_box;

use bn_graph::{Move, Timing, Variables};
use bn_prior::{Base, BeliefSettings, Prior};
use criterion::Criterion;

use crate::simulated;

const NODES: usize = 36;
const BELIEFS: [&str; 6] = [
    "kind = 'edges'\nlikely = ['X1* -> X2*']",
    "kind = 'network'\nedges = ['X1* -> X2*']",
    "kind = 'class-links'\nlinks = ['X1* -> X2*', 'X2* -> X3*']",
    "kind = 'scale-free'",
    "kind = 'in-degree'\nlimit = 2",
    "kind = 'feature'\nholds = 'X1 ~> X2 and not X1 -> X2'",
];

/// Adds an edge, finds the new prior weight and takes the edge back, as a rejected move does.
/// `none` is the cost of all that without a belief.
pub fn updates(criterion: &mut Criterion) {
    let variables = Variables::new(simulated::names(NODES)).unwrap();
    let base = Prior::new(NODES, Timing::Static, Base::Sparse);
    let priors = BELIEFS.map(|text| {
        let settings: BeliefSettings = toml::from_str(text).unwrap();
        let belief = settings.build(&variables, Timing::Static, &[]).unwrap();
        (settings.name().to_owned(), base.clone().with_belief(belief))
    });
    let mut group = criterion.benchmark_group("belief");
    for (name, prior) in [("none".to_owned(), base)].into_iter().chain(priors) {
        let mut graph = simulated::graph(NODES);
        let addable =
            simulated::random_edges(NODES, 2).filter(|&e| graph.check(Move::Add(e)).is_ok());
        let mut edges = Vec::from_iter(addable.take(1000)).into_iter().cycle();
        let mut tally = prior.tally(&graph);
        group.bench_function(name, |b| {
            b.iter(|| {
                let edge = edges.next().unwrap();
                black_box(prior.log_gain(edge, graph.parents(edge.to).len()));
                graph.add(edge).unwrap();
                prior.count(&mut tally, edge, 1);
                black_box(prior.log_global(&graph, &tally));
                graph.delete(edge).unwrap();
                prior.count(&mut tally, edge, -1);
            })
        });
    }
}
