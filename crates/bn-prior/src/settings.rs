//! The base prior and the hard constraints, as users write them.

use bn_graph::{Dag, Edge, Node, Timing, Variables};
use derive_setters::Setters;
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::patterns::Patterns;
use crate::{Base, Prior, PriorError};

/// The `[prior]` table of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Setters)]
#[setters(prefix = "with_")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PriorSettings {
    /// The prior before any belief.
    pub base: Base,
    /// For the sparse base prior; by default the number of variables. It is counted before
    /// cycles are ruled out, so graphs have fewer.
    pub expected_edges: Option<f64>,
    /// A hard limit on each variable's parents; by default there is none.
    pub max_parents: Option<usize>,
    /// Edges that every graph has.
    pub require: Vec<String>,
    /// Edges that no graph has.
    pub forbid: Vec<String>,
    /// Groups of variables, earliest first. No edge leads to an earlier one.
    pub tiers: Vec<Vec<String>>,
    /// Variables that are parents of all others, and no part of the findings.
    pub adjust_for: Vec<String>,
}

impl PriorSettings {
    /// The nodes of `adjust_for`, ascending.
    pub fn adjusted(&self, variables: &Variables) -> Result<Vec<Node>, PriorError> {
        Ok(Design::new(&[], &self.adjust_for, variables)?.adjusted.iter().collect())
    }

    /// Refuses an entry of `require` that no graph can meet, because one end is constant.
    pub fn check_required(&self, variables: &Variables, timing: Timing) -> Result<(), PriorError> {
        for entry in &self.require {
            let (from, to) = Patterns { variables, timing }.ends(entry)?;
            if from.is_empty() || to.is_empty() {
                return Err(PriorError::RequiredConstant(entry.clone()));
            }
        }
        Ok(())
    }

    /// The prior without beliefs, which [`Prior::with_belief`] adds.
    pub fn build(&self, variables: &Variables, timing: Timing) -> Result<Prior, PriorError> {
        let (nodes, patterns) = (variables.len(), Patterns { variables, timing });
        let design = Design::new(&self.tiers, &self.adjust_for, variables)?;
        let adjusted = design.adjusted.len();
        let expected_edges = match self.expected_edges {
            None => (nodes - adjusted) as f64,
            Some(_) if self.base != Base::Sparse => return Err(PriorError::ExpectedEdgesUnused),
            Some(edges) if edges >= f64::MIN_POSITIVE && edges.is_finite() => edges,
            Some(edges) => return Err(PriorError::ExpectedEdges(edges)),
        };
        let [mut required, mut forbidden] =
            [patterns.edges(&self.require)?, patterns.edges(&self.forbid)?];
        required.retain(|&edge| !design.requires(edge));
        forbidden.retain(|&edge| !design.requires(edge));
        let limit = self.max_parents.unwrap_or(nodes);
        let mut graph = Dag::empty(nodes, timing);
        for &edge in &required {
            if forbidden.binary_search(&edge).is_ok() {
                return Err(PriorError::RequiredAndForbidden(patterns.show(edge)));
            }
            if let Some(key) = design.rules_out(edge) {
                return Err(PriorError::RequiredButRuledOut { edge: patterns.show(edge), key });
            }
            if graph.add(edge).is_err() {
                return Err(PriorError::RequiredCycle(
                    patterns.path(&cycle_closed_by(edge, &graph)),
                ));
            }
            if graph.parents(edge.to).len() > limit {
                let into = required.iter().filter(|other| other.to == edge.to);
                let edges = Vec::from_iter(into.map(|&edge| format!("`{}`", patterns.show(edge))));
                return Err(PriorError::TooManyRequired { edges: edges.join(", "), limit });
            }
        }
        let (given, ruled_out) = design.edges();
        required.extend(given);
        forbidden.extend(ruled_out.into_iter().filter(|&edge| timing.admits(edge)));
        // The adjusted parents are free, so the base prior is that of the other variables alone.
        let mut size_weights = vec![0.0; adjusted];
        size_weights.extend(self.base.log_weights(nodes - adjusted, timing, expected_edges));
        let prior = Prior::with_size_weights(nodes, timing, size_weights);
        let prior =
            prior.with_max_parents(limit.saturating_add(adjusted)).with_forbidden(&forbidden);
        Ok(prior.with_required(&required).expect("the edges were checked for cycles"))
    }
}

/// The nodes round a cycle, the first and last being the same.
fn cycle_closed_by(edge: Edge, graph: &Dag) -> Vec<Node> {
    let below = graph.barred_parents(edge.to);
    let step_back = |&node: &Node| graph.parents(node).iter().copied().find(|&p| below.contains(p));
    let mut cycle = vec![edge.to];
    cycle.extend(std::iter::successors(Some(edge.from), step_back));
    cycle.reverse();
    cycle
}
