//! What the drawn graphs say of a pair beyond its edge: its sign, a path, a shared blanket.

use std::collections::BTreeMap;

use bn_graph::{Edge, ParentSet, Relations, Timing};
use bn_mcmc::{Draw, Posterior};
use bn_score::parameters::Signs;
use rayon::prelude::*;

use crate::findings::Context;
use crate::fitting::{spread, thinned};

/// Paths are counted in this many graphs, or in as few as keep the pairs in all of them to this.
const MOST_GRAPHS: usize = 2000;
const MOST_PAIRS: usize = 50_000_000;
const LEAST_GRAPHS: usize = 200;
/// A sign is averaged over this many graphs that have the edge, and an improbable edge's over fewer.
const SIGN_GRAPHS: f64 = 16.0;
/// The signs of this many edges that none of those graphs has are read from one graph.
const MOST_UNDRAWN: usize = 1000;

/// Matrices with a row for each first node, row by row.
pub(crate) struct Pairs {
    pub reaches: Vec<f64>,
    pub blanket: Vec<f64>,
}

/// An edge's own probability is known better than the draws tell it, so they supply only the rest.
pub(crate) fn pairs(posterior: &Posterior, timing: Timing) -> Pairs {
    let nodes = posterior.edges.nodes();
    let most = (MOST_PAIRS / (nodes * nodes).max(1)).clamp(LEAST_GRAPHS, MOST_GRAPHS);
    let mut graphs = Vec::from_iter(thinned(posterior, most).into_iter().map(|draw| &draw.graph));
    graphs.sort_unstable();
    let mut counts = Relations::new(nodes);
    for same in graphs.chunk_by(|a, b| a == b) {
        same[0].unpack().iter().for_each(|graph| counts.add(graph, same.len() as u32));
    }
    let beyond = |direct: f64, with_direct: u32, with_any: u32| {
        let share =
            f64::from(with_any - with_direct) / f64::from(counts.graphs - with_direct).max(1.0);
        direct + (1.0 - direct) * share
    };
    let edges = posterior.edges.probabilities();
    let reaches = |at: usize| beyond(edges[at], counts.edge[at], counts.path[at]);
    let blanket = |at: usize| {
        let (there, back) = (edges[at], edges[at % nodes * nodes + at / nodes]);
        // The parents of a dynamic network's nodes are nearly independent.
        let both = if timing == Timing::Dynamic { there * back } else { 0.0 };
        match at % nodes == at / nodes {
            true => f64::NAN,
            false => beyond((there + back - both).min(1.0), counts.link[at], counts.blanket[at]),
        }
    };
    Pairs {
        reaches: (0..edges.len()).map(reaches).collect(),
        blanket: (0..edges.len()).map(blanket).collect(),
    }
}

/// The sign of each edge that has one. `None` if the score has no parameters.
pub(crate) fn signs(context: Context<'_>, posterior: &Posterior) -> Option<Vec<(Edge, f64)>> {
    let draws = thinned(posterior, LEAST_GRAPHS);
    let last = draws.last()?.graph.unpack().ok()?;
    let parameters = context.model.fitting().ok()?.given(&last, &mut context.generator());
    let signs = Signs::new(parameters.table());

    let sets = Vec::from_iter(draws.iter().flat_map(|draw| families(draw)));
    let mut by_edge = BTreeMap::<Edge, Vec<&ParentSet>>::new();
    for (child, parents) in &sets {
        for &parent in parents.iter() {
            by_edge.entry(Edge::new(parent, *child)).or_default().push(parents);
        }
    }
    let undrawn = posterior.edges.iter().filter(|(edge, _)| !by_edge.contains_key(edge));
    let mut undrawn = Vec::from_iter(undrawn.filter(|(_, estimate)| estimate.probability > 0.0));
    undrawn.sort_by(|a, b| b.1.probability.total_cmp(&a.1.probability));
    undrawn.truncate(MOST_UNDRAWN);
    by_edge.extend(undrawn.iter().map(|&(edge, _)| (edge, vec![last.parents(edge.to)])));

    let sign = |(&edge, sets): (&Edge, &Vec<&ParentSet>)| {
        let count = (SIGN_GRAPHS * (sets.len() as f64 / draws.len() as f64).sqrt()) as usize;
        let mut sets = spread(sets, count.max(1));
        sets.sort_unstable_by_key(|set| &set[..]);
        let each = sets
            .chunk_by(|a, b| a == b)
            .map(|same| Some(same.len() as f64 * signs.of(edge.from, edge.to, same[0])?));
        Some((edge, each.sum::<Option<f64>>()? / sets.len() as f64))
    };
    Some(by_edge.par_iter().filter_map(sign).collect())
}

/// Each child that has parents, with them.
fn families(draw: &Draw) -> Vec<(usize, ParentSet)> {
    let edges = Vec::from_iter(draw.graph.edges());
    let family = |edges: &[Edge]| (edges[0].to, edges.iter().map(|edge| edge.from).collect());
    edges.chunk_by(|a, b| a.to == b.to).map(family).collect()
}
