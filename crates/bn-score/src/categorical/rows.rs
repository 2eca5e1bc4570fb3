//! A categorical table with its duplicate rows merged.

use bn_graph::Node;

use super::cells::{Cells, Factor};
use crate::{Column, Values};

/// Distinct rows with their multiplicities. A row that occurs over 255 times is listed again.
pub(super) struct DistinctRows {
    columns: Vec<DistinctColumn>,
    weights: Vec<u8>,
}

struct DistinctColumn {
    levels: usize,
    codes: Vec<u8>,
    /// The weights with this variable's forced rows set to 0, if it has any.
    own_weights: Option<Vec<u8>>,
}

impl DistinctRows {
    /// Fails with the name of a column that is not categorical.
    pub fn new(columns: &[&Column]) -> Result<Self, String> {
        let mut factors = Vec::new();
        let mut observed = Vec::new();
        for column in columns {
            let Values::Categorical { levels, codes } = &column.values else {
                return Err(column.name.clone());
            };
            factors.push(Factor { levels: levels.len(), codes });
            let flags = || column.observed().into_iter().map(u8::from).collect::<Vec<_>>();
            observed.push((!column.forced.is_empty()).then(flags));
        }
        let flags = observed.iter().flatten().map(|codes| Factor { levels: 2, codes });
        let rows = factors.first().map_or(0, |factor| factor.codes.len());
        let (kept, weights) = merge(Cells::of(rows, factors.iter().copied().chain(flags)));
        let column = |(factor, observed): (&Factor<'_>, &Option<Vec<u8>>)| DistinctColumn {
            levels: factor.levels,
            codes: kept.iter().map(|&row| factor.codes[row]).collect(),
            own_weights: observed.as_ref().map(|observed| {
                kept.iter().zip(&weights).map(|(&row, weight)| weight * observed[row]).collect()
            }),
        };
        Ok(Self { columns: factors.iter().zip(&observed).map(column).collect(), weights })
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn variables(&self) -> usize {
        self.columns.len()
    }

    pub fn total_levels(&self) -> usize {
        self.columns.iter().map(|column| column.levels).sum()
    }

    pub fn factor(&self, node: Node) -> Factor<'_> {
        Factor { levels: self.columns[node].levels, codes: &self.columns[node].codes }
    }

    /// The total weight of each level of `node`.
    pub fn level_counts(&self, node: Node, weights: &[u8]) -> Vec<u32> {
        let DistinctColumn { levels, codes, .. } = &self.columns[node];
        let mut counts = vec![0; *levels];
        codes.iter().zip(weights).for_each(|(&code, &w)| counts[usize::from(code)] += u32::from(w));
        counts
    }

    pub fn weights(&self) -> &[u8] {
        &self.weights
    }

    /// The weights of the rows that count towards the score of `node`.
    pub fn weights_for(&self, node: Node) -> &[u8] {
        self.columns[node].own_weights.as_deref().unwrap_or(&self.weights)
    }

    pub fn is_ever_forced(&self, node: Node) -> bool {
        self.columns[node].own_weights.is_some()
    }
}

/// One row for each cell, and its weight.
fn merge(mut cells: Cells) -> (Vec<usize>, Vec<u8>) {
    let (indices, bound) = cells.indices();
    let mut slots = vec![usize::MAX; bound];
    let (mut kept, mut weights) = (Vec::new(), Vec::<u8>::new());
    for (row, &cell) in indices.iter().enumerate() {
        let slot = &mut slots[cell as usize];
        match weights.get_mut(*slot) {
            Some(weight) if *weight < u8::MAX => *weight += 1,
            _ => {
                *slot = kept.len();
                kept.push(row);
                weights.push(1);
            }
        }
    }
    (kept, weights)
}
