//! The stopping rule, and the result.

use super::estimates::Estimates;
use super::plan::KEPT_BATCHES;
use super::state::SamplerState;
use crate::problem::Problem;
use crate::{Diagnostics, Draw, Draws, EdgeProbabilities, Method, Posterior, Tempering};

/// Fewer draws from a chain say too little about its mixing.
const LEAST_DRAWS: usize = 100;

/// Whether the run may stop, given the estimates from all its batches.
pub(super) fn has_converged(
    problem: &Problem,
    state: &SamplerState,
    estimates: &Estimates,
) -> bool {
    let Some(plan) = &state.plan else { return false };
    // The chains need time to reach whatever the audit found.
    let is_audited = plan.audited.is_some_and(|round| {
        round < plan.round.number || 2 * state.position >= plan.round_length()
    });
    let batches = &state.workers[0].batches;
    is_audited
        && plan.round.is_full()
        && batches.len() >= KEPT_BATCHES
        && batches.iter().map(|batch| batch.draws.len()).sum::<usize>() >= LEAST_DRAWS
        && estimates.worst_mcse() <= problem.settings.precision
        && estimates.chains_agree(problem.settings.precision)
        && diagnostics(problem, state, estimates, &draws(state, 0)).have_mixed()
}

/// The result, from the `settled` estimates if the run has converged.
pub(super) fn posterior(
    problem: &Problem,
    state: &SamplerState,
    settled: Option<&Estimates>,
) -> Posterior {
    let target = &problem.target;
    let (estimates, draws) = match (settled, state.batches()) {
        (Some(estimates), _) => (estimates.clone(), draws(state, 0)),
        (None, Some(batches)) => {
            let estimates = Estimates::after_climbing(&batches);
            let draws = draws(state, estimates.skipped);
            (estimates, draws)
        }
        // Before any batch has closed, all there is to go on is each chain's current graph.
        (None, None) => {
            let graphs =
                Vec::from_iter(state.workers.iter().map(|worker| &worker.replicas.state(0).graph));
            let draw =
                |&graph| vec![Draw { log_weight: target.log_weight(graph), graph: graph.into() }];
            (
                Estimates::guessed(&graphs, &problem.queries),
                Draws::new(graphs.iter().map(draw).collect()),
            )
        }
    };
    let edges = estimates.edges.iter().map(|&(edge, summary)| (edge, summary.estimate));
    Posterior {
        method: if problem.settings.method == Method::Mc3 { Method::Mc3 } else { Method::Gibbs },
        converged: settled.is_some(),
        edges: EdgeProbabilities::new(target.nodes(), edges.collect())
            .with_unseen_mcse(estimates.unseen_mcse(), target.prior()),
        queries: estimates.queries.iter().map(|summary| summary.estimate).collect(),
        diagnostics: Some(diagnostics(problem, state, &estimates, &draws)),
        draws,
        log_total: None,
        best: None,
    }
}

/// The draws of all but the first `skipped` batches.
fn draws(state: &SamplerState, skipped: usize) -> Draws {
    let chains = state.workers.iter().map(|worker| {
        worker.batches[skipped..].iter().flat_map(|batch| batch.draws.clone()).collect()
    });
    Draws::new(chains.collect())
}

fn diagnostics(
    problem: &Problem,
    state: &SamplerState,
    estimates: &Estimates,
    draws: &Draws,
) -> Diagnostics {
    let precision = problem.settings.precision;
    let mut doubtful =
        Vec::from_iter(estimates.edges.iter().filter(|(_, s)| s.is_in_doubt(precision)));
    doubtful.sort_by(|a, b| b.1.estimate.mcse.total_cmp(&a.1.estimate.mcse));
    let rungs = state.plan.as_ref().map_or(&[][..], |plan| &plan.rungs);
    let [log_weight, edge_count] = draws.mixing();
    Diagnostics {
        iterations: state.iterations,
        disagreement: estimates.disagreement(),
        in_doubt: doubtful.into_iter().map(|&(edge, _)| edge).collect(),
        log_weight,
        edge_count,
        all_sets_up_to: rungs
            .first()
            .and_then(|rung| rung.tables.iter().map(|table| table.census).min()),
        tempering: (rungs.len() > 1).then(|| Tempering {
            temperatures: rungs.iter().map(|rung| rung.heat.likelihood.recip()).collect(),
            round_trips: state.workers.iter().map(|worker| worker.replicas.round_trips).sum(),
        }),
    }
}
