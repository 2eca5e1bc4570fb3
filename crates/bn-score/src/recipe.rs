//! A score's choices that depend on the table, apart from the counting.

use std::borrow::Cow;
use std::sync::Arc;

use bn_graph::Timing;

use crate::categorical::{Association, Dirichlet, Pseudocounts};
use crate::continuous::{Bge, Features, NormalWishart, Regression};
use crate::lagged::Lagged;
use crate::mixed::{Mixed, ranks};
use crate::{LocalScore, NoData, ScoreError, ScoreKind, Table};

/// Scales and contrasts come from the cells that are present, so that one recipe scores every
/// filling of a table's gaps.
pub(crate) struct Recipe {
    pub kind: ScoreKind,
    pub ess: f64,
    pub prior: NormalWishart,
    /// If the score has a Gaussian part. Of a time course, they are those of its two slices.
    pub features: Option<Arc<Features>>,
}

impl Recipe {
    /// Also returns `table` on the scale of the score.
    pub fn new(
        kind: ScoreKind,
        table: &Table,
        ranks: bool,
        ess: f64,
        prior: NormalWishart,
    ) -> Result<(Self, Cow<'_, Table>), ScoreError> {
        let table = match kind {
            ScoreKind::Mixed => Cow::Owned(table.map(|column| ranks::encode(column, ranks))),
            _ => Cow::Borrowed(table),
        };
        let first =
            |is_measured| table.columns().iter().find(|c| c.numbers().is_some() == is_measured);
        if let (ScoreKind::Bge, Some(column)) = (kind, first(false)) {
            return Err(ScoreError::NeedsNumbers(kind, column.name.clone()));
        }
        let mut features = None;
        if kind == ScoreKind::Bge || (kind == ScoreKind::Mixed && first(true).is_some()) {
            let slices = table.two_slices();
            let rows = slices.as_ref().unwrap_or(&table);
            let plain = Features::new(rows, &prior)?;
            features =
                Some(Arc::new(if ranks { plain.with_guard_against_ties(rows) } else { plain }));
        }
        Ok((Self { kind, ess, prior, features }, table))
    }

    /// `table` is on the scale of the score, and has no gaps.
    pub fn score(&self, table: &Table) -> Result<Arc<dyn LocalScore>, ScoreError> {
        match table.two_slices() {
            Some(slices) => Ok(Arc::new(Lagged(self.static_score(&slices)?))),
            None => self.static_score(table),
        }
    }

    fn static_score(&self, table: &Table) -> Result<Arc<dyn LocalScore>, ScoreError> {
        let columns = table.columns();
        let is_measured = columns.iter().all(|column| column.numbers().is_some());
        Ok(match (self.kind, &self.features) {
            (ScoreKind::Bdeu, _) => {
                Arc::new(Dirichlet::new(table, Pseudocounts::Spread(self.ess))?)
            }
            (ScoreKind::K2, _) => Arc::new(Dirichlet::new(table, Pseudocounts::One)?),
            (ScoreKind::Regression, _) => Arc::new(Regression::new(table)?),
            (ScoreKind::NoData, _) => {
                Arc::new(NoData { nodes: columns.len(), timing: Timing::Static })
            }
            (_, Some(features)) if is_measured => Arc::new(Bge::new(table, features, self.prior)),
            (_, Some(features)) => {
                Arc::new(Mixed::new(table, Arc::clone(features), self.prior, self.ess))
            }
            (_, None) => Arc::new(Association::new(&Vec::from_iter(columns), self.ess)),
        })
    }
}
