//! A search for the modes of the posterior, by annealing and flooding orders of the nodes.
//!
//! An order is scored by each node's best parent set among those before it, so one move can turn
//! many edges. The search is no Markov chain for the posterior, and need not be: what it finds only
//! gives the chains somewhere to jump to.

mod ascent;
mod flood;
mod ordering;
mod search;

pub(crate) use ascent::Landmarks;
use bn_graph::{Dag, Node};
use flood::Tidemark;
use rand::RngExt;
pub(crate) use search::{Search, Sightings};
use serde::{Deserialize, Serialize};

use crate::{Generator, Target};

/// The most modes that are kept.
const KEPT: usize = 256;
/// Two searches are compared by their heaviest modes, at this power of their weights. A heavy mode
/// can be as hard to find as a light one, so light ones tell too whether any may be missing.
const COMPARED: usize = 16;
const COMPARING_POWER: f64 = 0.25;
/// A mode is drawn at this power of a uniform share of the way down the list.
const ELITISM: f64 = 5.0;
/// Two graphs are in one mode if they differ in at most this share of their links.
const SAME_MODE: f64 = 0.05;

/// What one search has found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Modes {
    /// No two alike, heaviest first.
    list: Vec<Mode>,
    pub tidemark: Tidemark,
}

/// A graph that no small change of order improves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mode {
    pub graph: Dag,
    pub log_weight: f64,
    order: Vec<Node>,
}

impl Modes {
    pub fn iter(&self) -> impl Iterator<Item = &Mode> {
        self.list.iter()
    }

    /// Takes the weights of another filling of the gaps.
    pub fn reweigh(&mut self, target: &Target) {
        self.list.iter_mut().for_each(|mode| mode.log_weight = target.log_weight(&mode.graph));
        self.list.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
    }

    /// The share of the weight of both lists that is in modes that only one has.
    pub fn unshared(&self, other: &Self) -> f64 {
        let top =
            self.iter().chain(other.iter()).map(|mode| mode.log_weight).fold(f64::MIN, f64::max);
        let (mut own, mut total) = (0.0, f64::MIN_POSITIVE);
        for (first, second) in [(self, other), (other, self)] {
            for mode in first.iter().take(COMPARED) {
                let weight = (COMPARING_POWER * (mode.log_weight - top)).exp();
                total += weight;
                if !second.iter().any(|known| known.is_like(mode)) {
                    own += weight;
                }
            }
        }
        own / total
    }

    /// One of the modes, more often a heavy one.
    fn draw(&self, rng: &mut Generator) -> &Mode {
        &self.list[(rng.random::<f64>().powf(ELITISM) * self.list.len() as f64) as usize]
    }

    /// Keeps `mode` unless a heavier one is like it.
    pub fn offer(&mut self, mode: Mode) {
        let place = self.list.partition_point(|known| known.log_weight >= mode.log_weight);
        if self.list[..place].iter().any(|known| known.is_like(&mode)) {
            return;
        }
        self.list.retain(|known| !known.is_like(&mode));
        self.list.insert(place, mode);
        self.list.truncate(KEPT);
    }
}

impl Mode {
    fn is_like(&self, other: &Self) -> bool {
        let is_own = |edge: &_| !other.graph.has(*edge) && !other.graph.has(edge.reversed());
        let allowed = (SAME_MODE * self.graph.edge_count() as f64) as usize;
        self.graph.edges().filter(is_own).nth(allowed).is_none()
    }
}

#[cfg(test)]
mod tests;
