//! Acyclicity checks, beside those of petgraph's `Acyclic`.

use bn_graph::{Edge, Move};
use criterion::{BenchmarkId, Criterion, Throughput};
use petgraph::acyclic::Acyclic;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::simulated;

const CANDIDATES: usize = 1000;

/// For each of many absent edges: asking whether it may be added, and adding and deleting it.
pub fn acyclicity(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("acyclicity");
    group.throughput(Throughput::Elements(CANDIDATES as u64));
    for nodes in [14, 100, 1000] {
        let mut ours = simulated::graph(nodes);
        let mut plain = DiGraph::<(), ()>::new();
        let indices: Vec<NodeIndex> = (0..nodes).map(|_| plain.add_node(())).collect();
        let ends = |edge: Edge| (indices[edge.from], indices[edge.to]);
        plain.extend_with_edges(ours.edges().map(ends));
        let mut theirs = Acyclic::try_from_graph(plain).unwrap();
        let absent = simulated::random_edges(nodes, 2).filter(|&edge| !ours.has(edge));
        let edges = Vec::from_iter(absent.take(CANDIDATES));
        let pairs = Vec::from_iter(edges.iter().copied().map(ends));

        let check_ours = || edges.iter().filter(|&&e| ours.check(Move::Add(e)).is_ok()).count();
        let check_theirs = || pairs.iter().filter(|&&(a, b)| theirs.is_valid_edge(a, b)).count();
        assert_eq!(check_ours(), check_theirs());
        group.bench_function(BenchmarkId::new("check/bn", nodes), |b| b.iter(check_ours));
        group.bench_function(BenchmarkId::new("check/petgraph", nodes), |b| b.iter(check_theirs));

        group.bench_function(BenchmarkId::new("edit/bn", nodes), |b| {
            b.iter(|| {
                for &edge in &edges {
                    if ours.add(edge).is_ok() {
                        ours.delete(edge).unwrap();
                    }
                }
            })
        });
        group.bench_function(BenchmarkId::new("edit/petgraph", nodes), |b| {
            b.iter(|| {
                for &(from, to) in &pairs {
                    if let Ok(edge) = theirs.try_add_edge(from, to, ()) {
                        theirs.remove_edge(edge);
                    }
                }
            })
        });
    }
}
