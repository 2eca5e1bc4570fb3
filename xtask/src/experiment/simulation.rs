//! Graphs written in a config, and tables simulated from them.

use anyhow::{Context, Result, ensure};
use bn_graph::{Dag, Edge, Timing, Variables, parse_edge_pattern};
use bn_mcmc::Generator;
use bn_score::simulate::Model;
use bn_score::{Table, Values};
use rand::SeedableRng;
use serde::Deserialize;

/// A known network and how to draw a table from it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Simulation {
    pub variables: Vec<String>,
    edges: Vec<String>,
    model: Model,
    /// The number of rows, or of time points in each series.
    pub rows: usize,
    /// The number of time courses. It makes the network dynamic.
    series: Option<usize>,
    /// Makes each value the log of an intensity, which is recorded as 0 below this limit.
    detection_limit: Option<f64>,
}

impl Simulation {
    pub fn graph(&self) -> Result<Dag> {
        let timing = if self.series.is_some() { Timing::Dynamic } else { Timing::Static };
        graph(&self.edges, &Variables::new(&self.variables)?, timing)
    }

    pub fn table(&self, seed: u64) -> Result<Table> {
        ensure!(
            self.rows >= 2 && self.variables.len() >= 2,
            "simulate 2 or more rows and variables"
        );
        let (graph, names) = (self.graph()?, &self.variables);
        let rng = &mut Generator::seed_from_u64(seed);
        let table = match self.series {
            Some(series) => self.model.simulate_time_course(&graph, names, series, self.rows, rng),
            None => self.model.simulate(&graph, names, self.rows, rng),
        }?;
        let Some(limit) = self.detection_limit else { return Ok(table) };
        let detected = |log: &f64| Some(log.exp()).filter(|&value| value >= limit).unwrap_or(0.0);
        edited(&table, |column| {
            if let Values::Continuous(values) = &mut column.values {
                values.iter_mut().for_each(|value| *value = detected(value));
            }
        })
    }
}

/// A copy of `table` with each column edited.
pub fn edited(table: &Table, edit: impl FnMut(&mut bn_score::Column)) -> Result<Table> {
    let mut columns = table.columns().to_vec();
    columns.iter_mut().for_each(edit);
    Ok(match table.transitions() {
        Some(transitions) => Table::new(columns)?.with_transitions(transitions.to_vec())?,
        None => Table::new(columns)?,
    })
}

/// The graph of a list of edges, each written `A -> B`.
pub fn graph(edges: &[String], variables: &Variables, timing: Timing) -> Result<Dag> {
    let mut graph = Dag::empty(variables.len(), timing);
    for text in edges {
        let place = || format!("in the edge `{text}`");
        let (parents, children) = parse_edge_pattern(text, variables).with_context(place)?;
        for from in parents.iter() {
            let mut add = |to| graph.add(Edge::new(from, to));
            children.iter().try_for_each(&mut add).with_context(place)?;
        }
    }
    Ok(graph)
}
