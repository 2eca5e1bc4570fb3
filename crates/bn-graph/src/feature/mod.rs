//! Yes-or-no properties of a graph, and the language in which users write them.

mod cases;
mod error;
mod parser;
mod tokens;

pub use cases::Case;
pub use error::{ExpressionError, MAX_NESTING};
pub use parser::parse_edge_pattern;
pub use tokens::quote;

use crate::{Dag, NodeSet, Variables};

/// A property that a graph has or lacks.
///
/// | Form | True when |
/// |---|---|
/// | `A -> B -> C` | these edges are present; a class stands for some one member |
/// | `A ~> B` | a directed path leads from A to B |
/// | `A -- B` | an edge joins them, either way |
/// | `not`, `and`, `or`, parentheses | as usual, binding in that order |
#[derive(Clone, Debug)]
pub struct Feature(Term);

#[derive(Clone, Debug)]
enum Term {
    Chain(NodeSet, Vec<(Link, NodeSet)>),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Edge,
    Path,
    Adjacent,
}

impl Feature {
    /// Reads an expression. A name with spaces or brackets goes in quotes.
    pub fn parse(expression: &str, variables: &Variables) -> Result<Self, ExpressionError> {
        parser::parse(expression, variables).map(Self)
    }

    /// Whether `graph` has this feature.
    pub fn holds(&self, graph: &Dag) -> bool {
        self.0.holds_between(graph, graph)
    }
}

impl Term {
    /// True only if the term holds in every graph that contains `least` and lies within `most`.
    /// With the arguments swapped, false only if it holds in none.
    fn holds_between(&self, least: &Dag, most: &Dag) -> bool {
        match self {
            Self::Chain(start, steps) => {
                let follow = |reached: NodeSet, (link, ends): &(Link, NodeSet)| {
                    Some(link.follow(least, &reached, ends)).filter(|next| !next.is_empty())
                };
                steps.iter().try_fold(start.clone(), follow).is_some()
            }
            Self::Not(term) => !term.holds_between(most, least),
            Self::All(terms) => terms.iter().all(|term| term.holds_between(least, most)),
            Self::Any(terms) => terms.iter().any(|term| term.holds_between(least, most)),
        }
    }
}

impl Link {
    /// The members of `ends` that this link reaches from some member of `starts`.
    fn follow(self, graph: &Dag, starts: &NodeSet, ends: &NodeSet) -> NodeSet {
        let nodes = graph.nodes();
        if self == Self::Path {
            let reached = graph.reachable_from(starts);
            return NodeSet::of(nodes, ends.iter().filter(|&end| reached.contains(end)));
        }
        let children = ends.iter().filter(|&end| starts.contains_any(graph.parents(end)));
        let mut reached = NodeSet::of(nodes, children);
        if self == Self::Adjacent {
            let parents = starts.iter().flat_map(|start| graph.parents(start).iter().copied());
            parents.filter(|&parent| ends.contains(parent)).for_each(|end| reached.insert(end));
        }
        reached
    }
}
