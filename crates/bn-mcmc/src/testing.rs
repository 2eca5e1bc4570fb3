//! Checking a score, a belief or a kernel against enumeration.
//!
//! Each function visits every graph, so the target should have at most five variables. The
//! answer is computed from [`Target::log_weight`] alone, with none of the fast paths.

use bn_graph::{Dag, PackedDag, for_each_dag};
use hashbrown::HashMap;

use crate::{Chain, Inference, Kernel, Method, Posterior, SamplerSettings, Target};

/// Every graph that `target` allows, with its posterior probability.
pub fn enumerate(target: &Target) -> Vec<(Dag, f64)> {
    let mut graphs = Vec::new();
    for_each_dag(target.nodes(), target.timing(), |g| {
        graphs.push((g.clone(), target.log_weight(g)))
    });
    graphs.retain(|(_, log_weight)| log_weight.is_finite());
    let top = graphs.iter().map(|&(_, log_weight)| log_weight).fold(f64::MIN, f64::max);
    let total: f64 = graphs.iter().map(|(_, log_weight)| (log_weight - top).exp()).sum();
    graphs
        .into_iter()
        .map(|(graph, log_weight)| (graph, (log_weight - top).exp() / total))
        .collect()
}

/// The total variation distance between the posterior and the graphs of the next `steps` steps.
/// For a valid kernel that can reach every graph, it shrinks to 0 as `steps` grows.
pub fn chain_distance(chain: &mut Chain<impl Kernel>, target: &Target, steps: usize) -> f64 {
    let mut visits = HashMap::<PackedDag, f64>::new();
    for _ in 0..steps {
        chain.step();
        *visits.entry(chain.graph().into()).or_default() += 1.0 / steps as f64;
    }
    let shortfall = |(graph, probability): (Dag, f64)| {
        (probability - visits.get(&PackedDag::from(graph)).unwrap_or(&0.0)).max(0.0)
    };
    enumerate(target).into_iter().map(shortfall).sum()
}

/// The largest error in any edge probability of `posterior`.
pub fn edge_error(posterior: &Posterior, target: &Target) -> f64 {
    let mut errors = posterior.edges.probabilities();
    for (graph, probability) in enumerate(target) {
        graph.edges().for_each(|edge| errors[edge.from * target.nodes() + edge.to] -= probability);
    }
    errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}

/// Runs the exact method, which `auto` takes on so few variables, and then the default sampler.
/// `extend` may add kernels to each.
///
/// # Panics
/// If a run does not converge, or is off on some edge by more than round-off (if exact) or four
/// times the precision of 0.005 (if sampled).
#[track_caller]
pub fn assert_matches_enumeration(target: &Target, extend: impl Fn(Inference) -> Inference) {
    const PRECISION: f64 = 0.005;
    for (method, tolerance) in [(Method::Auto, 1e-9), (Method::Gibbs, 4.0 * PRECISION)] {
        let settings = SamplerSettings { method, precision: PRECISION, ..Default::default() };
        let inference = Inference::new(target, &[], &settings).expect("the settings are valid");
        let posterior = extend(inference).finish().expect("there is time for a result");
        assert!(posterior.converged, "{method} did not converge");
        let error = edge_error(&posterior, target);
        assert!(error < tolerance, "{method} is off by {error} on some edge");
    }
}
