//! Beliefs as users write them. A new kind reaches the config by a variant here.

use std::collections::BTreeMap;

use bn_graph::{Edge, Feature, Node, Timing, Variables};
use serde::{Deserialize, Serialize};

use super::scale_free::AmongOthers;
use super::{ClassLinks, EdgeWeights, InDegree, ScaleFree, Strength};
use crate::patterns::Patterns;
use crate::{Belief, PriorError};

const MAX_WEIGHT: f64 = 1e6;

/// One `[[belief]]` table of a config. `File` is how the caller names a file of edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("unevaluatedProperties" = false)))]
pub struct BeliefSettings<File = String> {
    /// The name under which the belief is reported; by default its kind.
    pub name: Option<String>,
    /// How strongly it is held; by default e.
    #[serde(default)]
    pub strength: Strength,
    /// What it says.
    #[serde(flatten)]
    pub kind: BeliefKind<File>,
}

/// What a belief says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum BeliefKind<File = String> {
    /// Some edges are likely and some are unlikely.
    Edges {
        /// Edges that each add 1.
        #[serde(default)]
        likely: Vec<String>,
        /// Edges that each take 1 away.
        #[serde(default)]
        unlikely: Vec<String>,
        /// Edges taken out of `unlikely`.
        #[serde(default)]
        except: Vec<String>,
        /// Edges that each add a weight of their own.
        #[serde(default)]
        weights: BTreeMap<String, f64>,
        /// A file of edges that each add their weight.
        file: Option<File>,
    },
    /// The graph resembles a network: its edges add 1 and all others take 1 away.
    Network {
        /// Edges of the network.
        #[serde(default)]
        edges: Vec<String>,
        /// A file of edges of the network.
        file: Option<File>,
    },
    /// At least one edge leads from one class to another.
    ClassLinks {
        /// Pairs of classes, each written as an edge.
        links: Vec<String>,
    },
    /// Degrees follow a power law.
    ScaleFree {},
    /// No variable has many parents.
    InDegree {
        /// The largest number of parents that costs nothing.
        limit: usize,
    },
    /// An expression is true.
    Feature {
        /// The expression.
        holds: String,
    },
}

impl<File> BeliefSettings<File> {
    /// The name under which the belief is reported.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(match self.kind {
            BeliefKind::Edges { .. } => "edges",
            BeliefKind::Network { .. } => "network",
            BeliefKind::ClassLinks { .. } => "class-links",
            BeliefKind::ScaleFree {} => "scale-free",
            BeliefKind::InDegree { .. } => "in-degree",
            BeliefKind::Feature { .. } => "feature",
        })
    }

    /// The file of edges that the caller must read, if any.
    pub fn file(&self) -> Option<&File> {
        match &self.kind {
            BeliefKind::Edges { file, .. } | BeliefKind::Network { file, .. } => file.as_ref(),
            _ => None,
        }
    }

    /// The belief, given the weighted edges that were read from [`Self::file`].
    /// [`Strength::Auto`] starts at 1; choosing its value needs data.
    pub fn build(
        &self,
        variables: &Variables,
        timing: Timing,
        file_edges: &[(Edge, f64)],
    ) -> Result<Belief, PriorError> {
        self.build_adjusted(variables, timing, file_edges, &[])
    }

    /// [`Self::build`] where the `adjusted` nodes are parents of all others. Their edges do not
    /// count towards degrees, nor realise a link between classes.
    pub fn build_adjusted(
        &self,
        variables: &Variables,
        timing: Timing,
        file_edges: &[(Edge, f64)],
        adjusted: &[Node],
    ) -> Result<Belief, PriorError> {
        let (name, patterns) = (self.name(), Patterns { variables, timing });
        let strength = match self.strength {
            Strength::Auto => 1.0,
            Strength::Fixed(strength) => strength,
        };
        match &self.kind {
            BeliefKind::Edges { likely, unlikely, except, weights, file } => {
                if likely.is_empty() && unlikely.is_empty() && weights.is_empty() && file.is_none()
                {
                    return Err(PriorError::Empty("`likely`, `unlikely`, `weights` or `file`"));
                }
                let mut sum = signed_edges(patterns, likely, unlikely, except)?;
                for (entry, &weight) in weights {
                    sum = sum.plus(&patterns.edges(&[entry])?, checked(weight, || entry.clone())?);
                }
                for &(edge, weight) in file_edges.iter().filter(|(edge, _)| timing.admits(*edge)) {
                    sum = sum.plus(&[edge], checked(weight, || patterns.show(edge))?);
                }
                Belief::new(name, sum, strength)
            }
            BeliefKind::Network { edges, file } => {
                if edges.is_empty() && file.is_none() {
                    return Err(PriorError::Empty("`edges` or `file`"));
                }
                // A weight from 0 to 1 says how far inside the network an edge is.
                let mut inside = BTreeMap::from_iter(file_edges.iter().copied());
                inside.extend(patterns.edges(edges)?.into_iter().map(|edge| (edge, 1.0)));
                let mut sum = EdgeWeights::uniform(variables.len(), -1.0);
                for (edge, weight) in inside {
                    sum = sum.plus(&[edge], 2.0 * weight.clamp(0.0, 1.0));
                }
                Belief::new(name, sum, strength)
            }
            BeliefKind::ClassLinks { links } => {
                let links = links.iter().map(|link| patterns.ends(link));
                let mut links = links.collect::<Result<Vec<_>, _>>()?;
                for (starts, _) in &mut links {
                    adjusted.iter().for_each(|&node| starts.remove(node));
                }
                Belief::new(name, ClassLinks(links), strength)
            }
            BeliefKind::ScaleFree {} if adjusted.is_empty() => {
                Belief::new(name, ScaleFree, strength)
            }
            BeliefKind::ScaleFree {} => Belief::new(name, AmongOthers(adjusted.to_vec()), strength),
            &BeliefKind::InDegree { limit } => Belief::new(
                name,
                InDegree { limit: limit.saturating_add(adjusted.len()) },
                strength,
            ),
            BeliefKind::Feature { holds } => {
                Belief::new(name, Feature::parse(holds, variables)?, strength)
            }
        }
    }
}

fn signed_edges(
    patterns: Patterns<'_>,
    likely: &[String],
    unlikely: &[String],
    except: &[String],
) -> Result<EdgeWeights, PriorError> {
    let (likely, except) = (patterns.edges(likely)?, patterns.edges(except)?);
    let mut unlikely = patterns.edges(unlikely)?;
    unlikely.retain(|edge| except.binary_search(edge).is_err());
    if let Some(&edge) = likely.iter().find(|edge| unlikely.binary_search(edge).is_ok()) {
        return Err(PriorError::Contradiction(patterns.show(edge)));
    }
    Ok(EdgeWeights::uniform(patterns.variables.len(), 0.0).plus(&likely, 1.0).plus(&unlikely, -1.0))
}

fn checked(weight: f64, entry: impl FnOnce() -> String) -> Result<f64, PriorError> {
    if weight.abs() <= MAX_WEIGHT { Ok(weight) } else { Err(PriorError::Weight(entry())) }
}
