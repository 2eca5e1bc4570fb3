//! Splitting a feature into disjoint conditions on single edges, which exact methods can sum.

use std::collections::BTreeSet;

use super::{Feature, Link, Term};
use crate::{Dag, Edge, Timing};

/// A feature that names more edges than this is not split.
const MAX_EDGES: usize = 64;

/// The graphs that have all of some edges and none of some others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// Edges that are present.
    pub present: Vec<Edge>,
    /// Edges that are absent.
    pub absent: Vec<Edge>,
}

impl Feature {
    /// Disjoint cases that together are exactly the graphs with this feature. `None` if the
    /// feature mentions a path, or needs more than about `limit` cases.
    pub fn cases(&self, nodes: usize, limit: usize) -> Option<Vec<Case>> {
        let mut edges = BTreeSet::new();
        self.0.collect_edges(&mut edges)?;
        let edges = Vec::from_iter(edges);
        // Bounds on a graph need not be acyclic, which is what a dynamic graph permits.
        let bound = |edges: &[&[Edge]]| Dag::from_edges(nodes, Timing::Dynamic, edges.concat());
        let mut cases = Vec::new();
        let mut open = vec![Case::default()];
        for _ in 0..MAX_EDGES + 4 * limit {
            let Some(case) = open.pop() else { return (cases.len() <= limit).then_some(cases) };
            let undecided = &edges[case.present.len() + case.absent.len()..];
            let (least, most) =
                (bound(&[&case.present]).ok()?, bound(&[&case.present, undecided]).ok()?);
            if self.0.holds_between(&least, &most) {
                cases.push(case);
            } else if self.0.holds_between(&most, &least) {
                let (mut with, mut without) = (case.clone(), case);
                with.present.push(undecided[0]);
                without.absent.push(undecided[0]);
                open.extend([with, without]);
            }
        }
        None
    }
}

impl Term {
    fn collect_edges(&self, edges: &mut BTreeSet<Edge>) -> Option<()> {
        match self {
            Self::Chain(start, steps) => {
                let mut starts = start;
                for (link, ends) in steps {
                    if *link == Link::Path || edges.len() + starts.len() * ends.len() > MAX_EDGES {
                        return None;
                    }
                    for edge in
                        starts.iter().flat_map(|from| ends.iter().map(move |to| Edge { from, to }))
                    {
                        edges.insert(edge);
                        edges.extend((*link == Link::Adjacent).then_some(edge.reversed()));
                    }
                    starts = ends;
                }
                Some(())
            }
            Self::Not(term) => term.collect_edges(edges),
            Self::All(terms) | Self::Any(terms) => {
                terms.iter().try_for_each(|term| term.collect_edges(edges))
            }
        }
    }
}
