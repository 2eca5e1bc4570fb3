//! The edges on which data and beliefs part ways.

use std::sync::Arc;

use bn_graph::{Edge, Timing};
use bn_prior::Prior;
use serde::{Deserialize, Serialize};

use super::family::Member;
use crate::{EdgeProbabilities, Estimate};

/// The Bayes factor by which the data must speak against a belief about an edge.
const AGAINST: f64 = 3.0;
/// A finding is strong from this probability.
const STRONG: f64 = 0.8;
/// It is open below this one, which is clear of the half that each of two directions gets when the
/// data cannot tell them apart.
const OPEN: f64 = 0.6;

/// An edge that ends up on the other side of one half from where a belief puts it, with the data
/// shifting its odds that way at least threefold, beyond two standard errors.
///
/// Neither condition is enough alone. Under a sparse prior a likely edge stays below one half if
/// the data are silent; and data that join two variables raise the odds of both directions, the
/// unlikely one included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overruled {
    /// The edge.
    pub edge: Edge,
    /// The belief, by its position.
    pub belief: usize,
    /// Whether the belief calls the edge likely, and not unlikely.
    pub likely: bool,
    /// The log of the factor by which the data at least shift its odds against the belief.
    pub log_bayes_factor: f64,
}

/// An edge with a probability of at least 0.8 that is below 0.6, beyond two standard errors, once
/// all beliefs are off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeliefOnly {
    /// The edge.
    pub edge: Edge,
    /// Its probability with all beliefs off.
    pub without_beliefs: Estimate,
    /// The belief without which it falls furthest, by its position.
    pub belief: Option<usize>,
    /// Its probability with that belief off and the others on. Older checks did not keep it.
    #[serde(default)]
    pub without_this_belief: Option<Estimate>,
    /// Whether the data alone join the two variables, so that only the direction rests on belief.
    pub direction_only: bool,
}

pub(super) fn overruled(
    prior: &Prior,
    before: &EdgeProbabilities,
    after: &EdgeProbabilities,
) -> Vec<Overruled> {
    let nodes = prior.nodes();
    let mut found = Vec::new();
    for (belief, held) in prior.beliefs().iter().enumerate().filter(|(_, b)| b.is_edgewise()) {
        for edge in (0..nodes * nodes).map(|pair| Edge::new(pair / nodes, pair % nodes)) {
            let weight = held.concordance().edge_weight(edge).unwrap_or(0.0);
            if weight == 0.0 || !prior.allows(edge) || prior.required().has(edge) {
                continue;
            }
            // The log odds that the belief is right about the edge, some errors off the estimate.
            let log_odds = |estimate: Estimate, errors: f64| {
                let right = 0.5 + weight.signum() * (estimate.probability - 0.5);
                let right = (right + errors * estimate.mcse).clamp(1e-12, 1.0 - 1e-12);
                (right / (1.0 - right)).ln()
            };
            let (before, after) =
                (log_odds(before.get(edge), -2.0), log_odds(after.get(edge), 2.0));
            if after < 0.0 && before - after >= AGAINST.ln() {
                let (likely, log_bayes_factor) = (weight > 0.0, before - after);
                found.push(Overruled { edge, belief, likely, log_bayes_factor });
            }
        }
    }
    found.sort_by(|a, b| b.log_bayes_factor.total_cmp(&a.log_bayes_factor));
    found
}

/// `without` has the posterior with each belief off in turn.
pub(super) fn belief_only(
    timing: Timing,
    believing: &EdgeProbabilities,
    unbelieving: &EdgeProbabilities,
    without: &[Option<Arc<Member>>],
) -> Vec<BeliefOnly> {
    let finding = |(edge, estimate): (Edge, Estimate)| {
        let alone = unbelieving.get(edge);
        if estimate.probability < STRONG || alone.probability + 2.0 * alone.mcse >= OPEN {
            return None;
        }
        let falls = without
            .iter()
            .enumerate()
            .filter_map(|(belief, member)| Some((belief, member.as_ref()?.edges.get(edge))));
        let furthest = falls.min_by(|a, b| a.1.probability.total_cmp(&b.1.probability));
        let joined = alone.probability + unbelieving.get(edge.reversed()).probability;
        Some(BeliefOnly {
            edge,
            without_beliefs: alone,
            belief: furthest.map(|(belief, _)| belief),
            without_this_belief: furthest.map(|(_, estimate)| estimate),
            direction_only: timing == Timing::Static && joined >= STRONG,
        })
    };
    believing.iter().filter_map(finding).collect()
}
