//! The base prior and the hard constraints, as users write them.

use bn_graph::{Dag, Edge, Node, Timing, Variables};
use serde::{Deserialize, Serialize};

use crate::patterns::Patterns;
use crate::{Base, Prior, PriorError};

/// The `[prior]` table of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PriorSettings {
    /// The prior before any belief.
    pub base: Base,
    /// For the sparse base prior; by default the number of variables.
    pub expected_edges: Option<f64>,
    /// A hard limit on each variable's parents; by default there is none.
    pub max_parents: Option<usize>,
    /// Edges that every graph has.
    pub require: Vec<String>,
    /// Edges that no graph has.
    pub forbid: Vec<String>,
}

impl PriorSettings {
    /// The prior without beliefs, which [`Prior::with_belief`] adds.
    pub fn build(&self, variables: &Variables, timing: Timing) -> Result<Prior, PriorError> {
        let (nodes, patterns) = (variables.len(), Patterns { variables, timing });
        let expected_edges = match self.expected_edges {
            None => nodes as f64,
            Some(_) if self.base != Base::Sparse => return Err(PriorError::ExpectedEdgesUnused),
            Some(edges) if edges >= f64::MIN_POSITIVE && edges.is_finite() => edges,
            Some(edges) => return Err(PriorError::ExpectedEdges(edges)),
        };
        let (required, forbidden) = (patterns.edges(&self.require)?, patterns.edges(&self.forbid)?);
        let limit = self.max_parents.unwrap_or(nodes);
        let mut graph = Dag::empty(nodes, timing);
        for &edge in &required {
            if forbidden.binary_search(&edge).is_ok() {
                return Err(PriorError::RequiredAndForbidden(patterns.show(edge)));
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
        let size_weights = self.base.log_weights(nodes, timing, expected_edges);
        let prior = Prior::with_size_weights(nodes, timing, size_weights);
        let prior = prior.with_max_parents(limit).with_forbidden(&forbidden);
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
