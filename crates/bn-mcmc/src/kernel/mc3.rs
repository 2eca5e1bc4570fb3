//! Metropolis-Hastings over single-edge moves, as in Algorithm 1 of Mukherjee and Speed.

use bn_graph::{Edge, Move, Neighbourhood, Timing};
use rand::RngExt;

use super::{Kernel, changes_for};
use crate::{Revision, Walker};

/// Two log priors this close are equal: their difference is round-off.
const TIE: f64 = 1e-9;

/// Proposes one graph from the neighbourhood, and corrects exactly for the differing
/// neighbourhoods of the two graphs.
pub struct Mc3 {
    strength: f64,
    current: Proposal,
    proposed: Proposal,
    revision: Option<Revision>,
}

/// The proposal distribution from one graph.
#[derive(Default)]
struct Proposal {
    neighbourhood: Neighbourhood,
    /// The weight of each pair's move; empty if all weigh 1.
    weights: Vec<f64>,
    log_total: f64,
    /// A lower bound on `log_total` for every graph.
    log_least: f64,
}

impl Mc3 {
    /// Proposes uniformly (equations 6 and 8).
    pub fn uniform() -> Self {
        Self::prior_based(1.0)
    }

    /// Weighs a neighbour by `strength`, 1 or `1 / strength` as its prior is above, equal to or
    /// below that of the current graph (equation 22). `strength` must be at least 1.
    pub fn prior_based(strength: f64) -> Self {
        Self {
            strength,
            current: Proposal::default(),
            proposed: Proposal::default(),
            revision: None,
        }
    }

    /// A move and the log of its weight.
    fn draw(&self, walker: &mut Walker<'_>) -> (Move, f64) {
        let nodes = walker.graph().nodes() as u32;
        if !self.current.weights.is_empty() {
            let pair = super::draw_index(self.current.weights.iter().copied(), walker.rng);
            let change =
                self.current.neighbourhood.move_at(walker.graph(), pair_at(pair as u32, nodes));
            return (change.expect("only moves have weight"), self.current.weights[pair].ln());
        }
        loop {
            let pair = pair_at(walker.rng.random_range(0..nodes * nodes), nodes);
            if let Some(change) = self.current.neighbourhood.move_at(walker.graph(), pair) {
                return (change, 0.0);
            }
        }
    }
}

fn pair_at(index: u32, nodes: u32) -> Edge {
    Edge::new((index % nodes) as usize, (index / nodes) as usize)
}

impl Kernel for Mc3 {
    fn step(&mut self, walker: &mut Walker<'_>) -> bool {
        if self.revision != Some(walker.revision()) {
            self.current.rebuild(walker, self.strength);
            self.revision = Some(walker.revision());
        }
        if self.current.neighbourhood.size() == 0 {
            return false;
        }
        let (change, log_weight) = self.draw(walker);
        let changes = changes_for(walker.graph(), change);
        // Assuming the least total that the proposed graph could have rejects most proposals
        // before the true total is computed. The reverse move has the reciprocal weight.
        let log_least = self.current.log_least;
        let log_hastings = self.current.log_total - log_least - 2.0 * log_weight;
        let margin = walker.log_local_ratio(&changes) + log_hastings - walker.log_uniform();
        let accepted = walker.accept_if(&changes, margin, |walker, margin| {
            self.proposed.rebuild(walker, self.strength);
            margin + log_least >= self.proposed.log_total
        });
        if accepted {
            std::mem::swap(&mut self.current, &mut self.proposed);
            self.revision = Some(walker.revision());
        }
        accepted
    }
}

impl Proposal {
    fn rebuild(&mut self, walker: &mut Walker<'_>, strength: f64) {
        self.neighbourhood.rebuild(walker.graph());
        let nodes = walker.graph().nodes();
        let mut total = self.neighbourhood.size() as f64;
        if strength != 1.0 {
            let weight = |pair: usize| {
                let pair = pair_at(pair as u32, nodes as u32);
                match self
                    .neighbourhood
                    .move_at(walker.graph(), pair)
                    .map(|m| log_prior_ratio(walker, m))
                {
                    None => 0.0,
                    Some(ratio) if ratio > TIE => strength,
                    Some(ratio) if ratio < -TIE => strength.recip(),
                    Some(_) => 1.0,
                }
            };
            self.weights.clear();
            self.weights.extend((0..nodes * nodes).map(weight));
            total = self.weights.iter().sum();
        }
        self.log_total = total.ln();
        // Every unordered pair of nodes offers at least one move.
        let least = match walker.graph().timing() {
            Timing::Static => nodes * nodes.saturating_sub(1) / 2,
            Timing::Dynamic => nodes * nodes,
        };
        self.log_least = (least as f64 / strength).ln();
    }
}

fn log_prior_ratio(walker: &mut Walker<'_>, change: Move) -> f64 {
    let (prior, graph) = (walker.target.prior(), walker.graph());
    let gain = |edge: Edge| prior.log_gain(edge, graph.parents(edge.to).len());
    let loss = |edge: Edge| match prior.required().has(edge) {
        true => f64::INFINITY,
        false => prior.log_gain(edge, graph.parents(edge.to).len() - 1),
    };
    let mut ratio = match change {
        Move::Add(edge) => gain(edge),
        Move::Delete(edge) => -loss(edge),
        Move::Reverse(edge) => gain(edge.reversed()) - loss(edge),
    };
    if !prior.is_modular() {
        walker.trial(&changes_for(graph, change), |_, log_global_ratio| {
            ratio += log_global_ratio;
            false
        });
    }
    ratio
}
