//! The stopping rule, and the result.

use super::estimates::{Estimates, Summary};
use super::plan::{BATCHES, KEPT_BATCHES, Search};
use super::{Problem, Sampler};
use crate::{Diagnostics, Draw, Draws, EdgeProbabilities, Estimate, Method, Posterior, Tempering};

/// Chains agree if they are within this many times the precision. One chain of four has twice the
/// error of their mean, so this is five of its standard errors.
const AGREEMENT: f64 = 10.0;
/// However loose the precision, chains this far apart disagree.
const DISAGREEMENT: f64 = 0.3;
/// Fewer draws from a chain say too little about its mixing.
const LEAST_DRAWS: usize = 100;

impl Summary {
    fn is_in_doubt(&self, precision: f64) -> bool {
        self.estimate.mcse > precision || self.spread > (AGREEMENT * precision).min(DISAGREEMENT)
    }
}

impl Sampler {
    pub(super) fn has_converged(&self, problem: &Problem, estimates: &Estimates) -> bool {
        let precision = problem.settings.precision;
        let batches = &self.state.workers[0].batches[estimates.skipped..];
        let draws = batches.iter().map(|batch| batch.draws.len()).sum::<usize>();
        self.state.plan.as_ref().is_some_and(|plan| match plan.search {
            Search::Owed | Search::Due => false,
            // The chains need time to reach whatever it found.
            Search::BeforeThisRound => 2 * self.state.position >= plan.round_length(),
            Search::Done => plan.batches == BATCHES,
        }) && batches.len() >= KEPT_BATCHES
            && draws >= LEAST_DRAWS
            && estimates.worst_mcse() <= precision
            && !estimates.all().any(|summary| summary.is_in_doubt(precision))
            && self.diagnostics(problem, estimates, &self.draws(estimates)).have_mixed()
    }

    fn draws(&self, estimates: &Estimates) -> Draws {
        let chains = self.state.workers.iter().map(|worker| {
            worker.batches[estimates.skipped..]
                .iter()
                .flat_map(|batch| batch.draws.clone())
                .collect()
        });
        Draws::new(chains.collect())
    }

    fn diagnostics(&self, problem: &Problem, estimates: &Estimates, draws: &Draws) -> Diagnostics {
        let mut doubtful = Vec::from_iter(
            estimates.edges.iter().filter(|(_, s)| s.is_in_doubt(problem.settings.precision)),
        );
        doubtful.sort_by(|a, b| b.1.estimate.mcse.total_cmp(&a.1.estimate.mcse));
        let heats = self.state.plan.as_ref().map(|plan| plan.heats()).unwrap_or_default();
        let [log_weight, edge_count] = draws.mixing();
        Diagnostics {
            iterations: self.state.iterations,
            disagreement: estimates.disagreement(),
            in_doubt: doubtful.into_iter().map(|&(edge, _)| edge).collect(),
            log_weight,
            edge_count,
            tempering: (heats.len() > 1).then(|| Tempering {
                temperatures: heats.iter().map(|heat| heat.likelihood.recip()).collect(),
                round_trips: self
                    .state
                    .workers
                    .iter()
                    .map(|worker| worker.replicas.round_trips)
                    .sum(),
            }),
        }
    }

    pub fn posterior(&self, problem: &Problem) -> Option<Posterior> {
        if self.state.iterations == 0 {
            return None;
        }
        let fresh = if self.estimates.is_none() { self.estimate() } else { None };
        let (estimates, draws, snapshot);
        if let Some(known) = self.estimates.as_ref().or(fresh.as_ref()) {
            (estimates, draws) = (known, self.draws(known));
        } else {
            snapshot = self.snapshot(problem);
            (estimates, draws) = (&snapshot.0, snapshot.1.clone());
        }
        let edges = estimates.edges.iter().map(|&(edge, summary)| (edge, summary.estimate));
        Some(Posterior {
            method: if problem.settings.method == Method::Mc3 {
                Method::Mc3
            } else {
                Method::Gibbs
            },
            converged: self.converged,
            edges: EdgeProbabilities::new(problem.target.nodes(), edges.collect()),
            queries: estimates.queries.iter().map(|summary| summary.estimate).collect(),
            diagnostics: Some(self.diagnostics(problem, estimates, &draws)),
            draws,
            log_total: None,
        })
    }

    /// Before any batch has closed, all there is to go on is each chain's current graph.
    fn snapshot(&self, problem: &Problem) -> (Estimates, Draws) {
        let graphs =
            Vec::from_iter(self.state.workers.iter().map(|worker| &worker.replicas.state(0).graph));
        let unknown = |holds: &dyn Fn(&bn_graph::Dag) -> bool| {
            let probability =
                graphs.iter().filter(|graph| holds(graph)).count() as f64 / graphs.len() as f64;
            Summary { estimate: Estimate { probability, mcse: 0.5 }, spread: 1.0 }
        };
        let edges =
            std::collections::BTreeSet::from_iter(graphs.iter().flat_map(|graph| graph.edges()));
        let estimates = Estimates {
            skipped: 0,
            edges: edges
                .into_iter()
                .map(|edge| (edge, unknown(&|graph| graph.has(edge))))
                .collect(),
            queries: problem
                .queries
                .iter()
                .map(|query| unknown(&|graph| query.holds(graph)))
                .collect(),
            observations: Vec::new(),
        };
        let draw = |&graph| {
            vec![Draw { log_weight: problem.target.log_weight(graph), graph: graph.into() }]
        };
        (estimates, Draws::new(graphs.iter().map(draw).collect()))
    }
}
