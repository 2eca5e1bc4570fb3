//! The predictions of one graph.
//!
//! Gaps that share no family are independent. Each group of the others is drawn in order by a
//! particle filter, which weighs its particles by the cells that are present.

use std::borrow::Cow;

use bn_graph::{Dag, Node};
use rand::{Rng, RngExt};

use super::{Fill, Guess, NewColumn, Predictor, Tally};
use crate::Table;
use crate::parameters::noise::Noise;
use crate::parameters::{Mechanism, Parameters, normalise_logs};

const PARTICLES: usize = 128;

pub(super) fn predict(
    predictor: &Predictor,
    parameters: &dyn Parameters,
    graph: &Dag,
    rng: &mut impl Rng,
) -> Tally {
    let nodes = 0..graph.nodes();
    let mechanisms = nodes.map(|node| parameters.predictive(node, graph.parents(node)));
    let mut filter = Filter {
        predictor,
        table: parameters.table(),
        graph,
        mechanisms: mechanisms.collect(),
        particles: vec![Vec::new(); predictor.gaps.len()],
        log_likelihoods: predictor.log_slopes.clone(),
        fills: Vec::new(),
    };
    let open = filter.score_whole_families();
    for group in open.chunk_by(|a, b| a.group == b.group) {
        filter.run(group, rng);
    }
    filter.fills.sort_unstable_by_key(|fill| (fill.node, fill.row));
    Tally { log_likelihoods: filter.log_likelihoods, fills: filter.fills, graphs: 1 }
}

/// A cell whose family has a gap.
struct Open {
    /// A gap of the group that it belongs to.
    group: usize,
    row: usize,
    node: Node,
}

struct Filter<'a> {
    predictor: &'a Predictor,
    table: &'a Table,
    graph: &'a Dag,
    mechanisms: Vec<Mechanism>,
    /// For each gap of the group in hand, its value in each particle.
    particles: Vec<Vec<f64>>,
    log_likelihoods: Vec<f64>,
    fills: Vec<Fill>,
}

