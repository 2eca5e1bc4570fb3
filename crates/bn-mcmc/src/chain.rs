//! One Markov chain, driven step by step.

use bn_graph::Dag;
use bn_score::ScoreCache;
use rand::SeedableRng;

use crate::settings::check_tempering;
use crate::target::CHAIN_CACHE_BYTES;
use crate::tempering::{Replicas, Swaps};
use crate::{Error, Generator, Heat, Kernel, Target};

/// A chain with a fixed kernel and no tuning or stopping rule, for studying samplers.
/// [`infer`](crate::infer) is the way to get answers.
pub struct Chain<K> {
    target: Target,
    cache: ScoreCache,
    replicas: Replicas,
    heats: Vec<Heat>,
    kernels: Vec<K>,
    swaps: Swaps,
}

impl<K: Kernel> Chain<K> {
    /// A chain that starts from the graph of required edges.
    pub fn new(target: &Target, kernel: K, seed: u64) -> Self {
        Self::with_rungs(target, vec![Heat::COLD], vec![kernel], Swaps::Random(0.0), seed)
    }

    /// Parallel tempering of the whole posterior at `temperatures`, which rise from 1. After each
    /// step, with `swap_probability`, a random pair of neighbours is offered a swap.
    pub fn tempered(
        target: &Target,
        kernel: impl Fn(Heat) -> K,
        temperatures: &[f64],
        swap_probability: f64,
        seed: u64,
    ) -> Result<Self, Error> {
        check_tempering(temperatures, swap_probability)?;
        let heats = Vec::from_iter(temperatures.iter().copied().map(Heat::at));
        let kernels = heats.iter().copied().map(kernel).collect();
        Ok(Self::with_rungs(target, heats, kernels, Swaps::Random(swap_probability), seed))
    }

    fn with_rungs(
        target: &Target,
        heats: Vec<Heat>,
        kernels: Vec<K>,
        swaps: Swaps,
        seed: u64,
    ) -> Self {
        let start = target.prior().required().clone();
        let replicas = Replicas::new(target, start, heats.len(), Generator::seed_from_u64(seed));
        Self {
            target: target.clone(),
            cache: target.score_cache(CHAIN_CACHE_BYTES),
            replicas,
            heats,
            kernels,
            swaps,
        }
    }

    /// Moves once at every temperature. Returns whether the move at temperature 1 was accepted.
    pub fn step(&mut self) -> bool {
        let mut accepted = false;
        for (rung, (kernel, &heat)) in self.kernels.iter_mut().zip(&self.heats).enumerate().rev() {
            accepted =
                kernel.step(&mut self.replicas.walker(rung, heat, &self.target, &mut self.cache));
        }
        self.replicas.swap(self.swaps, &self.heats, &self.target, &mut self.cache);
        accepted
    }

    /// The graph at temperature 1.
    pub fn graph(&self) -> &Dag {
        &self.replicas.state(0).graph
    }

    /// The log of the unnormalised posterior of [`Self::graph`].
    pub fn log_weight(&mut self) -> f64 {
        let (likelihood, prior) =
            self.replicas.state(0).log_parts(self.target.prior(), &mut self.cache);
        likelihood + prior
    }
}
