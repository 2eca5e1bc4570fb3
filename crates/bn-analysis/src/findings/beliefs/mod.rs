//! The check of beliefs by name, and as the report takes it.

mod files;

use std::collections::BTreeSet;

use bn_graph::Edge;
use bn_mcmc::check::{BeliefEvidence, Check, Measured, SweepPoint};

use super::Findings;
use bn_report::report::{BeliefCheck, BeliefResult, Estimate, Sweep};

/// A sweep follows the edges whose probability changes by at least this much.
const LEAST_CHANGE: f64 = 0.02;

/// An edge on which the data and a belief part ways.
#[non_exhaustive]
pub struct Flag {
    /// The edge.
    pub edge: Edge,
    /// The belief, by its place in the config.
    pub belief: Option<usize>,
    /// What was found, in a few words.
    pub finding: &'static str,
    /// The edge's probability with all beliefs off, where the finding rests on them.
    pub without_beliefs: Option<f64>,
}

/// An edge or a query, with its probability at each strength of a sweep.
#[non_exhaustive]
pub struct Curve {
    /// "edge" or "query".
    pub kind: &'static str,
    /// The edge as an expression, or the query's name.
    pub name: String,
    /// One for each strength.
    pub estimates: Vec<bn_mcmc::Estimate>,
}

impl Findings<'_> {
    pub(super) fn check(&self) -> Option<&Check> {
        self.checked?.check.as_ref()
    }

    /// Each belief's name, and the answer at several of its strengths.
    pub fn sweeps(&self) -> impl Iterator<Item = (&str, &[SweepPoint])> {
        let sweeps = self.checked.iter().flat_map(|checked| checked.sweeps.iter().enumerate());
        let sweeps = sweeps.filter(|(_, points)| points.len() > 1);
        sweeps.map(|(belief, points)| (self.belief_name(belief), &points[..]))
    }

    /// The name of a belief, by its place in the config.
    pub fn belief_name(&self, belief: usize) -> &str {
        self.model.config.beliefs[belief].name()
    }

    /// Each belief's evidence, and the same as the report words it.
    pub fn results(&self) -> impl Iterator<Item = (&BeliefEvidence, BeliefResult)> {
        let evidence = self.check().into_iter().flat_map(|check| &check.beliefs);
        evidence.zip(self.model.target.prior().beliefs()).map(|(evidence, belief)| {
            let unknown = Measured { value: f64::NAN, mcse: f64::NAN };
            let Measured { value, mcse } = evidence.log_bayes_factor.unwrap_or(unknown);
            let result = BeliefResult {
                name: belief.name().into(),
                strength: belief.log_strength().exp(),
                prior_concordance: evidence.prior_concordance.value,
                posterior_concordance: evidence.posterior_concordance.value,
                log_bayes_factor: Estimate { value, mcse },
            };
            (evidence, result)
        })
    }

    /// The overruled edges, and the findings that rest on belief alone.
    pub fn flags(&self) -> [Vec<Flag>; 2] {
        let Some(check) = self.check() else { return Default::default() };
        let overruled = check.overruled.iter().map(|found| Flag {
            edge: found.edge,
            belief: Some(found.belief),
            finding: if found.likely { "likely but absent" } else { "unlikely but present" },
            without_beliefs: None,
        });
        let belief_only = check.belief_only.iter().flatten().map(|found| Flag {
            edge: found.edge,
            belief: found.belief,
            finding: if found.direction_only {
                "direction from belief"
            } else {
                "edge from belief"
            },
            without_beliefs: Some(found.without_beliefs.probability),
        });
        [overruled.collect(), belief_only.collect()]
    }

    /// The probability of an edge under the prior, if that is known, and under the posterior.
    pub fn before_and_after(&self, edge: Edge) -> [f64; 2] {
        let before = self.check().map(|check| check.prior_edges.get(edge).probability);
        [before.unwrap_or(f64::NAN), self.posterior.edges.get(edge).probability]
    }

    /// The queries, and the edges that change along a sweep.
    pub fn curves(&self, points: &[SweepPoint]) -> Vec<Curve> {
        let queries = self.model.config.queries.keys().enumerate().map(|(index, name)| {
            let estimates = points.iter().map(|point| point.queries[index]).collect();
            Curve { kind: "query", name: name.clone(), estimates }
        });
        let edges = BTreeSet::from_iter(points.iter().flat_map(|p| p.edges.iter().map(|e| e.0)));
        let edges = edges.into_iter().filter_map(|edge| {
            let estimates = Vec::from_iter(points.iter().map(|point| point.edges.get(edge)));
            let first = estimates[0].probability;
            let moves = estimates.iter().any(|e| (e.probability - first).abs() >= LEAST_CHANGE);
            moves.then(|| Curve { kind: "edge", name: self.show(edge), estimates })
        });
        queries.chain(edges).collect()
    }

    pub(super) fn belief_check(&self) -> BeliefCheck {
        let sweep = |(belief, points): (&str, &[SweepPoint])| Sweep {
            belief: belief.into(),
            strengths: points.iter().map(|point| point.strength).collect(),
            log_bayes_factors: points.iter().map(|point| point.log_bayes_factor.value).collect(),
            curves: Vec::from_iter(self.curves(points).into_iter().map(|curve| {
                (curve.name, curve.estimates.iter().map(|e| e.probability).collect())
            })),
        };
        let [overruled, belief_only] =
            self.flags().map(|flags| flags.iter().map(|flag| self.pair(flag.edge)).collect());
        let check = self.check().filter(|check| !check.beliefs.is_empty());
        BeliefCheck {
            beliefs: self.results().map(|(_, result)| result).collect(),
            overruled: check.map(|_| overruled),
            belief_only: check.filter(|check| check.belief_only.is_some()).map(|_| belief_only),
            sweeps: self.sweeps().map(sweep).collect(),
            shuffled_edges: self.shuffled_mean(|count| count.expected),
        }
    }
}
