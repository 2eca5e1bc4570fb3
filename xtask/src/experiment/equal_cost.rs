//! MC3 with and without tempering, on the same budget of proposals.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::Result;
use bn_mcmc::{Chain, Mc3, Target};
use rayon::prelude::*;
use serde::Deserialize;

use super::chains::{EdgeCounts, chain_seed};

/// The estimates of a run are saved this many times for each tenfold rise in cost.
const LOOKS_PER_DECADE: usize = 8;
const DECADES: usize = 3;

/// The budget and the ladders.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Samplers {
    pub runs: NonZeroUsize,
    /// The single-edge proposals of one run, over all its temperatures.
    pub proposals: NonZeroUsize,
    /// Each is a list of temperatures that rise from 1.
    ladders: Vec<Vec<f64>>,
    swap_probability: f64,
}

/// One run's edge probabilities as it goes. No graph is discarded as burn-in.
pub struct Course {
    /// The proposals so far, and the estimates from them.
    pub looks: Vec<(usize, Vec<f64>)>,
    pub seconds: f64,
}

impl Course {
    pub fn last(&self) -> &[f64] {
        &self.looks.last().expect("every run takes a look").1
    }
}

impl Samplers {
    /// The name and the runs of plain MC3, and then of MC3 on each ladder.
    pub fn compare(&self, target: &Target, seed: u64) -> Result<Vec<(String, Vec<Course>)>> {
        let sampler = |ladder: &[f64]| {
            let name = match ladder {
                [_, .., hottest] => format!("Tempered to {hottest}"),
                _ => "MC3".to_owned(),
            };
            let run = |run| self.run(target, ladder, chain_seed(seed, run));
            Ok((name, (0..self.runs.get()).into_par_iter().map(run).collect::<Result<_>>()?))
        };
        [&[1.0][..]]
            .into_iter()
            .chain(self.ladders.iter().map(Vec::as_slice))
            .map(sampler)
            .collect()
    }

    fn run(&self, target: &Target, ladder: &[f64], seed: u64) -> Result<Course> {
        let start = Instant::now();
        let mut chain =
            Chain::tempered(target, |_| Mc3::uniform(), ladder, self.swap_probability, seed)?;
        let (mut counts, mut spent) = (EdgeCounts::new(target.nodes()), 0);
        let look = |looks_left: usize| {
            let share = 0.1_f64.powf(looks_left as f64 / LOOKS_PER_DECADE as f64);
            while (spent as f64) < share * self.proposals.get() as f64 {
                chain.step();
                counts.add(chain.graph());
                spent += ladder.len();
            }
            (spent, counts.probabilities())
        };
        let looks = (0..=DECADES * LOOKS_PER_DECADE).rev().map(look).collect();
        Ok(Course { looks, seconds: start.elapsed().as_secs_f64() })
    }
}
