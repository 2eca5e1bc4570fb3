//! Pooling independent runs of one model.

use std::collections::BTreeSet;

use bn_graph::Edge;

use super::{Diagnostics, Draws, EdgeProbabilities, Estimate, Posterior, Tempering};
use crate::{Error, Method};

/// Two runs disagree if they differ by this many standard errors, plus the precision.
const SIGNIFICANT: f64 = 5.0;
/// Chance explains a run's distance from the pool up to this many standard errors.
const EXPLAINED: f64 = 3.0;
/// A run gives draws only if it has this much of the heaviest run's share.
const LEAST_SHARE: f64 = 0.25;
/// A variance below this is round-off.
const ROUND_OFF: f64 = 1e-20;

/// An edge on which two runs differ by more than their errors allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disagreement {
    /// The edge.
    pub edge: Edge,
    /// Its lowest probability in any run.
    pub lowest: f64,
    /// Its highest.
    pub highest: f64,
}

impl Posterior {
    /// Pools runs of one model, with the same queries and different seeds, in inverse proportion
    /// to their largest variances. The result has converged if it meets `precision`, no two runs disagree,
    /// and its chains have mixed, within each run or all together. The disagreements come worst
    /// first. If some runs are exact, the others add nothing.
    pub fn pool(runs: &[Self], precision: f64) -> Result<(Self, Vec<Disagreement>), Error> {
        let shape = |run: &Self| (run.edges.nodes(), run.queries.len());
        let first = runs.first().filter(|first| runs.iter().all(|run| shape(run) == shape(first)));
        let (nodes, queries) = shape(first.ok_or(Error::OtherModel)?);
        let exact = || runs.iter().filter(|run| run.method == Method::Exact);
        if (1..runs.len()).contains(&exact().count()) {
            return Self::pool(&Vec::from_iter(exact().cloned()), precision);
        }
        let seen =
            BTreeSet::from_iter(runs.iter().flat_map(|run| run.edges.iter().map(|(e, _)| e)));
        let shares = shares(runs);
        let each = |estimate: &dyn Fn(&Self) -> Estimate| Vec::from_iter(runs.iter().map(estimate));

        let (mut edges, mut disagreements) = (Vec::new(), Vec::new());
        for edge in seen {
            let estimates = each(&|run| run.edges.get(edge));
            edges.push((edge, combine(&estimates, &shares)));
            disagreements.extend(conflict(edge, &estimates, precision));
        }
        disagreements.sort_by(|a, b| (b.highest - b.lowest).total_cmp(&(a.highest - a.lowest)));
        let unseen = each(&|run| Estimate { probability: 0.0, mcse: run.edges.unseen_mcse() });
        let sources = sources_of_draws(runs, &shares);
        let mut pooled = Self {
            method: sources[0].method,
            converged: false,
            edges: EdgeProbabilities::new(nodes, edges)
                .with_unseen_like(combine(&unseen, &shares).mcse, &sources[0].edges),
            queries: (0..queries)
                .map(|query| combine(&each(&|run| run.queries[query]), &shares))
                .collect(),
            draws: Draws::new(sources.iter().flat_map(|run| run.draws.chains().to_vec()).collect()),
            log_total: sources[0].log_total,
            best: sources[0].best.clone(),
            diagnostics: None,
        };
        pooled.diagnostics = pooled.pooled_diagnostics(&sources, &disagreements, precision);
        // Runs stop just as their R-hat passes, so by chance alone the pool's may just fail.
        let mixed = sources.iter().all(|run| run.converged)
            || pooled.diagnostics.as_ref().is_none_or(Diagnostics::have_mixed);
        pooled.converged = mixed && disagreements.is_empty() && pooled.worst_mcse() <= precision;
        Ok((pooled, disagreements))
    }

