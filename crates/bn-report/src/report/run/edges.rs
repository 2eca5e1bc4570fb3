//! Every edge, as a heat map and as a table, and the queries.

use std::collections::HashSet;

use super::data::{QueryResult, RunReport};
use super::rows::estimated;
use crate::estimates::Estimate;
use crate::figure::{Figure, heat_map};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

/// The edge table leaves out edges below this probability, before and after the data.
const WEAKEST_ROW: f64 = 0.005;
const MAX_ROWS: usize = 2_000;

impl RunReport<'_> {
    pub(super) fn heat_map_section(&self) -> Section {
        let caption = "The posterior probability of the edge from each row to each column.";
        Section::new("Heat map").heat_map(&self.heat_map_figure(), caption, self.edges.probability)
    }

    pub(super) fn heat_map_figure(&self) -> Figure {
        self.stamped(heat_map(self.edges.names, self.edges.probability))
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

        let mut header = vec!["From", "To", "Probability", "MCSE"];
        let mut summary = String::from("MCSE is the Monte Carlo standard error.");
        let doubtful = HashSet::<_>::from_iter(self.doubtful());
        if !doubtful.is_empty() {
            header.insert(3, "In doubt");
        }
        // In time, the edge the other way is another edge.
        if !edges.dynamic {
            header.push("Adjacent");
            summary += " Adjacent counts an edge either way.";
        }
        let further = self.further_columns();
        for (name, meaning, _) in &further {
            header.push(name);
            summary += &format!(" {name} is {meaning}.");
        }
        if listed.len() > MAX_ROWS {
            listed.truncate(MAX_ROWS);
            summary +=
                &format!(" The {MAX_ROWS} most probable edges are listed; edges.csv has all.");
        } else if listed.len() < edges.pairs().count() {
            summary += &format!(" Edges below {WEAKEST_ROW} are left out; edges.csv has all.");
        }

        let row = |(from, to)| {
            let mut cells = estimated(edges, (from, to));
            if !doubtful.is_empty() {
                let is_doubtful = doubtful.contains(&(from, to));
                cells.insert(3, if is_doubtful { Cell::Warning("yes".into()) } else { "".into() });
            }
            let adjacent = (!edges.dynamic).then(|| edges.adjacent(from, to));
            let values = further.iter().map(|(.., matrix)| matrix[edges.index(from, to)]);
            cells.extend(adjacent.into_iter().chain(values).map(|value| Cell::Number(value, 3)));
            cells
        };
        Section::new("Edges")
            .prose(&summary)
            .table(Table::new(header).rows(listed.into_iter().map(row)).searchable())
    }

    /// The columns that only some runs have, each with its name and its meaning.
    fn further_columns(&self) -> Vec<(&'static str, &'static str, &[f64])> {
        let edges = &self.edges;
        let columns = [
            (
                "Compelled",
                "the probability that the edge is present and points this way in every equivalent graph",
                edges.compelled.filter(|_| !edges.dynamic),
            ),
            ("Prior", "its probability before the data", edges.prior),
            ("Stable", "its mean probability over random parts of the table", edges.stable),
            (
                "Sign",
                "1 if the edge surely raises its child and -1 if it surely lowers it",
                edges.sign,
            ),
            ("Reaches", "the probability of a directed path", edges.reaches),
            (
                "Blanket",
                "the probability that each is a parent, child or co-parent of the other",
                edges.blanket,
            ),
        ];
        let known = |(name, meaning, matrix): (_, _, Option<_>)| Some((name, meaning, matrix?));
        columns.into_iter().filter_map(known).collect()
    }

    pub(super) fn queries_section(&self) -> Option<Section> {
        let row = |query: &QueryResult| {
            let Estimate { value, mcse } = query.probability;
            [
                query.name.as_str().into(),
                Cell::Probability(value),
                Cell::Number(mcse, 4),
                query.expression.as_str().into(),
            ]
        };
        let table = Table::new(["Name", "Probability", "MCSE", "Expression"])
            .rows(self.queries.iter().map(row));
        (!self.queries.is_empty()).then(|| Section::new("Queries").table(table))
    }
}
