//! The graph and its neighbourhood against naive checks and known counts.

use std::collections::{BTreeSet, HashSet};

use bn_graph::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Peels off edges from parentless nodes until none is left or none can go.
fn naively_acyclic(edges: &BTreeSet<Edge>) -> bool {
    let mut left = Vec::from_iter(edges.iter().copied());
    loop {
        let (children, before): (HashSet<Node>, _) =
            (left.iter().map(|e| e.to).collect(), left.len());
        left.retain(|edge| children.contains(&edge.from));
        if left.len() == before {
            return left.is_empty();
        }
    }
}

fn naively_apply(edges: &BTreeSet<Edge>, change: Move) -> Option<BTreeSet<Edge>> {
    let mut edges = edges.clone();
    let applied = match change {
        Move::Add(edge) => edges.insert(edge),
        Move::Delete(edge) => edges.remove(&edge),
        Move::Reverse(edge) => edges.remove(&edge) && edges.insert(edge.reversed()),
    };
    (applied && naively_acyclic(&edges)).then_some(edges)
}

#[test]
fn random_edits_agree_with_a_naive_check() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for nodes in [1, 2, 5, 12, 70, 260] {
        let (mut graph, mut edges) = (Dag::new(nodes), BTreeSet::new());
        for step in 0..1200 {
            let pair = Edge::new(rng.random_range(0..nodes), rng.random_range(0..nodes));
            let present = edges.iter().nth(rng.random_range(0..=edges.len())).copied();
            let change = match rng.random_range(0..6) {
                0 => Move::Delete(present.unwrap_or(pair)),
                1 | 2 => Move::Reverse(present.unwrap_or(pair)),
                _ => Move::Add(pair),
            };
            let expected = naively_apply(&edges, change);
            assert_eq!(graph.check(change).is_ok(), expected.is_some());
            assert_eq!(graph.apply(change).is_ok(), expected.is_some());
            edges = expected.unwrap_or(edges);
            assert_eq!(BTreeSet::from_iter(graph.edges()), edges);
            assert!(edges.iter().all(|e| graph.position(e.from) < graph.position(e.to)));
            if step % 400 == 399 {
                check_neighbourhood(&graph);
                assert_eq!(PackedDag::from(&graph).unpack().as_ref(), Ok(&graph));
            }
        }
    }
}

fn check_neighbourhood(graph: &Dag) {
    let nodes = graph.nodes();
    let legal: BTreeSet<Move> = (0..nodes * nodes)
        .map(|index| Edge::new(index / nodes, index % nodes))
        .flat_map(|edge| [Move::Add(edge), Move::Delete(edge), Move::Reverse(edge)])
        .filter(|&change| graph.check(change).is_ok())
        .collect();
    let neighbourhood = Neighbourhood::of(graph);
    assert_eq!(neighbourhood.size(), legal.len());
    assert_eq!(BTreeSet::from_iter(neighbourhood.moves(graph)), legal);
}

#[test]
fn enumeration_gives_robinsons_counts() {
    for (nodes, expected) in [(2, 3), (3, 25), (4, 543), (5, 29_281)] {
        let (mut distinct, mut visits) = (HashSet::new(), 0);
        for_each_dag(nodes, Timing::Static, |graph| {
            distinct.insert(PackedDag::from(graph));
            visits += 1;
        });
        assert_eq!((distinct.len(), visits), (expected, expected));
        assert_eq!(count_dags(nodes), Some(expected as u128));
    }
    assert_eq!(count_dags(10), Some(4_175_098_976_430_598_143));
    assert_eq!(count_dags(40), None);
}

#[test]
fn a_dynamic_graph_takes_feedback_and_self_edges() {
    let edges = [Edge::new(2, 1), Edge::new(1, 0), Edge::new(0, 2), Edge::new(3, 3)];
    let graph = Dag::from_edges(4, Timing::Dynamic, edges).unwrap();
    assert_eq!(graph.reachable_from(&NodeSet::of(4, [2])), NodeSet::of(4, [0, 1, 2]));
    assert_eq!(Neighbourhood::of(&graph).moves(&graph).count(), 16);
    assert_eq!(Cpdag::of(&graph).compelled().len(), 4);
}

#[test]
fn classes_on_five_nodes_number_8782() {
    let mut classes = HashSet::new();
    for_each_dag(5, Timing::Static, |graph| {
        let class = Cpdag::of(graph);
        classes.insert((class.compelled().to_vec(), class.reversible().to_vec()));
    });
    assert_eq!(classes.len(), 8782);
}

/// Two graphs are alike under an experiment if it cuts the same links in both.
#[test]
fn interventions_keep_the_directions_shared_by_graphs_that_they_cut_alike() {
    let mut graphs = Vec::new();
    for_each_dag(4, Timing::Static, |graph| graphs.push((graph.clone(), Cpdag::of(graph))));
    let designs: [&[&[Node]]; 4] = [&[&[0]], &[&[0, 1]], &[&[0, 1, 2]], &[&[0, 1], &[1, 2, 3]]];
    for experiments in designs {
        let forced_in = [0, 1, 2, 3].map(|node| {
            Vec::from_iter((0..experiments.len()).filter(|&at| experiments[at].contains(&node)))
        });
        let interventions = Interventions::new(forced_in.iter().map(Vec::as_slice));
        let cuts = |graph: &Dag| {
            let cut = |edge: Edge| {
                forced_in[edge.to].iter().map(move |&at| (at, edge.min(edge.reversed())))
            };
            BTreeSet::from_iter(graph.edges().flat_map(cut))
        };
        for (graph, class) in &graphs {
            let peers =
                Vec::from_iter(graphs.iter().filter(|(g, c)| c == class && cuts(g) == cuts(graph)));
            let shared = graph.edges().filter(|&edge| peers.iter().all(|(peer, _)| peer.has(edge)));
            let shared = Vec::from_iter(BTreeSet::from_iter(shared));
            assert_eq!(Cpdag::with_interventions(graph, &interventions).compelled(), shared);
        }
    }
}

#[test]
fn distances_count_pairs() {
    let graph = |edges: &[(Node, Node)]| {
        Dag::from_edges(3, Timing::Static, edges.iter().map(|&(a, b)| Edge::new(a, b))).unwrap()
    };
    let (chain, fork) = (graph(&[(0, 1), (1, 2)]), graph(&[(1, 0), (1, 2)]));
    assert_eq!(hamming_distance(chain.edges(), fork.edges(), Timing::Static), 1);
    assert_eq!(hamming_distance(chain.edges(), fork.edges(), Timing::Dynamic), 2);
    assert_eq!(Cpdag::of(&chain).distance(&Cpdag::of(&fork)), 0);
    assert_eq!(Cpdag::of(&chain).distance(&Cpdag::of(&graph(&[(0, 1), (2, 1)]))), 2);
}