    fn pooled_diagnostics(
        &self,
        runs: &[&Self],
        disagreements: &[Disagreement],
        precision: f64,
    ) -> Option<Diagnostics> {
        let each = runs.iter().map(|run| run.diagnostics.as_ref()).collect::<Option<Vec<_>>>()?;
        let mut doubtful = Vec::from_iter(self.edges.iter().filter(|(edge, estimate)| {
            estimate.mcse > precision || disagreements.iter().any(|d| d.edge == *edge)
        }));
        doubtful.sort_by(|a, b| b.1.mcse.total_cmp(&a.1.mcse));
        let within = each.iter().map(|diagnostics| diagnostics.disagreement);
        let ladders = || each.iter().filter_map(|diagnostics| diagnostics.tempering.as_ref());
        let round_trips = ladders().map(|ladder| ladder.round_trips).sum();
        let [log_weight, edge_count] = self.draws.mixing();
        Some(Diagnostics {
            iterations: each.iter().map(|diagnostics| diagnostics.iterations).sum::<u64>()
                / each.len() as u64,
            disagreement: within
                .chain(disagreements.iter().map(|d| d.highest - d.lowest))
                .fold(0.0, f64::max),
            in_doubt: doubtful.into_iter().map(|(edge, _)| edge).collect(),
            log_weight,
            edge_count,
            all_sets_up_to: each.iter().flat_map(|diagnostics| diagnostics.all_sets_up_to).min(),
            tempering: ladders().next().map(|ladder| Tempering { round_trips, ..ladder.clone() }),
        })
    }
}

impl Diagnostics {
    /// Whether R-hat and the effective sample size are adequate wherever they are defined.
    pub fn have_mixed(&self) -> bool {
        [self.log_weight, self.edge_count].iter().flatten().all(|mixing| mixing.is_adequate())
    }
}

/// Each run's share: one for all its estimates, so that an estimate cannot win weight by the chance
/// of a small error. It follows the largest error, which then cannot exceed that of the best run
/// unless the runs differ.
fn shares(runs: &[Posterior]) -> Vec<f64> {
    let weigh = |run: &Posterior| run.worst_mcse().powi(2).max(ROUND_OFF).recip();
    let weights = Vec::from_iter(runs.iter().map(weigh));
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The runs whose draws are kept, heaviest first. Draws all count alike and chains are thinned to
/// the shortest, so a run that is far worse or far shorter than the others would spoil them.
fn sources_of_draws<'a>(runs: &'a [Posterior], shares: &[f64]) -> Vec<&'a Posterior> {
    let mut ranked = Vec::from_iter(shares.iter().zip(runs));
    ranked.sort_by(|a, b| b.0.total_cmp(a.0));
    let (mut sources, mut chains, mut length) = (Vec::new(), 0, usize::MAX);
    for &(&share, run) in &ranked {
        let more = chains + run.draws.chains().len();
        let shorter = length.min(run.draws.chains().first().map_or(0, Vec::len));
        if share >= LEAST_SHARE * ranked[0].0 && more * shorter >= chains * length {
            sources.push(run);
            (chains, length) = (more, shorter);
        }
    }
    sources
}

/// The error is the runs' own, plus whatever of their spread those errors cannot explain.
fn combine(estimates: &[Estimate], shares: &[f64]) -> Estimate {
    let weighed = || estimates.iter().zip(shares);
    let probability: f64 = weighed().map(|(estimate, share)| share * estimate.probability).sum();
    let within: f64 = weighed().map(|(estimate, share)| (share * estimate.mcse).powi(2)).sum();
    let unexplained = |(estimate, share): (&Estimate, &f64)| {
        // A poor run understates some of its errors, so it is allowed those that its share implies.
        let variance = estimate.mcse.powi(2).max(within / share);
        let expected = within + (1.0 - 2.0 * share) * variance;
        let excess = (estimate.probability - probability).powi(2) - EXPLAINED.powi(2) * expected;
        share * share * (excess - ROUND_OFF).max(0.0)
    };
    // The runs lie nearer to their own mean than to the truth, by this factor in variance.
    let freedom = 1.0 - shares.iter().map(|share| share * share).sum::<f64>();
    let between = weighed().map(unexplained).sum::<f64>() / freedom.max(ROUND_OFF);
    Estimate { probability, mcse: (within + between).sqrt().min(0.5) }
}

/// The range of the estimates of `edge`, if some two of them disagree.
fn conflict(edge: Edge, estimates: &[Estimate], precision: f64) -> Option<Disagreement> {
    let apart = |a: &Estimate, b: &Estimate| {
        a.probability - b.probability > SIGNIFICANT * a.mcse.hypot(b.mcse) + precision
    };
    let probabilities = || estimates.iter().map(|estimate| estimate.probability);
    estimates.iter().any(|a| estimates.iter().any(|b| apart(a, b))).then(|| Disagreement {
        edge,
        lowest: probabilities().fold(1.0, f64::min),
        highest: probabilities().fold(0.0, f64::max),
    })
}
