//! Where the gaps are, and which observations each row takes part in.

use crate::{Column, MISSING_CODE, Table, Transition, Values};

pub(super) struct Layout {
    pub columns: Vec<ColumnLayout>,
    /// Each has its parents in one row and its children in another. In a static table they are the
    /// same row.
    pub observations: Vec<Transition>,
    pub is_dynamic: bool,
    /// For each row, the observations that it is in.
    pub by_row: Vec<Vec<u32>>,
}

pub(super) struct ColumnLayout {
    /// Categories as their codes, and NaN where a cell is missing.
    pub values: Vec<f64>,
    /// `None` for measurements.
    pub levels: Option<usize>,
    pub gaps: Vec<usize>,
    /// Whether each row counts towards the variable's own score.
    pub observed: Vec<bool>,
    /// Of the cells that are present.
    pub margin: Margin,
}

/// A column's own distribution. It serves for a cell that no family explains: one that was forced,
/// or that starts a time course.
pub(super) enum Margin {
    /// The log of each level's count, plus a half.
    Levels(Vec<f64>),
    Normal {
        mean: f64,
        deviation: f64,
    },
}

impl Layout {
    pub fn new(table: &Table) -> Self {
        let each_row =
            || (0..table.rows()).map(|row| Transition { before: row, after: row }).collect();
        let observations = table.transitions().map_or_else(each_row, <[_]>::to_vec);
        let mut by_row = vec![Vec::new(); table.rows()];
        for (&Transition { before, after }, observation) in observations.iter().zip(0..) {
            by_row[after].push(observation);
            if before != after {
                by_row[before].push(observation);
            }
        }
        let columns = table.columns().iter().map(ColumnLayout::new).collect();
        Self { columns, observations, is_dynamic: table.transitions().is_some(), by_row }
    }
}

impl ColumnLayout {
    fn new(column: &Column) -> Self {
        let (values, levels): (Vec<f64>, _) = match &column.values {
            Values::Continuous(values) => (values.clone(), None),
            Values::Categorical { levels, codes } => {
                let number = |&code: &u8| if code == MISSING_CODE { f64::NAN } else { code.into() };
                (codes.iter().map(number).collect(), Some(levels.len()))
            }
        };
        let present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
        let margin = Margin::new(&present, levels);
        Self { values, levels, gaps: column.values.gaps(), observed: column.observed(), margin }
    }
}

impl Margin {
    fn new(present: &[f64], levels: Option<usize>) -> Self {
        if let Some(levels) = levels {
            let mut counts = vec![0.5_f64; levels];
            present.iter().for_each(|&code| counts[code as usize] += 1.0);
            return Self::Levels(counts.into_iter().map(f64::ln).collect());
        }
        let count = present.len() as f64;
        let mean = present.iter().map(|value| value / count).sum::<f64>();
        let spread = present.iter().fold(0.0, |spread, value| (value - mean).hypot(spread));
        Self::Normal { mean, deviation: if spread > 0.0 { spread / count.sqrt() } else { 1.0 } }
    }

    pub fn log_weight(&self, value: f64) -> f64 {
        match self {
            Self::Levels(logs) => logs[value as usize],
            Self::Normal { mean, deviation } => -((value - mean) / deviation).powi(2) / 2.0,
        }
    }
}
