//! The check of beliefs by name, and as the report takes it.

mod files;
mod terminal;

use std::collections::BTreeSet;

use bn_graph::Edge;
use bn_mcmc::check::{BeliefEvidence, Check, Measured, SweepPoint};

use super::Findings;
use crate::check::{Checked, EdgeCount};
use crate::report::{BeliefCheck, BeliefResult, Estimate, Sweep};
use crate::run::shell_word;

/// A sweep follows the edges whose probability changes by at least this much.
const LEAST_CHANGE: f64 = 0.02;

/// An edge on which the data and a belief part ways.
struct Flag {
    edge: Edge,
    belief: Option<usize>,
    finding: &'static str,
    without_beliefs: Option<f64>,
}

/// An edge or a query, with its probability at each strength of a sweep.
struct Curve {
    kind: &'static str,
    name: String,
    estimates: Vec<bn_mcmc::Estimate>,
}

impl Findings<'_> {
    /// Adds the check of beliefs, if one was made.
    pub fn with_check(mut self, checked: Option<Checked>) -> Self {
        self.checked = checked;
        self.prior = self.check().map(|check| self.matrix(&check.prior_edges));
        self
    }

    fn check(&self) -> Option<&Check> {
        self.checked.as_ref()?.check.as_ref()
    }

    fn sweeps(&self) -> impl Iterator<Item = (&str, &[SweepPoint])> {
        let sweeps = self.checked.iter().flat_map(|checked| checked.sweeps.iter().enumerate());
        let sweeps = sweeps.filter(|(_, points)| points.len() > 1);
        sweeps.map(|(belief, points)| (self.belief_name(belief), &points[..]))
    }

    fn shuffled(&self) -> &[EdgeCount] {
        self.checked.as_ref().map_or(&[], |checked| &checked.shuffled)
    }

    fn shuffled_mean(&self, count: fn(&EdgeCount) -> f64) -> Option<f64> {
        let total = self.shuffled().iter().map(count).reduce(|a, b| a + b)?;
        Some(total / self.shuffled().len() as f64)
    }

    fn belief_name(&self, belief: usize) -> &str {
        self.run.model.config.beliefs[belief].name()
    }

    /// Each belief's evidence, and the same as the report words it.
    fn results(&self) -> impl Iterator<Item = (&BeliefEvidence, BeliefResult)> {
        let evidence = self.check().into_iter().flat_map(|check| &check.beliefs);
        evidence.zip(self.run.model.target.prior().beliefs()).map(|(evidence, belief)| {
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
    fn flags(&self) -> [Vec<Flag>; 2] {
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

    fn before_and_after(&self, edge: Edge) -> [f64; 2] {
        let before = self.check().map(|check| check.prior_edges.get(edge).probability);
        [before.unwrap_or(f64::NAN), self.posterior.edges.get(edge).probability]
    }

    fn curves(&self, points: &[SweepPoint]) -> Vec<Curve> {
        let queries = self.run.model.config.queries.keys().enumerate().map(|(index, name)| {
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

    pub(in crate::output) fn check_warning(&self) -> Option<String> {
        self.checked.as_ref().filter(|checked| !checked.is_settled)?;
        Some(format!(
            "The check of beliefs ran out of time, so it is rough or incomplete. Give it more: \
             bn check {} --max-time SECONDS",
            shell_word(self.run.folder.path())
        ))
    }

    pub(in crate::output) fn belief_check(&self) -> BeliefCheck {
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
