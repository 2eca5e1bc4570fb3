//! The check of beliefs by name, and as the report takes it.

mod files;

use std::collections::BTreeSet;

use bn_graph::Edge;
use bn_mcmc::check::{BeliefEvidence, BeliefOnly, Check, Measured, Overruled, SweepPoint};
use bn_report::report::{
    BeliefCheck, BeliefOnlyEdge, BeliefResult, Estimate, OverruledEdge, Sweep,
};

use super::Findings;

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
    /// The same with only the named belief off, if that is known.
    pub without_this_belief: Option<f64>,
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
        let (beliefs, fit) = (self.model.target.prior().beliefs(), &self.model.fit);
        evidence.zip(beliefs).enumerate().map(|(index, (evidence, belief))| {
            let unknown = Measured { value: f64::NAN, mcse: f64::NAN };
            let Measured { value, mcse } = evidence.log_bayes_factor.unwrap_or(unknown);
            let result = BeliefResult {
                name: belief.name().into(),
                strength: belief.log_strength().exp(),
                is_fitted: fit.cut_short.is_none() && fit.beliefs.contains(&index),
                prior_concordance: evidence.prior_concordance.value,
                posterior_concordance: evidence.posterior_concordance.value,
                log_bayes_factor: Estimate { value, mcse },
            };
            (evidence, result)
        })
    }

    /// Whether a belief, by its place in the config, has a strength other than 1.
    pub(super) fn is_held(&self, belief: usize) -> bool {
        self.model.target.prior().beliefs()[belief].log_strength() != 0.0
    }

    /// A belief that played no part has nothing to be overruled on.
    fn overruled(&self) -> impl Iterator<Item = &Overruled> {
        let found = self.check().into_iter().flat_map(|check| &check.overruled);
        found.filter(|found| self.is_held(found.belief))
    }

    fn without_this_belief(&self, found: &BeliefOnly) -> Option<f64> {
        let is_only_belief = self.model.config.beliefs.len() == 1;
        let known = found.without_this_belief.or(is_only_belief.then_some(found.without_beliefs));
        known.map(|estimate| estimate.probability)
    }

    /// The overruled edges, and the findings that rest on belief alone.
    pub fn flags(&self) -> [Vec<Flag>; 2] {
        let Some(check) = self.check() else { return Default::default() };
        let overruled = self.overruled().map(|found| Flag {
            edge: found.edge,
            belief: Some(found.belief),
            finding: if found.likely { "likely but absent" } else { "unlikely but present" },
            without_beliefs: None,
            without_this_belief: None,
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
            without_this_belief: self.without_this_belief(found),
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
        let overruled = |found: &Overruled| {
            Some(OverruledEdge {
                edge: self.pair(found.edge)?,
                belief: self.belief_name(found.belief).into(),
                likely: found.likely,
            })
        };
        let belief_only = |found: &BeliefOnly| {
            Some(BeliefOnlyEdge {
                edge: self.pair(found.edge)?,
                direction_only: found.direction_only,
                belief: found.belief.map(|belief| self.belief_name(belief).into()),
                without_belief: self.without_this_belief(found),
                without_any: found.without_beliefs.probability,
            })
        };
        let check = self.check().filter(|check| !check.beliefs.is_empty());
        BeliefCheck {
            beliefs: self.results().map(|(_, result)| result).collect(),
            overruled: check.map(|_| self.overruled().filter_map(overruled).collect()),
            belief_only: check
                .and_then(|check| check.belief_only.as_ref())
                .map(|found| found.iter().filter_map(belief_only).collect()),
            sweeps: self.sweeps().map(sweep).collect(),
        }
    }
}
