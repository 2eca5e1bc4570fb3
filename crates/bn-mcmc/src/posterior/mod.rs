//! The result of an inference, and what can be read from it.

mod doubts;
mod draws;
mod edges;
mod mixing;
mod odds;
mod pool;

use bn_graph::{Cpdag, Edge, Interventions};
pub use doubts::{Doubts, Link, Remedy};
pub(crate) use doubts::{STUCK, tolerated_spread};
pub use draws::{Draw, Draws, RankedGraph};
pub use edges::EdgeProbabilities;
pub use mixing::{Mixing, mean_and_error};
pub(crate) use mixing::{mean, variance};
pub use odds::Odds;
pub use pool::Disagreement;
use serde::{Deserialize, Serialize};

use crate::Method;

/// A posterior probability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The estimate.
    pub probability: f64,
    /// Its Monte Carlo standard error, which is 0 where it is exact.
    pub mcse: f64,
}

impl Estimate {
    /// A value with no error but round-off.
    pub fn exact(probability: f64) -> Self {
        Self { probability: probability.clamp(0.0, 1.0), mcse: 0.0 }
    }

    /// The share of `count` draws with some property. A share of 0 or 1 shows no spread but is not
    /// certain, so the error is at least one draw's worth.
    pub(crate) fn sampled(probability: f64, mcse: f64, count: f64) -> Self {
        Self { probability, mcse: mcse.max(count.recip()).min(0.5) }
    }
}

/// The answer to an inference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posterior {
    /// The method that was used, which is never `auto`.
    pub method: Method,
    /// Whether the answer is exact, or met the precision with chains that agree.
    pub converged: bool,
    /// The probability of every edge.
    pub edges: EdgeProbabilities,
    /// The probability of each query, in the order given.
    pub queries: Vec<Estimate>,
    /// A bounded sample of graphs, for later questions.
    pub draws: Draws,
    /// For the exact method, the log of the sum of all graphs' weights.
    pub log_total: Option<f64>,
    /// For the exact method, the most probable of all graphs.
    pub best: Option<Draw>,
    /// For a sampler, how well its chains mixed.
    pub diagnostics: Option<Diagnostics>,
}

/// How well a sampler's chains mixed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics {
    /// Iterations of each chain, warm-up included.
    pub iterations: u64,
    /// The largest difference between two chains in the probability of an edge.
    pub disagreement: f64,
    /// The edges that miss the precision or on which chains disagree, worst first.
    pub in_doubt: Vec<Edge>,
    /// Of the draws' log weights; `None` if they are constant or too few.
    pub log_weight: Option<Mixing>,
    /// Of the draws' numbers of edges; `None` if they are constant or too few.
    pub edge_count: Option<Mixing>,
    /// Every parent set with up to this many parents, beside required ones, has been scored. Larger
    /// ones were searched for, and may have been missed. `None` under MC3, which makes no search.
    pub all_sets_up_to: Option<usize>,
    /// The ladder, if the chains were tempered.
    pub tempering: Option<Tempering>,
}

/// A ladder of temperatures and how well it worked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tempering {
    /// The temperature of the likelihood on each rung.
    pub temperatures: Vec<f64>,
    /// Journeys from the coldest rung to the hottest and back, over all chains.
    pub round_trips: u64,
}

impl Posterior {
    /// The largest standard error of any edge or query.
    pub fn worst_mcse(&self) -> f64 {
        let edges = self.edges.iter().map(|(_, estimate)| estimate);
        edges
            .chain(self.queries.iter().copied())
            .map(|e| e.mcse)
            .fold(self.edges.unseen_mcse(), f64::max)
    }

    /// For each edge, the probability that it is present with a direction that its equivalence
    /// class compels, given `interventions`. It is the edge's probability times that
    /// share among the draws that have it, and 0 if none has.
    pub fn compelled(&self, interventions: &Interventions) -> EdgeProbabilities {
        let mut counts = hashbrown::HashMap::<Edge, [f64; 2]>::new();
        self.draws.for_each_graph(|graph| {
            graph.edges().for_each(|edge| counts.entry(edge).or_default()[0] += 1.0);
            for &edge in Cpdag::with_interventions(graph, interventions).compelled() {
                counts.entry(edge).or_default()[1] += 1.0;
            }
        });
        let estimate = |(edge, [present, compelled]): (Edge, [f64; 2])| {
            let (Estimate { probability, mcse }, share) =
                (self.edges.get(edge), compelled / present);
            let mcse = (share * mcse).hypot(probability * (share * (1.0 - share) / present).sqrt());
            (edge, Estimate { probability: probability * share, mcse })
        };
        EdgeProbabilities::new(self.edges.nodes(), counts.into_iter().map(estimate).collect())
    }
}
