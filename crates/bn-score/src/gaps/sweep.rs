//! Drawing each missing cell in turn, given a graph.

use bn_graph::{Dag, Node};
use rand::{Rng, RngExt};

use super::family::Family;
use super::layout::{Layout, Margin};
use crate::recipe::Recipe;

/// A measurement is looked for within an interval of this many deviations of its column.
const WIDTH: f64 = 5.0;
/// The interval halves about this often before round-off is blamed, and the cell stays.
const MOST_TRIES: usize = 60;

pub(super) struct Sweep<'a> {
    layout: &'a Layout,
    /// Every cell, by column.
    table: Vec<Vec<f64>>,
    /// `None` where no member has a gap.
    families: Vec<Option<Family<'a>>>,
    /// For each node, the nodes whose families it is in.
    affected: Vec<Vec<Node>>,
    weights: Vec<f64>,
}

impl<'a> Sweep<'a> {
    pub fn new(recipe: &'a Recipe, layout: &'a Layout, cells: &[f64], graph: &Dag) -> Self {
        let mut table = Vec::from_iter(layout.columns.iter().map(|column| column.values.clone()));
        for ((node, row), &cell) in gaps(layout).zip(cells) {
            table[node][row] = cell;
        }
        let mut affected = Vec::from_iter((0..graph.nodes()).map(|node| vec![node]));
        graph
            .edges()
            .filter(|edge| edge.from != edge.to)
            .for_each(|edge| affected[edge.from].push(edge.to));
        let family = |node: Node| {
            let parents = graph.parents(node);
            let has_gaps = |&member: &Node| !layout.columns[member].gaps.is_empty();
            (has_gaps(&node) || parents.iter().any(has_gaps))
                .then(|| Family::new(recipe, layout, node, parents, &table))
        };
        let families = (0..graph.nodes()).map(family).collect();
        Self { layout, table, families, affected, weights: Vec::new() }
    }

    pub fn redraw(mut self, cells: &mut [f64], rng: &mut impl Rng) {
        for ((node, row), cell) in gaps(self.layout).zip(cells) {
            self.add(node, row, -1);
            *cell = match self.layout.columns[node].margin {
                Margin::Levels(ref levels) => self.draw_level(node, row, levels.len(), rng),
                Margin::Normal { deviation, .. } => self.draw_number(node, row, deviation, rng),
            };
            self.table[node][row] = *cell;
            self.add(node, row, 1);
        }
    }

    /// Adds or takes out the observations that a cell bears on.
    #[inline]
    pub fn add(&mut self, node: Node, row: usize, step: i32) {
        for &child in &self.affected[node] {
            let Some(family) = &mut self.families[child] else { continue };
            for &observation in &self.layout.by_row[row] {
                family.add(&self.table, observation as usize, step);
            }
        }
    }

    /// The log weight of a value for a cell whose observations have been taken out.
    pub fn log_weight(&mut self, node: Node, row: usize, value: f64) -> f64 {
        let (layout, column) = (self.layout, &self.layout.columns[node]);
        let is_child = |&observation: &u32| layout.observations[observation as usize].after == row;
        let is_explained = column.observed[row] && layout.by_row[row].iter().any(is_child);
        let mut total = if is_explained { 0.0 } else { column.margin.log_weight(value) };
        self.table[node][row] = value;
        self.add(node, row, 1);
        for &child in &self.affected[node] {
            total += self.families[child].as_mut().map_or(0.0, Family::score);
        }
        self.add(node, row, -1);
        total
    }

    fn draw_level(&mut self, node: Node, row: usize, levels: usize, rng: &mut impl Rng) -> f64 {
        let mut weights = std::mem::take(&mut self.weights);
        weights.clear();
        weights.extend((0..levels).map(|level| self.log_weight(node, row, level as f64)));
        let top = weights.iter().copied().fold(f64::MIN, f64::max);
        let mut total = 0.0;
        for weight in &mut weights {
            total += (*weight - top).exp();
            *weight = total;
        }
        let point = rng.random::<f64>() * total;
        let level = weights.partition_point(|&sum| sum <= point).min(levels - 1);
        self.weights = weights;
        level as f64
    }

    /// Slice sampling (Neal 2003), which needs no tuning however narrow the distribution.
    fn draw_number(&mut self, node: Node, row: usize, deviation: f64, rng: &mut impl Rng) -> f64 {
        let current = self.table[node][row];
        let height = self.log_weight(node, row, current) + (1.0 - rng.random::<f64>()).ln();
        let mut low = current - WIDTH * deviation * rng.random::<f64>();
        let mut high = low + WIDTH * deviation;
        for _ in 0..MOST_TRIES {
            let value = low + (high - low) * rng.random::<f64>();
            if self.log_weight(node, row, value) > height {
                return value;
            }
            *if value < current { &mut low } else { &mut high } = value;
        }
        current
    }
}

/// The column and row of each missing cell, in the order of a filling.
fn gaps(layout: &Layout) -> impl Iterator<Item = (Node, usize)> {
    layout
        .columns
        .iter()
        .enumerate()
        .flat_map(|(node, column)| column.gaps.iter().map(move |&row| (node, row)))
}
