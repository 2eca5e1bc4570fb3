//! One target at any strengths of its beliefs.

use std::sync::Arc;
use std::time::Instant;

use bn_graph::{Dag, Feature};
use bn_prior::{Belief, Prior};
use hashbrown::HashMap;
use rand::SeedableRng;

use super::Measured;
use crate::posterior::mean_and_error;
use crate::{
    Draw, EdgeProbabilities, Error, Estimate, Exact, Generator, Inference, Method, Posterior,
    Progress, SamplerSettings, Stop, Target,
};

/// `auto` sums exactly up to these estimates in seconds: for the first sum, which scores the parent
/// sets, and for each of the many after it.
const CHEAP_FIRST: f64 = 3.0;
const CHEAP_AGAIN: f64 = 0.3;
/// One run may take this share of the time that is left, so that a hard one starves no other.
const RUN_SHARE: f64 = 0.3;
/// The independent draws that answer a query with no exact form.
const QUERY_DRAWS: usize = 2500;

#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub start: Instant,
    pub seconds: f64,
    pub stop: Stop<'a>,
    pub watch: &'a (dyn Fn(Progress) + Sync),
}

impl Budget<'_> {
    fn is_spent(&self) -> bool {
        self.start.elapsed().as_secs_f64() >= self.seconds || (self.stop)()
    }

    fn for_one_run(self) -> Self {
        let left = self.seconds - self.start.elapsed().as_secs_f64();
        Self { start: Instant::now(), seconds: RUN_SHARE * left, ..self }
    }
}

/// The distribution at one choice of strengths.
pub(super) struct Member {
    pub edges: EdgeProbabilities,
    pub queries: Vec<Estimate>,
    /// The mean of each belief's concordance.
    pub concordances: Vec<Measured>,
    /// If summed, the log of the total weight.
    pub log_total: Option<f64>,
    /// If sampled, the concordances by belief, chain and draw.
    pub traces: Vec<Vec<Vec<f64>>>,
}

pub(super) struct Family<'a> {
    pub target: Target,
    pub is_exact: bool,
    pub is_settled: bool,
    queries: &'a [Feature],
    settings: SamplerSettings,
    pub budget: Budget<'a>,
    /// The last sum, whose scores the next one reuses.
    scored: Option<Exact>,
    /// By the bits of their log strengths.
    known: HashMap<Vec<u64>, Arc<Member>>,
}

impl<'a> Family<'a> {
    pub fn new(
        target: Target,
        queries: &'a [Feature],
        mut settings: SamplerSettings,
        sampler: Method,
        budget: Budget<'a>,
    ) -> Result<Self, Error> {
        let all_on = held_at(target.prior(), &vec![1.0; target.prior().beliefs().len()]);
        let first = Exact::estimated_seconds(&target.with_prior(all_on.clone())?);
        let again = Exact::estimated_seconds(&Target::prior_only(all_on)?);
        let is_exact = match (settings.method, first, again) {
            (Method::Exact, Ok(_), _) => true,
            (Method::Auto, Ok(first), Ok(again)) => {
                first <= CHEAP_FIRST.min(budget.seconds) && again <= CHEAP_AGAIN
            }
            _ => false,
        };
        settings.method = sampler;
        let (scored, known) = (None, HashMap::new());
        Ok(Self { target, is_exact, is_settled: true, queries, settings, budget, scored, known })
    }

    pub fn adopt(&mut self, log_strengths: &[f64], posterior: &Posterior) {
        if !self.is_exact && posterior.queries.len() >= self.queries.len() {
            let member = self.summarise(posterior);
            self.known.extend(member.map(|member| (key(log_strengths), Arc::new(member))));
        }
    }

