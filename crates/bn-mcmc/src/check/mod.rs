//! Whether the beliefs earned their place, and how strongly the data would hold them.
//!
//! The evidence for a prior is the total weight of the posterior over that of the prior alone.
//! Both totals are summed exactly where that is cheap. Elsewhere their ratios between two strengths
//! come from sampling at a ladder of strengths in between.

mod edges;
mod family;
mod ladder;
mod measured;
mod strength;

use std::f64::consts::LN_2;
use std::time::Instant;

use bn_graph::{Edge, Feature};
use bn_prior::Prior;
pub use edges::{BeliefOnly, Overruled};
use family::{Budget, Family};
pub use measured::Measured;
use serde::{Deserialize, Serialize};
pub use strength::{MAX_AUTO_STRENGTH, Search, SweepPoint};

use crate::{EdgeProbabilities, Error, Method, Posterior, Progress, SamplerSettings, Stop, Target};

/// How one belief fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeliefEvidence {
    /// Its expected concordance under the prior.
    pub prior_concordance: Measured,
    /// Its expected concordance under the posterior.
    pub posterior_concordance: Measured,
    /// The log Bayes factor against the same prior with this belief off. `None` if time ran out.
    pub log_bayes_factor: Option<Measured>,
}

/// What the data say about a prior's beliefs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// One for each belief, in the prior's order.
    pub beliefs: Vec<BeliefEvidence>,
    /// The probability of every edge before the data.
    pub prior_edges: EdgeProbabilities,
    /// The believed edges that the data overrule, the clearest case first.
    pub overruled: Vec<Overruled>,
    /// The strong findings that rest on belief alone. `None` if time ran out.
    pub belief_only: Option<Vec<BeliefOnly>>,
}

/// Answers questions about the beliefs of one target, and remembers its work between them. The
/// seed fixes every answer as long as [`Self::is_settled`] holds.
pub struct Checker<'a> {
    posterior: Family<'a>,
    prior: Family<'a>,
    log_strengths: Vec<f64>,
}

impl<'a> Checker<'a> {
    /// Of the settings, `max_time` covers all questions together and counts from now, and the rest
    /// apply to the run at each strength. `gibbs` and `mc3` always sample; `exact` sums wherever
    /// that is possible, and `auto` where it is also cheap.
    pub fn new(
        target: &Target,
        queries: &'a [Feature],
        settings: &SamplerSettings,
        stop: Stop<'a>,
    ) -> Result<Self, Error> {
        settings.check()?;
        let budget =
            Budget { start: Instant::now(), seconds: settings.max_time, stop, watch: &|_| {} };
        let prior = Target::prior_only(target.prior().clone())?;
        let mut for_prior = SamplerSettings { seed: !settings.seed, ..settings.clone() };
        // With no data, single-edge moves cross dense graphs several times faster than blocks do.
        let sampler = if settings.method == Method::Mc3 { Method::Mc3 } else { Method::Gibbs };
        let prior_sampler = if is_dense(target.prior()) { Method::Mc3 } else { sampler };
        (for_prior.proposal_strength, for_prior.temperatures) = (None, None);
        Ok(Self {
            posterior: Family::new(target.clone(), queries, settings.clone(), sampler, budget)?,
            prior: Family::new(prior, &[], for_prior, prior_sampler, budget)?,
            log_strengths: target.prior().beliefs().iter().map(|b| b.log_strength()).collect(),
        })
    }

    /// Shows `watch` the progress of each of the many runs behind an answer.
    pub fn with_watch(mut self, watch: &'a (dyn Fn(Progress) + Sync)) -> Self {
        (self.posterior.budget.watch, self.prior.budget.watch) = (watch, watch);
        self
    }

    /// Saves a run by taking `posterior`, inferred from the same target and queries, as given.
    pub fn with_posterior(mut self, posterior: &Posterior) -> Self {
        self.posterior.adopt(&self.log_strengths, posterior);
        self
    }

    /// Whether evidence and concordances are sums and not samples.
    pub fn is_exact(&self) -> bool {
        self.posterior.is_exact && self.prior.is_exact
    }

    /// Whether every run behind the answers so far converged, and none was left out for lack of
    /// time. If not, the answers are rough and their errors may be too small.
    pub fn is_settled(&self) -> bool {
        self.posterior.is_settled && self.prior.is_settled
    }

    /// The check of every belief. Fails with [`Error::Stopped`] if time ran out before even the
    /// prior and the posterior were known.
    pub fn check(&mut self) -> Result<Check, Error> {
        let held = self.log_strengths.clone();
        let (posterior, prior) = (self.posterior.at(&held)?, self.prior.at(&held)?);
        let unbelieving = in_time(self.posterior.at(&vec![0.0; held.len()]))?;
        // The ends of every ladder come first, so that a lack of time leaves each belief a result.
        let mut without = Vec::new();
        for belief in 0..held.len() {
            let off = with_entry(&held, belief, 0.0);
            without.push(in_time(self.posterior.at(&off))?);
            in_time(self.prior.at(&off))?;
        }
        let mut beliefs = Vec::new();
        for (belief, &log_strength) in held.iter().enumerate() {
            beliefs.push(BeliefEvidence {
                prior_concordance: prior.concordances[belief],
                posterior_concordance: posterior.concordances[belief],
                log_bayes_factor: in_time(self.log_bayes_factor(belief, 0.0, log_strength))?,
            });
        }
        Ok(Check {
            beliefs,
            overruled: edges::overruled(self.prior.target.prior(), &prior.edges, &posterior.edges),
            belief_only: unbelieving.map(|unbelieving| {
                let timing = self.prior.target.timing();
                edges::belief_only(timing, &posterior.edges, &unbelieving.edges, &without)
            }),
            prior_edges: prior.edges.clone(),
        })
    }

    /// The log Bayes factor for log strength `to` over `from`, the other beliefs being as held.
    fn log_bayes_factor(&mut self, belief: usize, from: f64, to: f64) -> Result<Measured, Error> {
        Ok(self.log_bayes_factors(belief, &[from, to])?[1])
    }

    /// The same for each of some rising log strengths over the first.
    fn log_bayes_factors(&mut self, belief: usize, stops: &[f64]) -> Result<Vec<Measured>, Error> {
        let posterior =
            ladder::log_ratios(&mut self.posterior, &self.log_strengths, belief, stops)?;
        let prior = ladder::log_ratios(&mut self.prior, &self.log_strengths, belief, stops)?;
        Ok(posterior.into_iter().zip(prior).map(|(posterior, prior)| posterior - prior).collect())
    }
}

/// Whether the prior charges less than a factor of 2 for the typical edge.
fn is_dense(prior: &Prior) -> bool {
    let nodes = prior.nodes();
    let is_cheap = |pair: &usize| prior.log_gain(Edge::new(pair / nodes, pair % nodes), 0) > -LN_2;
    (0..nodes * nodes).filter(is_cheap).count() > nodes * nodes / 2
}

fn with_entry(log_strengths: &[f64], belief: usize, log_strength: f64) -> Vec<f64> {
    let mut changed = log_strengths.to_vec();
    changed[belief] = log_strength;
    changed
}

/// `None` in place of the error for running out of time.
fn in_time<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Stopped) => Ok(None),
        result => result.map(Some),
    }
}
