//! Matching a file's names to the table's variables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::links::{Link, Network};
use super::problem::{NetworkFileError, NetworkProblem};
use super::settings::Numbers;
use crate::file::FileError;
use crate::names::{Index, count, fold, list};

/// For a name in the file, the variables that it stands for, as names or `*` patterns.
pub type NameMap = BTreeMap<String, Vec<String>>;

/// An edge between two variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightedEdge {
    /// The parent's name.
    pub from: String,
    /// The child's name.
    pub to: String,
    /// The file's weight, or 1.
    pub weight: f64,
}

/// The part of a network that concerns the variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matched {
    /// Each ordered pair once, self-edges included. A repeated pair has its weight of largest size.
    pub edges: Vec<WeightedEdge>,
    /// Whether the file gives weights.
    pub weighted: bool,
    /// What the file's numbers were taken to mean. Runs stored by version 0.1 do not say.
    #[serde(default)]
    pub numbers: Option<Numbers>,
    /// What version 0.1 divided large scores by, in a run that it stored.
    pub divisor: Option<f64>,
    /// The edges that the file lists.
    pub listed: usize,
    /// Those of them whose ends are both variables.
    pub matched: usize,
    /// The variables that the file does not name.
    pub absent_variables: Vec<String>,
}

impl fmt::Display for Matched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (listed, pairs) = (count(self.listed, "edge"), count(self.edges.len(), "ordered pair"));
        write!(f, "{} of {listed} matched, giving {pairs}", self.matched)?;
        if let Some(WeightedEdge { from, to, weight }) = self.edges.first() {
            write!(f, ", such as {from:?} -> {to:?}")?;
            if self.weighted {
                write!(f, " with weight {weight:.3}")?;
            }
        }
        if let Some(divisor) = self.divisor {
            write!(f, "; scores divided by the largest, {divisor}")?;
        }
        if !self.absent_variables.is_empty() {
            write!(f, "; not in the file: {}", list(&self.absent_variables))?;
        }
        Ok(())
    }
}

impl Network {
    /// The edges whose ends are variables. A name in the file stands for what `name_map` says;
    /// failing that, for the variable of that name; failing that, for the only variable that
    /// differs from it in case alone.
    pub fn matched(
        &self,
        variable_names: &[String],
        name_map: &NameMap,
    ) -> Result<Matched, NetworkFileError> {
        self.match_edges(variable_names, name_map).map_err(FileError::at(&self.path))
    }

    fn match_edges(&self, names: &[String], name_map: &NameMap) -> Result<Matched, NetworkProblem> {
        let variables = self.variables_by_node(names, name_map)?;
        let (mut weights, mut matched) = (BTreeMap::<_, f64>::new(), 0);
        for link in &self.links {
            let (parents, children) =
                (&variables[link.from as usize], &variables[link.to as usize]);
            matched += usize::from(!parents.is_empty() && !children.is_empty());
            for (from, to) in
                parents.iter().flat_map(|&from| children.iter().map(move |&to| (from, to)))
            {
                for pair in [(from, to)].into_iter().chain(link.undirected.then_some((to, from))) {
                    let weight = weights.entry(pair).or_insert(link.weight);
                    if link.weight.abs() > weight.abs() {
                        *weight = link.weight;
                    }
                }
            }
        }
        if matched == 0 {
            return Err(NetworkProblem::NoMatch {
                edges: self.links.len(),
                file_names: self.names(),
                variables: names.to_vec(),
            });
        }
        if let Some(line) = self.possible_header
            && self.starts_with_a_header(&variables, matched)
        {
            return Err(NetworkProblem::UnknownLayout { line });
        }
        let named: BTreeSet<_> = variables.iter().flatten().collect();
        let absent = (0..names.len()).filter(|variable| !named.contains(variable));
        let edge = |((from, to), weight): ((usize, usize), f64)| WeightedEdge {
            from: names[from].clone(),
            to: names[to].clone(),
            weight,
        };
        Ok(Matched {
            edges: weights.into_iter().map(edge).collect(),
            weighted: !matches!(self.numbers, Numbers::Ignore | Numbers::Presence | Numbers::Sign),
            numbers: Some(self.numbers),
            divisor: None,
            listed: self.links.len(),
            matched,
            absent_variables: absent.map(|variable| names[variable].clone()).collect(),
        })
    }

    /// Whether the first edge joins two names that are no variables and never recur, while most
    /// edges match. Its words may then say that the others point backwards.
    fn starts_with_a_header(&self, variables: &[Vec<usize>], matched: usize) -> bool {
        let [first, others @ ..] = &self.links[..] else { return false };
        let is_stranger = |node: u32| {
            let has_it = |link: &Link| link.from == node || link.to == node;
            variables[node as usize].is_empty() && !others.iter().any(has_it)
        };
        is_stranger(first.from) && is_stranger(first.to) && 2 * matched > others.len()
    }

    fn variables_by_node(
        &self,
        names: &[String],
        name_map: &NameMap,
    ) -> Result<Vec<Vec<usize>>, NetworkProblem> {
        let exact = Index::new(names.iter().map(String::as_str));
        let mut alike = HashMap::new();
        for (variable, name) in names.iter().enumerate() {
            alike.entry(fold(name)).and_modify(|only| *only = None).or_insert(Some(variable));
        }
        let mut mapped = HashMap::<_, Vec<_>>::new();
        for (name, patterns) in name_map {
            let variables = mapped.entry(fold(name)).or_default();
            for pattern in patterns {
                variables.extend(exact.matching(pattern).map_err(NetworkProblem::UnknownVariable)?);
            }
        }
        let mut variables = vec![Vec::new(); self.nodes.len()];
        for (name, &node) in &self.nodes {
            let folded = fold(name);
            let same = || exact.get(name).or_else(|| *alike.get(&folded)?).into_iter().collect();
            variables[node as usize] = mapped.get(&folded).cloned().unwrap_or_else(same);
        }
        Ok(variables)
    }
}
