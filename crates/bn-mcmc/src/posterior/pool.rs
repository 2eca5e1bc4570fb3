//! Pooling independent runs of one model.

use std::collections::BTreeSet;

use bn_graph::Edge;

use super::{Diagnostics, Draws, EdgeProbabilities, Estimate, Posterior, Tempering};
use crate::{Error, Method};

/// Two runs disagree if they differ by this many standard errors, plus the precision.
const SIGNIFICANT: f64 = 5.0;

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
    /// Pools runs of one model, with the same queries and different seeds, in proportion to their
    /// iterations. The result has converged if it meets `precision`, no two runs disagree, and its
    /// chains have mixed, within each run or all together. The disagreements come worst first.
    /// If some runs are exact, the others add nothing.
    pub fn pool(runs: &[Self], precision: f64) -> Result<(Self, Vec<Disagreement>), Error> {
        let shape = |run: &Self| (run.edges.nodes(), run.queries.len());
        let first = runs.first().filter(|first| runs.iter().all(|run| shape(run) == shape(first)));
        let first = first.ok_or(Error::OtherModel)?;
        let exact = || runs.iter().filter(|run| run.method == Method::Exact);
        if (1..runs.len()).contains(&exact().count()) {
            return Self::pool(&Vec::from_iter(exact().cloned()), precision);
        }
        let length =
            |run: &Self| run.diagnostics.as_ref().map_or(1, |d| d.iterations.max(1)) as f64;
        let total: f64 = runs.iter().map(length).sum();
        let shares = Vec::from_iter(runs.iter().map(|run| length(run) / total));

        let (mut edges, mut disagreements) = (Vec::new(), Vec::new());
        for edge in
            BTreeSet::from_iter(runs.iter().flat_map(|run| run.edges.iter().map(|(e, _)| e)))
        {
            let estimates = Vec::from_iter(runs.iter().map(|run| run.edges.get(edge)));
            edges.push((edge, combine(&estimates, &shares)));
            disagreements.extend(
                conflict(&estimates, precision).map(|(lowest, highest)| Disagreement {
                    edge,
                    lowest,
                    highest,
                }),
            );
        }
        disagreements.sort_by(|a, b| (b.highest - b.lowest).total_cmp(&(a.highest - a.lowest)));
        let query =
            |index| combine(&Vec::from_iter(runs.iter().map(|run| run.queries[index])), &shares);
        let mut pooled = Self {
            method: first.method,
            converged: false,
            edges: EdgeProbabilities::new(first.edges.nodes(), edges),
            queries: (0..first.queries.len()).map(query).collect(),
            draws: Draws::new(runs.iter().flat_map(|run| run.draws.chains().to_vec()).collect()),
            log_total: first.log_total,
            diagnostics: None,
        };
        pooled.diagnostics = pooled.pooled_diagnostics(runs, &disagreements, precision);
        // Runs stop just as their R-hat passes, so by chance alone the pool's may just fail.
        let mixed = runs.iter().all(|run| run.converged)
            || pooled.diagnostics.as_ref().is_none_or(Diagnostics::have_mixed);
        pooled.converged = mixed && disagreements.is_empty() && pooled.worst_mcse() <= precision;
        Ok((pooled, disagreements))
    }

    fn pooled_diagnostics(
        &self,
        runs: &[Self],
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

/// The error is the runs' own unless their spread shows that to be far too small.
fn combine(estimates: &[Estimate], shares: &[f64]) -> Estimate {
    let weighed = || estimates.iter().zip(shares);
    let probability: f64 = weighed().map(|(estimate, share)| share * estimate.probability).sum();
    let within: f64 = weighed().map(|(estimate, share)| (share * estimate.mcse).powi(2)).sum();
    let between: f64 =
        weighed().map(|(e, share)| (share * (e.probability - probability)).powi(2)).sum();
    let is_exact = within == 0.0 && between < 1e-20;
    Estimate { probability, mcse: if is_exact { 0.0 } else { within.max(between / 4.0).sqrt() } }
}

/// The range of the estimates, if some two of them disagree.
fn conflict(estimates: &[Estimate], precision: f64) -> Option<(f64, f64)> {
    let apart = |a: &Estimate, b: &Estimate| {
        a.probability - b.probability > SIGNIFICANT * a.mcse.hypot(b.mcse) + precision
    };
    let probabilities = || estimates.iter().map(|estimate| estimate.probability);
    let any_apart = estimates.iter().any(|a| estimates.iter().any(|b| apart(a, b)));
    any_apart.then(|| (probabilities().fold(1.0, f64::min), probabilities().fold(0.0, f64::max)))
}
