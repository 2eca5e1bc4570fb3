//! Equivalence classes, and distances between graphs and between classes.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Dag, Edge, Node, Timing};

/// Which nodes the experiments tell apart. The default is observation alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interventions {
    /// For each node, 0 if it was never forced, or a number shared by those forced just as it was.
    regimes: Vec<usize>,
}

impl Interventions {
    /// Takes, for each node, the ascending rows or experiments in which it was forced.
    pub fn new<'a>(forced_in: impl IntoIterator<Item = &'a [usize]>) -> Self {
        let mut known = BTreeMap::from([(&[][..], 0)]);
        let regime = |rows| {
            let next = known.len();
            *known.entry(rows).or_insert(next)
        };
        Self { regimes: forced_in.into_iter().map(regime).collect() }
    }

    /// Whether some experiment forced one of two nodes and not the other. Only that shows which way
    /// an edge between them points (Hauser and Bühlmann 2012).
    pub fn separate(&self, first: Node, second: Node) -> bool {
        self.regimes.get(first) != self.regimes.get(second)
    }
}

/// The class of graphs that data cannot tell from a given one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpdag {
    compelled: Vec<Edge>,
    reversible: Vec<Edge>,
}

impl Cpdag {
    /// The class of `graph` under observation alone.
    pub fn of(graph: &Dag) -> Self {
        Self::with_interventions(graph, &Interventions::default())
    }

    /// The class of `graph` given `interventions`. Time settles every direction in a dynamic graph.
    ///
    /// This is Chickering's (1995) labelling, with a hidden extra parent for each experiment.
    pub fn with_interventions(graph: &Dag, interventions: &Interventions) -> Self {
        let mut compelled: Vec<Edge> = Vec::with_capacity(graph.edge_count());
        let mut reversible = Vec::new();
        let mut compelled_into = vec![0..0; graph.nodes()];
        for &node in graph.order() {
            let parents = graph.parents(node);
            let Some(&last) = parents.iter().max_by_key(|&&parent| graph.position(parent)) else {
                continue;
            };
            let inherited = compelled_into[last].clone();
            let all_compelled = graph.timing() == Timing::Dynamic
                || interventions.separate(last, node)
                || compelled[inherited.clone()].iter().any(|edge| !parents.contains(&edge.from))
                || parents.iter().any(|&other| other != last && !graph.has(Edge::new(other, last)));
            let start = compelled.len();
            for &from in parents.iter() {
                if all_compelled || compelled[inherited.clone()].iter().any(|e| e.from == from) {
                    compelled.push(Edge::new(from, node));
                } else {
                    reversible.push(Edge::new(from.min(node), from.max(node)));
                }
            }
            compelled_into[node] = start..compelled.len();
        }
        compelled.sort_unstable();
        reversible.sort_unstable();
        Self { compelled, reversible }
    }

    /// The edges that point the same way in every member, sorted.
    pub fn compelled(&self) -> &[Edge] {
        &self.compelled
    }

    /// The edges that point either way, each from its lower node, sorted.
    pub fn reversible(&self) -> &[Edge] {
        &self.reversible
    }

    /// The structural Hamming distance: the pairs of nodes that the two classes join differently.
    pub fn distance(&self, other: &Self) -> usize {
        hamming_distance(self.arrows(), other.arrows(), Timing::Static)
    }

    /// A reversible edge as an arrow each way.
    fn arrows(&self) -> impl Iterator<Item = Edge> + '_ {
        let both_ways = self.reversible.iter().flat_map(|&edge| [edge, edge.reversed()]);
        self.compelled.iter().copied().chain(both_ways)
    }
}

/// The structural Hamming distance between two sets of edges: the pairs of nodes that they join
/// differently. A reversed edge counts once if static and twice if dynamic.
pub fn hamming_distance(
    first: impl IntoIterator<Item = Edge>,
    second: impl IntoIterator<Item = Edge>,
    timing: Timing,
) -> usize {
    let mut sides = BTreeMap::<Edge, u8>::new();
    first.into_iter().for_each(|edge| *sides.entry(edge).or_default() |= 1);
    second.into_iter().for_each(|edge| *sides.entry(edge).or_default() |= 2);
    let pair = |edge: Edge| if timing == Timing::Static { edge.min(edge.reversed()) } else { edge };
    let differing = sides.into_iter().filter(|&(_, side)| side != 3).map(|(edge, _)| pair(edge));
    differing.collect::<BTreeSet<_>>().len()
}