impl Filter<'_> {
    /// Returns the other cells, group by group and each after its parents.
    fn score_whole_families(&mut self) -> Vec<Open> {
        let Predictor { columns, sources, gaps, .. } = self.predictor;
        let (mut open, mut groups) = (Vec::new(), Groups((0..gaps.len()).collect()));
        for (node, column) in columns.iter().enumerate() {
            let parents = Vec::from_iter(self.graph.parents(node).iter().map(|&at| &columns[at]));
            let gather = |parent: &&NewColumn| {
                Vec::from_iter(sources.iter().map(|source| parent.working[source.unwrap_or(0)]))
            };
            let inputs = Vec::from_iter(parents.iter().map(gather));
            let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
            let logs =
                self.mechanisms[node].log_likelihoods(&column.units, &inputs, &column.working);
            for (row, log) in logs.into_iter().enumerate() {
                let source = sources[row].filter(|_| column.is_modelled[row]);
                let above = parents.iter().filter_map(|parent| parent.gaps[source?]);
                match above.chain(column.gaps[row]).reduce(|a, b| groups.join(a, b)) {
                    Some(group) => open.push(Open { group, row, node }),
                    None if source.is_some() => self.log_likelihoods[row] += log,
                    None => {}
                }
            }
        }
        open.iter_mut().for_each(|cell| cell.group = groups.find(cell.group));
        open.sort_unstable_by_key(|cell| (cell.group, cell.row, self.graph.position(cell.node)));
        open
    }

    fn run(&mut self, group: &[Open], rng: &mut impl Rng) {
        let (mut drawn, mut weights) = (Vec::new(), vec![1.0 / PARTICLES as f64; PARTICLES]);
        for &Open { row, node, .. } in group {
            let column = &self.predictor.columns[node];
            let Some(gap) = column.gaps[row] else {
                let values = [column.working[row]; PARTICLES];
                let logs = self.with_inputs(row, node, |inputs| {
                    self.mechanisms[node].log_likelihoods(&column.units, inputs, &values)
                });
                weights.iter_mut().zip(logs).for_each(|(weight, log)| *weight = weight.ln() + log);
                self.log_likelihoods[row] += normalise_logs(&mut weights);
                continue;
            };
            if weights.iter().map(|weight| weight * weight).sum::<f64>() > 2.0 / PARTICLES as f64 {
                self.resample(&drawn, &mut weights, rng);
            }
            self.particles[gap] = self.draw(row, node, Noise::new(drawn.len(), rng));
            drawn.push(gap);
        }
        for gap in drawn {
            let (row, node) = self.predictor.gaps[gap];
            let particles = std::mem::take(&mut self.particles[gap]);
            let guess = self.predictor.columns[node].guess(&particles, &weights);
            self.fills.push(Fill { row, node, guess });
        }
    }

    fn with_inputs<T>(&self, row: usize, node: Node, work: impl FnOnce(&[&[f64]]) -> T) -> T {
        let source = self.predictor.sources[row].unwrap_or(row);
        let input = |&parent: &Node| {
            let column = &self.predictor.columns[parent];
            match column.gaps[source] {
                Some(gap) => Cow::Borrowed(&self.particles[gap][..]),
                None => Cow::Owned(vec![column.working[source]; PARTICLES]),
            }
        };
        let inputs = Vec::from_iter(self.graph.parents(node).iter().map(input));
        work(&Vec::from_iter(inputs.iter().map(|input| &**input)))
    }

    /// A cell that does not follow from its parents is like any other of its column.
    fn draw(&self, row: usize, node: Node, noise: Noise) -> Vec<f64> {
        let NewColumn { units, is_modelled, .. } = &self.predictor.columns[node];
        if !is_modelled[row] {
            let rows = (0..PARTICLES).map(|case| noise.place(case, self.table.rows()));
            return self.table.columns()[node].values.select(rows).as_numbers();
        }
        self.with_inputs(row, node, |inputs| match units.steps.is_empty() {
            true => self.mechanisms[node].simulate(units, inputs, PARTICLES, noise),
            false => self.mechanisms[node].simulate_steps(units, inputs, PARTICLES, noise),
        })
    }

    /// Systematic resampling.
    fn resample(&mut self, drawn: &[usize], weights: &mut [f64], rng: &mut impl Rng) {
        let (mut kept, mut reach) = (Vec::new(), rng.random::<f64>());
        for (particle, weight) in weights.iter().enumerate() {
            reach += weight * PARTICLES as f64;
            kept.resize(reach as usize, particle);
        }
        kept.resize(PARTICLES, PARTICLES - 1);
        for &gap in drawn {
            self.particles[gap] = kept.iter().map(|&at| self.particles[gap][at]).collect();
        }
        weights.fill(1.0 / PARTICLES as f64);
    }
}

impl NewColumn {
    fn guess(&self, particles: &[f64], weights: &[f64]) -> Guess {
        if self.is_category {
            let mut chances = vec![0.0; self.units.steps.len()];
            for (&working, weight) in particles.iter().zip(weights) {
                chances[self.units.step_at(working)] += weight;
            }
            return Guess::Levels(self.units.by_level(&chances));
        }
        let values = particles.iter().map(|&working| self.units.value(working));
        let values = Vec::from_iter(values.map(|x| if self.is_logged { x.exp() } else { x }));
        let weighted = || values.iter().zip(weights);
        let mean = weighted().map(|(value, weight)| weight * value).sum::<f64>();
        let variance = weighted().map(|(value, w)| w * (value - mean).powi(2)).sum::<f64>();
        Guess::Number { mean, deviation: variance.sqrt() }
    }
}

/// Disjoint sets: each member points at another of its set, and one at itself.
struct Groups(Vec<usize>);

impl Groups {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, first: usize, second: usize) -> usize {
        let (first, second) = (self.find(first), self.find(second));
        self.0[second] = first;
        first
    }
}
