//! Scores that were computed elsewhere.

use std::collections::BTreeMap;

use bn_graph::{Node, ParentSet};
use serde::{Deserialize, Serialize};

use crate::{Cost, LocalScore, ScoreError};

/// A list of scored parent sets for each node. A set that is not listed is ruled out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabulated(Vec<BTreeMap<ParentSet, f64>>);

impl Tabulated {
    /// Takes each node's sets with their log scores.
    pub fn new(lists: Vec<Vec<(ParentSet, f64)>>) -> Result<Self, ScoreError> {
        for (node, list) in lists.iter().enumerate() {
            let valid = |(set, score): &(ParentSet, f64)| {
                score.is_finite()
                    && set.iter().all(|&parent| parent != node && parent < lists.len())
            };
            if !list.iter().all(valid) {
                return Err(ScoreError::BadList(node));
            }
        }
        Ok(Self(lists.into_iter().map(BTreeMap::from_iter).collect()))
    }
}

impl LocalScore for Tabulated {
    fn nodes(&self) -> usize {
        self.0.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        self.0[node].get(parents).copied().unwrap_or(f64::NEG_INFINITY)
    }

    fn listed_sets(&self, node: Node) -> Option<Vec<ParentSet>> {
        Some(self.0[node].keys().cloned().collect())
    }

    fn cost(&self) -> Cost {
        Cost::one_by_one(100.0, self.nodes())
    }
}
