//! The exact posterior of a modular prior: one block, with complete tables, for each component.

use bn_graph::{Dag, Edge, Node, Timing};
use bn_prior::Prior;
use rayon::prelude::*;

use super::components::components;
use super::{MAX_BLOCK, Obstacle, ScoredSets};
use crate::block::{Accuracy, Block};
use crate::tables::SetTable;
use crate::{EdgeProbabilities, Error, Estimate, Generator, Stop};

pub(super) struct Factored {
    timing: Timing,
    tables: Vec<SetTable>,
    blocks: Vec<(Vec<Node>, Block)>,
}

fn tables_of<'a>(members: &[Node], tables: &'a [SetTable]) -> Vec<&'a SetTable> {
    members.iter().map(|&node| &tables[node]).collect()
}

impl Factored {
    /// Estimated nanoseconds if the data rule nothing out.
    pub fn work(prior: &Prior) -> Result<f64, Obstacle> {
        let work = |members: Vec<Node>| match members.len() {
            size @ ..=MAX_BLOCK => Ok(Block::fixed_work(size) + 4.0 * 3_f64.powi(size as i32)),
            size => Err(Obstacle::Variables(size)),
        };
        components(prior).into_iter().map(work).sum()
    }

    pub fn new(sets: &ScoredSets, prior: &Prior, stop: Stop<'_>) -> Result<Self, Error> {
        let table = |node| (!stop()).then(|| sets.table(node, prior)).ok_or(Error::Stopped);
        let tables =
            (0..prior.nodes()).into_par_iter().map(table).collect::<Result<Vec<_>, _>>()?;
        let mut factored = Self { timing: prior.timing(), tables, blocks: Vec::new() };
        if factored.is_impossible() {
            return Ok(factored);
        }
        for members in components(prior) {
            let (mut block, mut masks) = (Block::default(), vec![0; prior.nodes() + 1]);
            if prior.timing() == Timing::Static {
                members.iter().enumerate().for_each(|(index, &node)| masks[node] = 1 << index);
            }
            if !block.solve(&tables_of(&members, &factored.tables), &masks, Accuracy::EXACT, stop) {
                return Err(Error::Stopped);
            }
            factored.blocks.push((members, block));
        }
        Ok(factored)
    }

    fn is_impossible(&self) -> bool {
        self.tables.iter().any(|table| table.len() == 0)
    }

    pub fn log_total(&self) -> f64 {
        if self.is_impossible() {
            return f64::NEG_INFINITY;
        }
        self.blocks
            .iter()
            .map(|(members, block)| block.log_total(&tables_of(members, &self.tables)))
            .sum()
    }

    pub fn edges(&mut self, stop: Stop<'_>) -> Result<EdgeProbabilities, Error> {
        let nodes = self.tables.len();
        if let Some(node) = self.tables.iter().position(|table| table.len() == 0) {
            return Err(Error::Infeasible(node));
        }
        let mut edges = Vec::new();
        for (members, block) in &mut self.blocks {
            block.differentiate(stop).then_some(()).ok_or(Error::Stopped)?;
            for (index, &to) in members.iter().enumerate() {
                let table = &self.tables[to];
                let (mut masses, mut by_parent) = (vec![0.0; table.len()], vec![0.0; nodes + 1]);
                block.add_marginals(index, table, &mut masses);
                table.add_by_parent(&masses, &mut by_parent);
                edges.extend(
                    (0..nodes).map(|from| (Edge { from, to }, Estimate::exact(by_parent[from]))),
                );
            }
        }
        Ok(EdgeProbabilities::new(nodes, edges))
    }

    /// A graph and its log weight, unless round-off got in the way.
    pub fn draw(&mut self, rng: &mut Generator) -> Option<(Dag, f64)> {
        self.assemble(|block, tables| block.draw(tables, rng))
    }

    /// The same for the heaviest graph.
    pub fn best(&mut self) -> Option<(Dag, f64)> {
        self.assemble(|block, tables| Some(block.best(tables)))
    }

    /// The graph of the sets that `choose` takes in each block.
    fn assemble<Sets: IntoIterator<Item = usize>>(
        &mut self,
        mut choose: impl FnMut(&mut Block, &[&SetTable]) -> Option<Sets>,
    ) -> Option<(Dag, f64)> {
        let (mut graph, mut log_weight) = (Dag::empty(self.tables.len(), self.timing), 0.0);
        for (members, block) in &mut self.blocks {
            let tables = tables_of(members, &self.tables);
            for ((&to, table), entry) in members.iter().zip(&tables).zip(choose(block, &tables)?) {
                table.members(entry).try_for_each(|from| graph.add(Edge { from, to })).ok()?;
                log_weight += table.log_weight(entry);
            }
        }
        Some((graph, log_weight))
    }
}
