//! Edges, and changes to one.

use serde::{Deserialize, Serialize};

use crate::Node;

/// A directed edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    /// The parent.
    pub from: Node,
    /// The child.
    pub to: Node,
}

impl Edge {
    /// The edge `from -> to`.
    pub const fn new(from: Node, to: Node) -> Self {
        Self { from, to }
    }

    /// The edge in the other direction.
    pub const fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }
}

/// What the edges of a graph join.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Timing {
    /// Variables in one row of data.
    #[default]
    Static,
    /// A variable at one time point and a variable at the next. Unrolled over time such a graph
    /// has no cycle, so every edge is allowed, `A -> A` included.
    Dynamic,
}

impl Timing {
    /// Whether `edge` can exist at all.
    pub fn admits(self, edge: Edge) -> bool {
        self == Self::Dynamic || edge.from != edge.to
    }
}

/// A change to one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// Adds the edge.
    Add(Edge),
    /// Deletes the edge.
    Delete(Edge),
    /// Replaces the edge by its reverse.
    Reverse(Edge),
}

impl Move {
    /// The move that undoes this one.
    pub fn inverse(self) -> Self {
        match self {
            Self::Add(edge) => Self::Delete(edge),
            Self::Delete(edge) => Self::Add(edge),
            Self::Reverse(edge) => Self::Reverse(edge.reversed()),
        }
    }
}
