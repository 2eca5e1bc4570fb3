//! Parallel tempering: one graph at each temperature, and swaps between neighbours.

use bn_graph::Dag;
use bn_score::ScoreCache;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::walker::State;
use crate::{Generator, Heat, Target, Walker};

/// When swaps are proposed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Swaps {
    /// With this probability, between one random pair (Barker, Hill and Mukherjee 2011).
    Random(f64),
    /// Between all even pairs and then all odd pairs, so that a graph keeps its direction along
    /// the ladder until a swap fails (Syed et al., JRSS B 2022).
    Alternating,
}

/// One chain's graphs, from the coldest rung to the hottest.
#[derive(Serialize, Deserialize)]
pub(crate) struct Replicas {
    pub rng: Generator,
    rungs: Vec<Replica>,
    odd_turn: bool,
    /// For each neighbouring pair, the swaps proposed and their total chance of rejection.
    pub rejections: Vec<(f64, f64)>,
    /// Journeys from the coldest rung to the hottest and back.
    pub round_trips: u64,
}

#[derive(Serialize, Deserialize)]
struct Replica {
    state: State,
    leg: Leg,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Leg {
    NotStarted,
    Outward,
    Homeward,
}

impl Replicas {
    pub fn new(target: &Target, start: Dag, rungs: usize, rng: Generator) -> Self {
        let first = Replica { state: State::new(target.prior(), start), leg: Leg::Outward };
        let mut replicas = Self {
            rng,
            rungs: vec![first],
            odd_turn: false,
            rejections: Vec::new(),
            round_trips: 0,
        };
        replicas.rearrange(target, &vec![0; rungs]);
        replicas
    }

    /// Makes a new ladder whose rung `i` starts from the graph on old rung `sources[i]`.
    pub fn rearrange(&mut self, target: &Target, sources: &[usize]) {
        let copy = |&source: &usize| {
            let Replica { state, leg } = &self.rungs[source];
            let leg = if sources.len() == self.rungs.len() { *leg } else { Leg::NotStarted };
            Replica { state: State::new(target.prior(), state.graph.clone()), leg }
        };
        self.rungs = sources.iter().map(copy).collect();
        self.rejections = vec![(0.0, 0.0); sources.len() - 1];
    }

    /// Puts `graph` on the coldest rung.
    pub fn restart(&mut self, target: &Target, graph: Dag) {
        self.rungs[0].state = State::new(target.prior(), graph);
    }

    pub fn state(&self, rung: usize) -> &State {
        &self.rungs[rung].state
    }

    #[inline]
    pub fn walker<'a>(
        &'a mut self,
        rung: usize,
        heat: Heat,
        target: &'a Target,
        cache: &'a mut ScoreCache,
    ) -> Walker<'a> {
        Walker { target, heat, state: &mut self.rungs[rung].state, cache, rng: &mut self.rng }
    }

    /// One turn of swapping.
    #[inline]
    pub fn swap(&mut self, swaps: Swaps, heats: &[Heat], target: &Target, cache: &mut ScoreCache) {
        let pairs = self.rejections.len();
        match swaps {
            _ if pairs == 0 => {}
            Swaps::Random(probability) => {
                if self.rng.random_bool(probability) {
                    let pair = self.rng.random_range(0..pairs);
                    self.propose_swap(pair, heats, target, cache);
                }
            }
            Swaps::Alternating => {
                for pair in (usize::from(self.odd_turn)..pairs).step_by(2) {
                    self.propose_swap(pair, heats, target, cache);
                }
                self.odd_turn ^= true;
            }
        }
    }

    fn propose_swap(
        &mut self,
        pair: usize,
        heats: &[Heat],
        target: &Target,
        cache: &mut ScoreCache,
    ) {
        let [cold, hot] =
            [pair, pair + 1].map(|rung| self.state(rung).log_parts(target.prior(), cache));
        let gain = |heat: Heat| heat.apply(hot.0 - cold.0, hot.1 - cold.1);
        let acceptance = (gain(heats[pair]) - gain(heats[pair + 1])).exp().min(1.0);
        self.rejections[pair].0 += 1.0;
        self.rejections[pair].1 += 1.0 - acceptance;
        if self.rng.random::<f64>() < acceptance {
            self.rungs.swap(pair, pair + 1);
        }
        let hottest = &mut self.rungs[heats.len() - 1].leg;
        if *hottest == Leg::Outward {
            *hottest = Leg::Homeward;
        }
        let arrived = std::mem::replace(&mut self.rungs[0].leg, Leg::Outward);
        self.round_trips += u64::from(arrived == Leg::Homeward);
    }
}
