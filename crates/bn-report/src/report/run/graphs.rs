//! The best single graphs.

use std::collections::BTreeSet;

use super::data::{GraphSearch, ProbableGraph, RunReport};
use crate::figure::{Figure, Network, NetworkStyle};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

/// A graph with more edges than this is drawn without their probabilities.
const MAX_LABELLED: usize = 60;
/// The most edges named in saying how a graph differs from the best.
const MAX_CHANGES: usize = 6;

/// What may be claimed of the graphs.
struct Claim {
    title: &'static str,
    of_the_list: &'static str,
    of_the_first: &'static str,
}

impl GraphSearch {
    fn claim(self) -> Claim {
        match self {
            Self::Exact => Claim {
                title: "Most probable graph",
                of_the_list: "An exact search found the first graph: none is more probable. The \
                              others are the best that were seen beside it.",
                of_the_first: "The most probable graph, by an exact search",
            },
            Self::Climbed => Claim {
                title: "Best graphs found",
                of_the_list: "These are the best graphs found by climbing from the sampled ones. \
                              A more probable graph may exist.",
                of_the_first: "The best graph found by climbing; a better one may exist",
            },
            Self::Drawn => Claim {
                title: "Best graphs drawn",
                of_the_list: "These are only the best among the graphs drawn at random from the \
                              posterior. A far more probable graph may exist, even where the edge \
                              probabilities are exact.",
                of_the_first: "The best graph drawn; a better one may exist",
            },
        }
    }
}

impl RunReport<'_> {
    /// The first of the graphs, with each edge's posterior probability.
    pub fn best_graph(&self) -> Option<Network<'_>> {
        let (all, edges) = (&self.edges, self.graphs.first()?.edges.iter().copied());
        Some(self.annotated(Network::of_edges(all.names, self.classes, all.probability, edges)))
    }

    pub(super) fn graphs_section(&self) -> Option<Section> {
        let (best, claim) = (self.graphs.first()?, self.graph_search.claim());
        let row = |(graph, rank): (&ProbableGraph, usize)| {
            [
                rank.into(),
                Cell::Probability(graph.probability.unwrap_or(f64::NAN)),
                Cell::Number(graph.log_score, 2),
                graph.edges.len().into(),
                self.changes(best, graph).into(),
            ]
        };
        let header = ["Rank", "Probability", "Log score", "Edges", "Difference from the first"];
        let caption = "The first graph, with the posterior probability of each edge. Any one graph \
                       is usually improbable, and equivalent graphs can tie: trust the edges more.";
        let table = Table::new(header).rows(self.graphs.iter().zip(1..).map(row));
        let section = Section::new(claim.title).prose(claim.of_the_list).table(table);
        Some(section.figure(&self.best_graph_figure()?, caption))
    }

    pub(super) fn best_graph_figure(&self) -> Option<Figure> {
        let graph = self.best_graph()?;
        let style = NetworkStyle {
            label_links: graph.links.len() <= MAX_LABELLED,
            ..NetworkStyle::default()
        };
        Some(self.stamped(graph.figure(style).note(self.graph_search.claim().of_the_first)))
    }

    /// The edits that turn `best` into `other`, in words.
    fn changes(&self, best: &ProbableGraph, other: &ProbableGraph) -> String {
        let [before, after] =
            [best, other].map(|graph| graph.edges.iter().copied().collect::<BTreeSet<_>>());
        let only_in = |own: &BTreeSet<_>, rest: &BTreeSet<_>, edge| {
            own.contains(&edge) && !rest.contains(&edge)
        };
        let describe = |&(from, to): &(usize, usize)| {
            let verb = match before.contains(&(from, to)) {
                true if !self.edges.dynamic && only_in(&after, &before, (to, from)) => "reverses",
                true => "drops",
                false if !self.edges.dynamic && only_in(&before, &after, (to, from)) => {
                    return None;
                }
                false => "adds",
            };
            Some(format!("{verb} {} → {}", self.edges.names[from], self.edges.names[to]))
        };
        let mut changes: Vec<String> =
            before.symmetric_difference(&after).filter_map(describe).collect();
        if changes.len() > MAX_CHANGES {
            let more = changes.split_off(MAX_CHANGES).len();
            changes.push(format!("and {more} more"));
        }
        changes.join("; ")
    }
}
