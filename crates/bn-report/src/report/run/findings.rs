//! The answer itself: network, heat map, edges, queries and graphs.

use std::collections::BTreeSet;

use super::{CONSENSUS, EDGE_COLUMNS, Estimate, RunReport};
use crate::figure::{Figure, NetworkStyle};
use crate::report::{Cell, Section, Table};

/// The low end of the network's slider.
const WEAKEST_LINK: f64 = 0.05;
/// The edge table leaves out edges below this probability, before and after the data.
const WEAKEST_ROW: f64 = 0.005;
const MAX_ROWS: usize = 2_000;
/// A graph with more edges than this is drawn without their probabilities.
const MAX_LABELLED: usize = 60;
/// The most edges named in saying how a graph differs from the best.
const MAX_CHANGES: usize = 6;

/// The answer to one query.
#[derive(Clone, Debug, Default)]
pub struct QueryResult {
    /// Its name in the config.
    pub name: String,
    /// The expression asked.
    pub expression: String,
    /// Its posterior probability.
    pub probability: Estimate,
}

/// One of the most probable graphs.
#[derive(Clone, Debug, Default)]
pub struct ProbableGraph {
    /// Its edges as parent and child.
    pub edges: Vec<(usize, usize)>,
    /// Its posterior probability, if that is known.
    pub probability: Option<f64>,
    /// The log of its unnormalised posterior.
    pub log_score: f64,
}

impl RunReport<'_> {
    pub(super) fn network_section(&self) -> Section {
        let style = NetworkStyle { hide_below: CONSENSUS, ..NetworkStyle::default() };
        let figure = self.stamped(self.links_from(WEAKEST_LINK).figure(style));
        let meaning = if self.edges.dynamic {
            "An arrow runs from one time point to the next."
        } else {
            "A link's probability counts both directions. It is an arrow where one direction holds \
             nine tenths of that, and dashed otherwise."
        };
        let caption = format!(
            "{meaning} Point at a link for its probability, or click a variable to pick out its neighbours."
        );
        Section::new("Network").network(&figure, &caption, WEAKEST_LINK, CONSENSUS)
    }

    pub(super) fn heat_map_section(&self) -> Section {
        let caption = "The posterior probability of the edge from each row to each column.";
        Section::new("Heat map").figure(&self.heat_map_figure(), caption)
    }

    pub(super) fn edges_section(&self) -> Section {
        let edges = &self.edges;
        let posterior = |&(from, to): &(usize, usize)| edges.probability[edges.index(from, to)];
        let prior = |&(from, to): &(usize, usize)| {
            edges.prior.map_or(0.0, |prior| prior[edges.index(from, to)])
        };
        let mut listed: Vec<_> =
            edges.pairs().filter(|edge| posterior(edge).max(prior(edge)) >= WEAKEST_ROW).collect();
        listed.sort_by(|a, b| posterior(b).total_cmp(&posterior(a)));

        let mut summary = String::from(
            "MCSE is the Monte Carlo standard error. Adjacent counts an edge either way.",
        );
        if edges.compelled.is_some() {
            summary += " Compelled is the probability that the edge is present and points this way in every equivalent graph.";
        }
        if edges.stable.is_some() {
            summary += " Stable is its mean probability over random parts of the table.";
        }
        if listed.len() > MAX_ROWS {
            listed.truncate(MAX_ROWS);
            summary +=
                &format!(" The {MAX_ROWS} most probable edges are listed; edges.csv has all.");
        } else if listed.len() < edges.pairs().count() {
            summary += &format!(" Edges below {WEAKEST_ROW} are left out; edges.csv has all.");
        }

        let optional =
            [("Compelled", edges.compelled), ("Prior", edges.prior), ("Stable", edges.stable)];
        let known = || optional.into_iter().filter_map(|(name, matrix)| Some((name, matrix?)));
        let header =
            EDGE_COLUMNS.into_iter().chain(["Adjacent"]).chain(known().map(|(name, _)| name));
        let row = |(from, to)| {
            let values = known().map(move |(_, matrix)| matrix[edges.index(from, to)]);
            let values = std::iter::once(edges.adjacent(from, to)).chain(values);
            self.edge_cells((from, to))
                .into_iter()
                .chain(values.map(|value| Cell::Number(value, 3)))
        };
        Section::new("Edges")
            .prose(&summary)
            .table(Table::new(header).rows(listed.into_iter().map(row)).searchable())
    }

    pub(super) fn queries_section(&self) -> Option<Section> {
        let row = |query: &QueryResult| {
            let Estimate { value, mcse } = query.probability;
            [
                query.name.as_str().into(),
                query.expression.as_str().into(),
                Cell::Probability(value),
                Cell::Number(mcse, 4),
            ]
        };
        let table = Table::new(["Name", "Expression", "Probability", "MCSE"])
            .rows(self.queries.iter().map(row));
        (!self.queries.is_empty()).then(|| Section::new("Queries").table(table))
    }

    pub(super) fn graphs_section(&self) -> Option<Section> {
        let best = self.graphs.first()?;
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
        let caption = "The most probable graph found, with the posterior probability of each edge. Any \
                       one graph is usually improbable, and equivalent graphs can tie: trust the edges more.";
        let table = Table::new(header).rows(self.graphs.iter().zip(1..).map(row));
        Some(
            Section::new("Most probable graphs")
                .table(table)
                .figure(&self.best_graph_figure()?, caption),
        )
    }

    pub(super) fn best_graph_figure(&self) -> Option<Figure> {
        let graph = self.best_graph()?;
        let style = NetworkStyle {
            label_links: graph.links.len() <= MAX_LABELLED,
            ..NetworkStyle::default()
        };
        Some(self.stamped(graph.figure(style)))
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
