//! Sampled graphs, and estimates from them.

use bn_graph::{Dag, Feature, PackedDag};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::mixing::mean_and_error;
use super::{Estimate, Mixing, Odds};

/// One sampled graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// The graph.
    pub graph: PackedDag,
    /// The log of its unnormalised posterior.
    pub log_weight: f64,
}

/// Sampled graphs: equally many from each chain, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draws {
    chains: Vec<Vec<Draw>>,
}

/// One of the most probable graphs.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedGraph {
    /// The graph and its weight.
    pub draw: Draw,
    /// Its posterior probability, or `None` if the posterior is too diffuse to tell.
    pub probability: Option<f64>,
}

impl RankedGraph {
    pub(crate) fn new(draw: Draw, log_total: Option<f64>) -> Self {
        Self { probability: log_total.map(|total| (draw.log_weight - total).exp().min(1.0)), draw }
    }
}

impl Draws {
    /// Thins each chain evenly to the length of the shortest.
    pub fn new(mut chains: Vec<Vec<Draw>>) -> Self {
        chains.retain(|chain| !chain.is_empty());
        let length = chains.iter().map(Vec::len).min().unwrap_or(0);
        for chain in chains.iter_mut().filter(|chain| chain.len() > length) {
            *chain = (0..length).map(|index| chain[index * chain.len() / length].clone()).collect();
        }
        Self { chains }
    }

    /// The draws of each chain. Independent draws from the exact method are one chain.
    pub fn chains(&self) -> &[Vec<Draw>] {
        &self.chains
    }

    /// Every draw.
    pub fn iter(&self) -> impl Iterator<Item = &Draw> {
        self.chains.iter().flatten()
    }

    pub(crate) fn for_each_graph(&self, mut visit: impl FnMut(&Dag)) {
        self.iter().flat_map(|draw| draw.graph.unpack()).for_each(|graph| visit(&graph));
    }

    /// A number for each draw of each chain.
    pub fn trace(&self, function: impl Fn(&Draw) -> f64) -> Vec<Vec<f64>> {
        self.chains.iter().map(|chain| chain.iter().map(&function).collect()).collect()
    }

    /// The mixing of the log weights and of the numbers of edges.
    pub(crate) fn mixing(&self) -> [Option<Mixing>; 2] {
        // Equivalent graphs weigh the same but for round-off, which must not decide their ranks.
        let weights = self.trace(|draw| (draw.log_weight * 1e6).round());
        [weights, self.trace(|draw| draw.graph.edges().len() as f64)]
            .map(|trace| Mixing::of(&trace))
    }

    /// The posterior mean of `function` and its Monte Carlo standard error. Both are NaN if there
    /// are no draws.
    pub fn mean(&self, function: impl Fn(&Dag) -> f64) -> (f64, f64) {
        mean_and_error(&self.trace(|draw| draw.graph.unpack().map_or(f64::NAN, |g| function(&g))))
    }

    /// The probability of `feature`.
    pub fn probability(&self, feature: &Feature) -> Estimate {
        let (probability, mcse) = self.mean(|graph| f64::from(feature.holds(graph)));
        Estimate::sampled(probability, mcse, self.iter().count() as f64)
    }

    /// The posterior odds of `first` over `second`.
    pub fn odds(&self, first: &Feature, second: &Feature) -> Odds {
        let holds = |feature: &Feature| {
            self.trace(|draw| {
                f64::from(draw.graph.unpack().is_ok_and(|graph| feature.holds(&graph)))
            })
        };
        Odds::from_traces(&holds(first), &holds(second))
    }

    /// The `count` heaviest distinct graphs that were drawn, given the posterior's
    /// [`log_total`](super::Posterior::log_total) if it has one.
    pub fn most_probable(&self, count: usize, log_total: Option<f64>) -> Vec<RankedGraph> {
        let log_total = log_total.or_else(|| self.estimate_log_total());
        let distinct: HashMap<_, _> = self.iter().map(|draw| (&draw.graph, draw)).collect();
        let mut draws = Vec::from_iter(distinct.into_values());
        draws.sort_unstable_by(|a, b| {
            b.log_weight.total_cmp(&a.log_weight).then_with(|| a.graph.cmp(&b.graph))
        });
        let rank = |draw: &Draw| RankedGraph::new(draw.clone(), log_total);
        draws.into_iter().take(count).map(rank).collect()
    }

    /// Capture and recapture: the graphs in one half of the draws have a known total weight, and
    /// the other half tells what share of the posterior they hold.
    pub(crate) fn estimate_log_total(&self) -> Option<f64> {
        const LEAST_RECAPTURES: usize = 20;
        let draws = Vec::from_iter(self.iter());
        let (first, second) = draws.split_at(draws.len() / 2);
        let captured: std::collections::BTreeMap<_, _> =
            first.iter().map(|d| (&d.graph, d.log_weight)).collect();
        let recaptured = second.iter().filter(|draw| captured.contains_key(&draw.graph)).count();
        let log_captured = crate::exact::log_sum(&Vec::from_iter(captured.into_values()));
        (recaptured >= LEAST_RECAPTURES)
            .then(|| log_captured - (recaptured as f64 / second.len() as f64).ln())
    }
}
