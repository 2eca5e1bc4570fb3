//! The edges of a file, under the file's own names.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::problem::NetworkProblem;
use super::settings::Numbers;
use crate::limits::MAX_EDGES;

/// The edges of a file, under the file's own names.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) path: PathBuf,
    pub(super) nodes: HashMap<String, u32>,
    pub(super) links: Vec<Link>,
    /// What the file's numbers were taken to mean.
    pub(super) numbers: Numbers,
    /// The line of the first edge, if it could as well be a header of unknown words.
    pub(super) possible_header: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    /// The file's number until its meaning is known.
    pub weight: f64,
    pub undirected: bool,
    pub line: u32,
}

impl Network {
    pub(super) fn new(path: &Path) -> Self {
        let (nodes, links) = Default::default();
        Self { path: path.into(), nodes, links, numbers: Numbers::Ignore, possible_header: None }
    }

    /// The names in the file, in order of appearance.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.nodes.keys().cloned());
        names.sort_by_key(|name| self.nodes[name]);
        names
    }

    /// The number of a name, which may be new.
    pub(super) fn node(&mut self, name: &str) -> u32 {
        let next = self.nodes.len() as u32;
        *self.nodes.entry_ref(name).or_insert(next)
    }

    pub(super) fn add(
        &mut self,
        line: u64,
        ends: [&str; 2],
        weight: f64,
        undirected: bool,
    ) -> Result<(), NetworkProblem> {
        let [from, to] = ends.map(|name| self.node(name));
        self.push(Link { from, to, weight, undirected, line: line as u32 })
    }

    fn push(&mut self, link: Link) -> Result<(), NetworkProblem> {
        self.links.push(link);
        if self.links.len() > MAX_EDGES { Err(NetworkProblem::TooLarge) } else { Ok(()) }
    }

    /// Joins the inputs of each of CellNOptR's gates, `and1`, `and2` and so on, to its outputs.
    pub(super) fn bypass_gates(&mut self) -> Result<(), NetworkProblem> {
        let is_gate =
            |name: &str| name.strip_prefix("and").is_some_and(|n| n.parse::<u32>().is_ok());
        let gates = self.nodes.iter().filter(|(name, _)| is_gate(name));
        let mut outputs =
            HashMap::<_, Vec<_>>::from_iter(gates.map(|(_, &gate)| (gate, Vec::new())));
        if outputs.is_empty() {
            return Ok(());
        }
        for link in &self.links {
            outputs.entry(link.from).and_modify(|ends| ends.push(link.to));
        }
        for link in std::mem::take(&mut self.links) {
            match outputs.get(&link.to) {
                _ if outputs.contains_key(&link.from) => {}
                Some(ends) => ends.iter().try_for_each(|&to| self.push(Link { to, ..link }))?,
                None => self.push(link)?,
            }
        }
        let (names, mut renumbered) = (self.names(), Self::new(&self.path));
        let node = |name: &String| if is_gate(name) { 0 } else { renumbered.node(name) };
        let nodes = Vec::from_iter(names.iter().map(node));
        self.links.retain(|link| !outputs.contains_key(&link.to));
        for link in &mut self.links {
            (link.from, link.to) = (nodes[link.from as usize], nodes[link.to as usize]);
        }
        self.nodes = renumbered.nodes;
        Ok(())
    }
}
