//! Short sorted lists of nodes.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Node;

/// The parents of one node, ascending and distinct. Up to six do not allocate.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Node>")]
pub struct ParentSet(SmallVec<Node, 6>);

impl ParentSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// This set and `node`.
    #[inline]
    pub fn with(&self, node: Node) -> Self {
        let mut set = self.clone();
        set.insert(node);
        set
    }

    /// This set less `node`.
    #[inline]
    pub fn without(&self, node: Node) -> Self {
        let mut set = self.clone();
        set.remove(node);
        set
    }

    #[inline]
    pub(crate) fn insert(&mut self, node: Node) {
        if !self.contains(&node) {
            self.0.push(node);
            let members = self.0.as_mut_slice();
            for index in (1..members.len()).rev() {
                if members[index - 1] > members[index] {
                    members.swap(index - 1, index);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, node: Node) {
        self.0.retain(|member| *member != node);
    }
}

impl Clone for ParentSet {
    // The derived clone goes element by element; this one is a plain copy.
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from(&self.0[..]))
    }
}

impl Deref for ParentSet {
    type Target = [Node];

    #[inline]
    fn deref(&self) -> &[Node] {
        &self.0
    }
}

impl FromIterator<Node> for ParentSet {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        let mut members = SmallVec::from_iter(nodes);
        members.sort_unstable();
        members.dedup();
        Self(members)
    }
}

impl From<Vec<Node>> for ParentSet {
    fn from(nodes: Vec<Node>) -> Self {
        nodes.into_iter().collect()
    }
}
