//! Each score, uncached, on 1,000 rows of 36 variables.

use std::hint::black_box;

use bn_graph::ParentSet;
use bn_score::{ScoreKind, ScoreSettings, Table};
use criterion::{BenchmarkId, Criterion};

use crate::simulated;

const NODES: usize = 36;
const ROWS: usize = 1000;

/// One set of three parents, and all the sets of three that extend a set of two.
pub fn local_scores(criterion: &mut Criterion) {
    let (binary, continuous) = (simulated::binary(NODES, ROWS), simulated::continuous(NODES, ROWS));
    let alternate = |node: usize| [&continuous, &binary][node % 2].columns()[node].clone();
    let mixed = Table::new((0..NODES).map(alternate).collect()).unwrap();
    let (two, three) = (ParentSet::from_iter([1, 2]), ParentSet::from_iter([1, 2, 3]));
    let mut group = criterion.benchmark_group("score");
    for (kind, table) in [
        (ScoreKind::Bdeu, &binary),
        (ScoreKind::K2, &binary),
        (ScoreKind::Bge, &continuous),
        (ScoreKind::Regression, &continuous),
        (ScoreKind::Mixed, &mixed),
    ] {
        let score = ScoreSettings::default().with_kind(Some(kind)).build(table).unwrap();
        group.bench_function(BenchmarkId::new("single", kind), |b| {
            b.iter(|| score.score(0, black_box(&three)))
        });
        let mut scores = [0.0; NODES];
        group.bench_function(BenchmarkId::new("extensions", kind), |b| {
            b.iter(|| score.score_extensions(0, black_box(&two), black_box(&mut scores)))
        });
    }
}
