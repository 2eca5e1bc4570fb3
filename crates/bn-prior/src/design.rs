//! What the design of a study says of the graph: tiers, and variables that are adjusted for.

use bn_graph::{Edge, Node, NodeSet, Variables};

use crate::PriorError;

/// The edges that `tiers` and `adjust_for` settle.
pub(crate) struct Design {
    /// Each node's tier, if it has one.
    tiers: Vec<Option<usize>>,
    pub adjusted: NodeSet,
}

impl Design {
    pub fn new(
        tiers: &[Vec<String>],
        adjust_for: &[String],
        variables: &Variables,
    ) -> Result<Self, PriorError> {
        let nodes = |key, names: &[String]| {
            let mut all = NodeSet::new(variables.len());
            for name in names {
                let named = variables.resolve(name);
                all.union_with(&named.map_err(|error| PriorError::Name { key, error })?);
            }
            Ok::<_, PriorError>(all)
        };
        let adjusted = nodes("adjust_for", adjust_for)?;
        if !adjusted.is_empty() && adjusted.len() == variables.len() {
            return Err(PriorError::AllAdjusted);
        }
        let rest = tiers.iter().position(|names| *names == ["*"]);
        let mut by_node = vec![None; variables.len()];
        for (tier, names) in tiers.iter().enumerate().filter(|&(tier, _)| Some(tier) != rest) {
            for node in nodes("tiers", names)?.iter() {
                if by_node[node].replace(tier).is_some() {
                    return Err(PriorError::TwoTiers(variables.names()[node].clone()));
                }
            }
        }
        Ok(Self { tiers: by_node.into_iter().map(|tier| tier.or(rest)).collect(), adjusted })
    }

    /// Whether every graph has `edge`, whatever else the settings say.
    pub fn requires(&self, edge: Edge) -> bool {
        self.adjusted.contains(edge.from) && !self.adjusted.contains(edge.to)
    }

    /// The key that rules `edge` out, if one does.
    pub fn rules_out(&self, edge: Edge) -> Option<&'static str> {
        match (self.tiers[edge.from], self.tiers[edge.to]) {
            _ if self.adjusted.contains(edge.to) => Some("adjust_for"),
            (Some(from), Some(to)) if from > to && !self.requires(edge) => Some("tiers"),
            _ => None,
        }
    }

    /// The edges that it requires, and those that it rules out.
    pub fn edges(&self) -> (Vec<Edge>, Vec<Edge>) {
        let is_settled = |&node: &Node| self.tiers[node].is_some() || !self.adjusted.is_empty();
        let nodes = Vec::from_iter((0..self.tiers.len()).filter(is_settled));
        let all = nodes.iter().flat_map(|&from| nodes.iter().map(move |&to| Edge { from, to }));
        let required = all.clone().filter(|&edge| self.requires(edge)).collect();
        (required, all.filter(|&edge| self.rules_out(edge).is_some()).collect())
    }
}