    /// Fails with [`Error::Stopped`] if the member is new and there is no time for it.
    pub fn at(&mut self, log_strengths: &[f64]) -> Result<Arc<Member>, Error> {
        if let Some(member) = self.known.get(&key(log_strengths)) {
            return Ok(Arc::clone(member));
        }
        if self.budget.is_spent() {
            self.is_settled = false;
            return Err(Error::Stopped);
        }
        (self.budget.watch)(Progress::default());
        let prior = held_at(self.target.prior(), log_strengths);
        // Each member has its own seed, so that their errors are independent.
        let seed = log_strengths.iter().fold(self.settings.seed, |seed, log_strength| {
            (seed.rotate_left(29) ^ log_strength.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let start = Instant::now();
        let member = if self.is_exact { self.sum(prior, seed) } else { self.sample(prior, seed) };
        tracing::debug!(?log_strengths, seconds = start.elapsed().as_secs_f64(), "check");
        let member = Arc::new(member.inspect_err(|_| self.is_settled = false)?);
        self.known.insert(key(log_strengths), Arc::clone(&member));
        Ok(member)
    }

    fn sum(&mut self, prior: Prior, seed: u64) -> Result<Member, Error> {
        let stop = &|| self.budget.is_spent();
        let mut exact = match &self.scored {
            Some(scored) => scored.with_prior(prior, stop)?,
            None => Exact::new(&self.target.with_prior(prior)?, stop)?,
        };
        let (mut queries, mut draws) = (Vec::new(), Vec::<(Dag, f64)>::new());
        for query in self.queries {
            if let Some(log_probability) = exact.log_probability(query, stop)? {
                queries.push(Estimate::exact(log_probability.exp()));
                continue;
            }
            if draws.is_empty() {
                draws = exact.draws(QUERY_DRAWS, &mut Generator::seed_from_u64(seed));
            }
            let count = draws.len() as f64;
            let share = draws.iter().filter(|(graph, _)| query.holds(graph)).count() as f64 / count;
            queries.push(Estimate::sampled(share, (share * (1.0 - share) / count).sqrt(), count));
        }
        let mean = |belief: &Belief| {
            let concordance = belief.concordance();
            let value = if belief.is_edgewise() {
                let term = |(edge, estimate): (_, Estimate)| {
                    Some(concordance.edge_weight(edge)? * estimate.probability)
                };
                exact.edges().iter().filter_map(term).sum()
            } else {
                let mean = exact.expectation(|graph| concordance.value(graph));
                mean.expect("a whole-graph belief is summed only where graphs can be listed")
            };
            Measured { value, mcse: 0.0 }
        };
        let member = Member {
            edges: exact.edges().clone(),
            queries,
            concordances: self.target.prior().beliefs().iter().map(mean).collect(),
            log_total: Some(exact.log_total()),
            traces: Vec::new(),
        };
        self.scored = Some(exact);
        Ok(member)
    }

    fn sample(&mut self, prior: Prior, seed: u64) -> Result<Member, Error> {
        let mut settings = SamplerSettings { seed, ..self.settings.clone() };
        // The edges of the target itself are reported and judged; other members serve as rungs.
        let mut pairs = prior.beliefs().iter().zip(self.target.prior().beliefs());
        if pairs.all(|(here, held)| here.log_strength() == held.log_strength()) {
            settings.precision /= 2.0;
        }
        let target = self.target.with_prior(prior)?;
        let mut run = Inference::new(&target, self.queries, &settings)?.without_census();
        let budget = self.budget.for_one_run();
        run.run(&|| budget.is_spent(), |_, progress| (budget.watch)(progress));
        run.posterior().and_then(|found| self.summarise(&found)).ok_or(Error::Stopped)
    }

    /// `None` if the run is too short to have errors worth the name.
    fn summarise(&mut self, run: &Posterior) -> Option<Member> {
        const LEAST_DRAWS: usize = 20;
        self.is_settled &= run.converged;
        run.draws.chains().first().filter(|chain| chain.len() >= LEAST_DRAWS)?;
        let trace = |belief: &Belief| {
            run.draws.trace(|Draw { graph, .. }| {
                let concordance = belief.concordance();
                if belief.is_edgewise() {
                    return graph.edges().filter_map(|edge| concordance.edge_weight(edge)).sum();
                }
                graph.unpack().map_or(f64::NAN, |graph| concordance.value(&graph))
            })
        };
        let mut traces = Vec::new();
        for belief in self.target.prior().beliefs() {
            if self.budget.is_spent() {
                self.is_settled = false;
                return None;
            }
            traces.push(trace(belief));
        }
        let means = traces.iter().map(|trace| mean_and_error(trace));
        Some(Member {
            edges: run.edges.clone(),
            queries: run.queries[..self.queries.len()].to_vec(),
            concordances: means.map(|(value, mcse)| Measured { value, mcse }).collect(),
            log_total: None,
            traces,
        })
    }
}

fn held_at(prior: &Prior, log_strengths: &[f64]) -> Prior {
    prior.clone().with_log_strengths(log_strengths)
}

fn key(log_strengths: &[f64]) -> Vec<u64> {
    log_strengths.iter().map(|value| value.to_bits()).collect()
}
