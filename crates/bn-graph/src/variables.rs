//! Names of variables and of classes of variables.

use std::collections::{BTreeMap, HashMap};

use crate::{Node, NodeSet};

/// Why a name cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Two variables, or a variable and a class, share a name.
    #[error("the name {0:?} is taken: each variable and class needs its own")]
    Taken(String),
    /// Nothing has this name.
    #[error("no variable or class is named {name:?}{}", hint(.suggestion))]
    Unknown {
        /// The name as given.
        name: String,
        /// A known name that is spelled much like it.
        suggestion: Option<String>,
    },
    /// A `*` pattern covers no variable.
    #[error("the pattern {0:?} matches no variable")]
    NoMatch(String),
}

fn hint(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}

/// The names by which beliefs and queries refer to nodes.
#[derive(Clone, Debug)]
pub struct Variables {
    names: Vec<String>,
    /// `None` for an inert variable.
    nodes: HashMap<String, Option<Node>>,
    classes: BTreeMap<String, NodeSet>,
}

impl Variables {
    /// Names node `i` by the `i`th name.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, NameError> {
        let mut variables =
            Self { names: Vec::new(), nodes: HashMap::new(), classes: BTreeMap::new() };
        for (node, name) in names.into_iter().map(Into::into).enumerate() {
            variables.check_free(&name)?;
            variables.nodes.insert(name.clone(), Some(node));
            variables.names.push(name);
        }
        Ok(variables)
    }

    /// Adds a name that is valid but stands for no node, such as a constant column's.
    pub fn add_inert(&mut self, name: &str) -> Result<(), NameError> {
        self.check_free(name)?;
        self.nodes.insert(name.to_owned(), None);
        Ok(())
    }

    /// Defines a class from variables, `*` patterns and classes defined before it.
    pub fn add_class(&mut self, name: &str, members: &[impl AsRef<str>]) -> Result<(), NameError> {
        self.check_free(name)?;
        let mut class = NodeSet::new(self.len());
        for member in members {
            class.union_with(&self.resolve(member.as_ref())?);
        }
        self.classes.insert(name.to_owned(), class);
        Ok(())
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there is no node.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The name of each node.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The node with exactly this name.
    pub fn node(&self, name: &str) -> Option<Node> {
        *self.nodes.get(name)?
    }

    /// The smallest class that holds `node`.
    pub fn class_of(&self, node: Node) -> Option<&str> {
        let holding = self.classes.iter().filter(|(_, members)| members.contains(node));
        holding.min_by_key(|(_, members)| members.len()).map(|(name, _)| name.as_str())
    }

    /// The nodes that a variable, a class or a `*` pattern stands for, tried in that order.
    pub fn resolve(&self, name: &str) -> Result<NodeSet, NameError> {
        if let Some(&node) = self.nodes.get(name) {
            return Ok(NodeSet::of(self.len(), node));
        }
        if let Some(class) = self.classes.get(name) {
            return Ok(class.clone());
        }
        if !name.contains('*') {
            let known = self.names.iter().chain(self.classes.keys()).map(String::as_str);
            let suggestion = closest_name(name, known).map(str::to_owned);
            return Err(NameError::Unknown { name: name.to_owned(), suggestion });
        }
        let mut matched =
            self.nodes.iter().filter(|(known, _)| matches_pattern(name, known)).peekable();
        matched.peek().ok_or_else(|| NameError::NoMatch(name.to_owned()))?;
        Ok(NodeSet::of(self.len(), matched.filter_map(|(_, &node)| node)))
    }

    fn check_free(&self, name: &str) -> Result<(), NameError> {
        let taken = self.nodes.contains_key(name) || self.classes.contains_key(name);
        if taken { Err(NameError::Taken(name.to_owned())) } else { Ok(()) }
    }
}

/// Whether `name` matches `pattern`, in which `*` stands for any run of characters.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(prefix).and_then(|name| name.strip_suffix(suffix));
    let find_parts = |inner| {
        middle.split('*').try_fold(inner, |left: &str, part| Some(left.split_once(part)?.1))
    };
    inner.and_then(find_parts).is_some()
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn closest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name, &candidate.to_lowercase());
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|&(score, _)| score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
