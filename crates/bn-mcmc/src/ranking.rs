//! The most probable graphs of a posterior, as far as they can be found.

use bn_graph::{Dag, Edge, Node};
use hashbrown::HashMap;
use rand::SeedableRng;

use crate::target::CHAIN_CACHE_BYTES;
use crate::walker::State;
use crate::{Change, Draw, Generator, Heat, Posterior, RankedGraph, Target, Walker};

/// A move must gain more than round-off.
const LEAST_GAIN: f64 = 1e-6;
/// A graph that was drawn less often than this has no probability worth stating.
const LEAST_VISITS: usize = 20;

impl Posterior {
    /// The `count` most probable graphs that can be found for `target`, whose posterior this is.
    ///
    /// They are the best draws and the graphs that climbing from them reaches, with
    /// [`Self::best`] first if it is known. If cells are missing, a graph's weight depends on their
    /// filling, so they are the commonest draws, and among equals those nearest the consensus.
    pub fn best_graphs(&self, target: &Target, count: usize) -> Vec<RankedGraph> {
        if target.gaps().is_some() {
            return self.commonest_draws(count);
        }
        let mut found = self.draws.most_probable(count, self.log_total);
        let log_total = self.log_total.or_else(|| self.draws.estimate_log_total());
        let starts = found.iter().flat_map(|ranked| ranked.draw.graph.unpack());
        let peaks = Vec::from_iter(starts.map(|graph| climb(target, graph)));
        for draw in self.best.iter().cloned().chain(peaks) {
            if found.iter().all(|known| known.draw.graph != draw.graph) {
                found.push(RankedGraph::new(draw, log_total));
            }
        }
        found.sort_by(|a, b| b.draw.log_weight.total_cmp(&a.draw.log_weight));
        found.truncate(count);
        found
    }

    fn commonest_draws(&self, count: usize) -> Vec<RankedGraph> {
        let mut visits = HashMap::new();
        self.draws.iter().for_each(|draw| visits.entry(&draw.graph).or_insert((draw, 0)).1 += 1);
        let nearness = |draw: &Draw| {
            draw.graph.edges().map(|edge| self.edges.get(edge).probability - 0.5).sum::<f64>()
        };
        let mut all = Vec::from_iter(
            visits.into_values().map(|(draw, visits)| (visits, nearness(draw), draw)),
        );
        all.sort_unstable_by(|a, b| {
            b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then_with(|| a.2.graph.cmp(&b.2.graph))
        });
        let total = self.draws.iter().count() as f64;
        let ranked = |(visits, _, draw): (usize, f64, &Draw)| RankedGraph {
            draw: draw.clone(),
            probability: (visits >= LEAST_VISITS).then_some(visits as f64 / total),
        };
        all.into_iter().take(count).map(ranked).collect()
    }
}

/// Adds, deletes and reverses single edges for as long as that gains.
fn climb(target: &Target, graph: Dag) -> Draw {
    let (mut state, mut cache) =
        (State::new(target.prior(), graph), target.score_cache(CHAIN_CACHE_BYTES));
    let rng = &mut Generator::seed_from_u64(0);
    let mut walker = Walker { target, heat: Heat::COLD, state: &mut state, cache: &mut cache, rng };
    while (0..target.nodes()).filter(|&node| improve(&mut walker, node)).count() > 0 {}
    Draw { log_weight: target.log_weight(&state.graph), graph: (&state.graph).into() }
}

/// Makes one move that gains among the edges into `to`, if there is any.
fn improve(walker: &mut Walker<'_>, to: Node) -> bool {
    let (target, parents) = (walker.target, walker.graph().parents(to).clone());
    let mut moves: Vec<Vec<Change>> = Vec::new();
    for &from in parents.iter() {
        let deletion = (to, parents.without(from));
        if from != to && !walker.graph().parents(from).contains(&to) {
            moves.push(vec![deletion.clone(), (from, walker.graph().parents(from).with(to))]);
        }
        moves.push(vec![deletion]);
    }
    let (extended, now) = (target.extensions.get(to, &parents), walker.cache.score(to, &parents));
    for from in (0..target.nodes()).filter(|from| !parents.contains(from)) {
        let edge = Edge { from, to };
        if target.prior().allows(edge)
            && extended[from] - now + target.prior().log_gain(edge, parents.len()) > 0.0
        {
            moves.push(vec![(to, parents.with(from))]);
        }
    }
    moves.iter().any(|changes| {
        let gain = walker.log_local_ratio(changes) - LEAST_GAIN;
        walker.accept_if(changes, gain, |_, _| true)
    })
}

#[cfg(test)]
mod tests {
    use bn_graph::{ParentSet, Timing};
    use bn_prior::{Base, Belief, InDegree, Prior};
    use bn_score::LocalScore;

    use super::*;
    use crate::testing::enumerate;
    use crate::{Method, SamplerSettings, infer};

    /// An arbitrary score of each set, on four variables.
    struct Rugged(usize, Timing);

    impl LocalScore for Rugged {
        fn nodes(&self) -> usize {
            4
        }

        fn timing(&self) -> Timing {
            self.1
        }

        fn score(&self, node: Node, parents: &ParentSet) -> f64 {
            let code =
                parents.iter().fold(self.0 + 7 * node, |code, parent| 31 * code + parent + 1);
            3.0 * (code as f64).sin()
        }
    }

    #[test]
    fn the_exact_method_finds_the_best_graph_and_climbing_only_gains() {
        let mut gains = 0;
        for case in 0..12 {
            let timing = if case % 6 == 0 { Timing::Dynamic } else { Timing::Static };
            let mut prior = Prior::new(4, timing, Base::Sparse);
            if case % 3 == 1 {
                prior = prior.with_belief(Belief::new("few", InDegree { limit: 1 }, 3.0).unwrap());
            }
            let target = Target::new(std::sync::Arc::new(Rugged(case, timing)), prior).unwrap();
            let most = enumerate(&target)
                .iter()
                .map(|(graph, _)| target.log_weight(graph))
                .fold(f64::MIN, f64::max);
            let best = infer(&target, &[], &SamplerSettings::default()).unwrap().best.unwrap();
            assert!((best.log_weight - most).abs() < 1e-9);
            assert!((target.log_weight(&best.graph.unpack().unwrap()) - most).abs() < 1e-9);

            let short =
                SamplerSettings { method: Method::Mc3, iterations: Some(1), ..Default::default() };
            let posterior = infer(&target, &[], &short).unwrap();
            let climbed = posterior.best_graphs(&target, 4)[0].draw.log_weight;
            let gain = climbed - posterior.draws.most_probable(1, None)[0].draw.log_weight;
            assert!(gain >= 0.0 && climbed < most + 1e-9);
            gains += usize::from(gain > 0.1);
        }
        assert!(gains > 6, "{gains}");
    }
}
