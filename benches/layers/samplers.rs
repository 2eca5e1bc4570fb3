//! Each kernel and the exact method, on the synthetic experiment's table under a flat prior.

use bn_graph::{Node, ParentSet, Timing};
use bn_mcmc::{
    BlockGibbs, Chain, CoveredEdges, EdgeMoves, Exact, Heat, Kernel, Mc3, Target, Toggles,
};
use bn_prior::{Base, Prior};
use bn_score::ScoreSettings;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};

use crate::simulated;

fn target() -> Target {
    let score = ScoreSettings::default().build(&simulated::synthetic()).unwrap();
    let prior = Prior::new(score.nodes(), Timing::Static, Base::Flat);
    Target::new(score, prior).unwrap()
}

/// The throughput is iterations a second, of one chain that runs on from sample to sample.
pub fn kernels(criterion: &mut Criterion) {
    fn bench(group: &mut BenchmarkGroup<WallTime>, name: &str, kernel: impl Kernel) {
        let mut chain = Chain::new(&target(), kernel, 1);
        group.bench_function(name, |b| b.iter(|| chain.step()));
    }
    let group = &mut criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(1));
    bench(group, "mc3", Mc3::uniform());
    bench(group, "mc3-prior-based", Mc3::prior_based(4.0));
    bench(group, "toggles", Toggles);
    bench(group, "covered-edges", CoveredEdges);
    bench(group, "edge-moves", EdgeMoves::default());
    let target = target();
    let sets = Vec::from_iter((0..target.nodes()).map(|node| best_sets(&target, node)));
    for size in [4, 8] {
        bench(
            group,
            &format!("block-of-{size}"),
            BlockGibbs::new(&target, Heat::COLD, &sets, size),
        );
    }
}

/// The empty set, from which a chain starts, and the 100 best sets of up to 3 parents.
fn best_sets(target: &Target, node: Node) -> Vec<ParentSet> {
    let nodes = target.nodes();
    let masks = (1_u32..1 << nodes).filter(|mask| mask.count_ones() <= 3 && mask >> node & 1 == 0);
    let set = |mask: u32| ParentSet::from_iter((0..nodes).filter(|member| mask >> member & 1 == 1));
    let mut scored = Vec::from_iter(masks.map(set).map(|s| (target.score().score(node, &s), s)));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(100).map(|(_, set)| set).chain([ParentSet::new()]).collect()
}

/// Scoring and summing, on all threads.
pub fn exact(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("exact");
    group.sampling_mode(SamplingMode::Flat);
    let target = target();
    let limited = target.with_prior(target.prior().clone().with_max_parents(3)).unwrap();
    for (name, target) in [("up-to-3-parents", limited), ("any-parents", target)] {
        group.bench_function(name, |b| b.iter(|| Exact::new(&target, &|| false).unwrap()));
    }
}
