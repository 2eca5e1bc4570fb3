//! Posteriors without sampling.

mod complete;
mod components;
mod enumeration;
mod factored;
mod run;

use std::sync::Arc;

use bn_graph::{Dag, Feature};
use bn_prior::Prior;
use complete::ScoredSets;
use enumeration::Enumeration;
use factored::Factored;
pub(crate) use run::ExactRun;

use crate::{EdgeProbabilities, Error, Generator, Stop, Target};

/// The most variables that may depend on one another in cycles.
const MAX_BLOCK: usize = 21;
/// The most parent sets, over all variables.
const MAX_SETS: f64 = 25e6;
/// A query is summed exactly if it splits into at most this many cases.
const MAX_CASES: usize = 32;

/// What puts a problem beyond the exact method.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// Too many variables.
    #[error(
        "there are too many variables: {0} could be ordered any way, and the limit is {MAX_BLOCK}"
    )]
    Variables(usize),
    /// Too many parent sets.
    #[error(
        "there are too many parent sets ({0:.1e}; the limit is {MAX_SETS:.1e}): set `max_parents`"
    )]
    ParentSets(f64),
    /// Cells are missing.
    #[error(
        "the table has missing cells; sample it, or set `missing_cells = \"drop\"` under [data]"
    )]
    Gaps,
    /// A belief about the whole graph needs every graph to be listed.
    #[error(
        "the belief {belief:?} is about the whole graph, and graphs can be enumerated only on up to {limit} variables"
    )]
    WholeGraph {
        /// The belief's name.
        belief: String,
        /// The most variables that can be enumerated.
        limit: usize,
    },
}

/// An exact posterior.
pub struct Exact {
    prior: Prior,
    sets: Arc<ScoredSets>,
    solution: Solution,
    edges: EdgeProbabilities,
}

enum Solution {
    /// For a prior that is a product over nodes.
    Factored(Factored),
    Enumerated(Enumeration),
}

impl Exact {
    /// A generous estimate of the seconds that [`Self::new`] takes on one thread, or the reason
    /// that it would refuse.
    pub fn estimated_seconds(target: &Target) -> Result<f64, Obstacle> {
        if target.gaps().is_some() {
            return Err(Obstacle::Gaps);
        }
        let prior = target.prior();
        let summing = match prior.global_beliefs().first() {
            None => Factored::work(prior)?,
            Some(belief) => Enumeration::work(prior).ok_or_else(|| Obstacle::WholeGraph {
                belief: belief.name().to_owned(),
                limit: Enumeration::limit(prior.timing()),
            })?,
        };
        Ok((ScoredSets::work(target)? + summing) * 1e-9)
    }

    /// Scores every parent set and sums over every graph.
    pub fn new(target: &Target, stop: Stop<'_>) -> Result<Self, Error> {
        Self::estimated_seconds(target)?;
        Self::solve(Arc::new(ScoredSets::new(target, stop)?), target.prior().clone(), stop)
    }

    /// The posterior under another prior, without scoring again. Graphs that the first prior's
    /// hard constraints rule out stay ruled out.
    pub fn with_prior(&self, prior: Prior, stop: Stop<'_>) -> Result<Self, Error> {
        Self::estimated_seconds(&Target::prior_only(prior.clone())?)?;
        if (prior.nodes(), prior.timing()) != (self.prior.nodes(), self.prior.timing()) {
            return Err(Error::Mismatch);
        }
        Self::solve(Arc::clone(&self.sets), prior, stop)
    }

    fn solve(sets: Arc<ScoredSets>, prior: Prior, stop: Stop<'_>) -> Result<Self, Error> {
        let (edges, solution) = if prior.is_modular() {
            let mut factored = Factored::new(&sets, &prior, stop)?;
            (factored.edges(stop)?, Solution::Factored(factored))
        } else {
            let enumeration = Enumeration::new(&sets, &prior);
            (enumeration.edges(), Solution::Enumerated(enumeration))
        };
        Ok(Self { prior, sets, solution, edges })
    }

    /// The probability of every edge.
    pub fn edges(&self) -> &EdgeProbabilities {
        &self.edges
    }

    /// The log of the sum of [`Target::log_weight`] over all graphs. Less the same for
    /// [`Target::prior_only`], it is the log evidence.
    pub fn log_total(&self) -> f64 {
        match &self.solution {
            Solution::Factored(factored) => factored.log_total(),
            Solution::Enumerated(enumeration) => enumeration.log_total(),
        }
    }

    /// Whether `feature` has an exact probability under `prior`. It has none if it mentions a path,
    /// or very many edges, and there are too many graphs to list.
    pub fn can_sum(prior: &Prior, feature: &Feature) -> bool {
        Enumeration::work(prior).is_some() || feature.cases(prior.nodes(), MAX_CASES).is_some()
    }

    /// The log probability of `feature`, accurate however small, if [`Self::can_sum`] it.
    pub fn log_probability(&self, feature: &Feature, stop: Stop<'_>) -> Result<Option<f64>, Error> {
        let cases = feature.cases(self.prior.nodes(), MAX_CASES);
        let (Solution::Factored(_), Some(cases)) = (&self.solution, cases) else {
            return Ok(self.enumerated(|all| all.log_probability(|graph| feature.holds(graph))));
        };
        let mut log_totals = Vec::new();
        for case in cases {
            if case.present.iter().all(|&edge| self.prior.allows(edge))
                && let Ok(prior) = self.prior.clone().with_required(&case.present)
            {
                let prior = prior.with_forbidden(&case.absent);
                log_totals.push(Factored::new(&self.sets, &prior, stop)?.log_total());
            }
        }
        Ok(Some((log_sum(&log_totals) - self.log_total()).min(0.0)))
    }

    /// The posterior mean of any function of the graph, if there are few enough graphs to list.
    pub fn expectation(&self, function: impl Fn(&Dag) -> f64) -> Option<f64> {
        self.enumerated(|all| all.expectation(function))
    }

    fn enumerated<T>(&self, read: impl FnOnce(&Enumeration) -> T) -> Option<T> {
        match &self.solution {
            Solution::Enumerated(enumeration) => Some(read(enumeration)),
            Solution::Factored(_) => Enumeration::work(&self.prior)
                .map(|_| read(&Enumeration::new(&self.sets, &self.prior))),
        }
    }

    /// The most probable graph, with its [`Target::log_weight`].
    pub fn best(&mut self) -> Option<(Dag, f64)> {
        match &mut self.solution {
            Solution::Factored(factored) => factored.best(),
            Solution::Enumerated(enumeration) => enumeration.best(),
        }
    }

    /// Independent draws, each with its [`Target::log_weight`].
    pub fn draws(&mut self, count: usize, rng: &mut Generator) -> Vec<(Dag, f64)> {
        match &mut self.solution {
            Solution::Factored(factored) => {
                let draws = std::iter::repeat_with(|| factored.draw(rng));
                draws.flatten().take(count).collect()
            }
            Solution::Enumerated(enumeration) => enumeration.draws(count, rng),
        }
    }
}

/// The log of the sum of the exponentials.
pub(crate) fn log_sum(logs: &[f64]) -> f64 {
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    top + logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln()
}
