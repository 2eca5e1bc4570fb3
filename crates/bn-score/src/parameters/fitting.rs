//! Parameters for each of a series of graphs, from a table that may have gaps.

use std::sync::Arc;

use bn_graph::Dag;
use rand::Rng;

use super::fitted::Fitted;
use super::{Parameters, Units};
use crate::{Column, Incomplete, ScoreError, ScoreKind, ScoreSettings, Table};

/// Sweeps over the missing cells: for the first graph, and for each later one.
const FIRST_SWEEPS: usize = 20;
const SWEEPS: usize = 3;

/// The source of a score's [`Parameters`]. If the table has gaps, they come from a filling that
/// follows the graphs, so that their spread includes what the gaps leave unknown.
pub struct Fitting {
    units: Arc<[Units]>,
    source: Source,
}

enum Source {
    Complete(Arc<dyn Parameters>),
    Gaps { incomplete: Box<Incomplete>, cells: Option<Vec<f64>> },
}

impl ScoreSettings {
    /// The parameters of this score on `table`, unless it ignores the data.
    pub fn fitting(&self, table: &Table) -> Result<Option<Fitting>, ScoreError> {
        if self.kind() == ScoreKind::NoData {
            return Ok(None);
        }
        let (recipe, encoded) = self.recipe(table)?;
        let units = |(column, encoded): (_, &Column)| {
            Units::new(column, &encoded.values, self.ranks && self.kind() == ScoreKind::Mixed)
        };
        let units = Arc::from_iter(table.columns().iter().zip(encoded.columns()).map(units));
        let source = if table.has_gaps() {
            Source::Gaps { incomplete: Box::new(self.incomplete(table)?), cells: None }
        } else {
            if recipe.features.is_none() {
                // The score tells whether the columns suit it, and needs no rows for that.
                let columns = encoded.columns().iter().map(|column| column.select(&[]));
                recipe.score(&Table::new(columns.collect()).expect("the columns are a table's"))?;
            }
            let fitted = Fitted::new(&recipe, encoded.into_owned(), Arc::clone(&units));
            Source::Complete(Arc::new(fitted))
        };
        Ok(Some(Fitting { units, source }))
    }
}

impl From<Arc<dyn Parameters>> for Fitting {
    fn from(parameters: Arc<dyn Parameters>) -> Self {
        let nodes = 0..parameters.table().columns().len();
        let units = nodes.map(|node| parameters.units(node)).collect();
        Self { units, source: Source::Complete(parameters) }
    }
}

impl Fitting {
    /// Whether each call of [`Self::given`] draws the missing cells again, which takes time.
    pub fn has_gaps(&self) -> bool {
        matches!(self.source, Source::Gaps { .. })
    }

    /// The units of each variable.
    pub fn units(&self) -> &[Units] {
        &self.units
    }

    /// The parameters to use with `graph`.
    pub fn given(&mut self, graph: &Dag, rng: &mut impl Rng) -> Arc<dyn Parameters> {
        let (incomplete, cells) = match &mut self.source {
            Source::Complete(parameters) => return Arc::clone(parameters),
            Source::Gaps { incomplete, cells } => (incomplete, cells),
        };
        let sweeps = if cells.is_some() { SWEEPS } else { FIRST_SWEEPS };
        let cells = cells.get_or_insert_with(|| incomplete.first_filling(rng));
        (0..sweeps).for_each(|_| incomplete.refill(cells, graph, rng));
        Arc::new(Fitted::new(&incomplete.recipe, incomplete.filled(cells), self.units.clone()))
    }
}
