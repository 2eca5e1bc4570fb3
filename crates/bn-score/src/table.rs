//! Measurements as typed columns.

use serde::{Deserialize, Serialize};

/// The most levels that a categorical column can have.
pub const MAX_LEVELS: usize = 255;

/// With this many rows, a cell's index times a number of levels still fits in 32 bits.
pub(crate) const MAX_ROWS: usize = 1 << 24;

/// The code of a missing cell among categories. Among numbers, a missing cell is NaN.
pub const MISSING_CODE: u8 = u8::MAX;

/// The values of one variable, one per row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Values {
    /// Categories. A level that no row takes still counts in the scores.
    Categorical {
        /// The name of each level.
        levels: Vec<String>,
        /// Each row's index into `levels`, or [`MISSING_CODE`].
        codes: Vec<u8>,
    },
    /// Finite real numbers, or NaN where a cell is missing.
    Continuous(Vec<f64>),
}

/// One missing cell equals another.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Categorical { levels, codes }, Self::Categorical { levels: l, codes: c }) => {
                levels == l && codes == c
            }
            (Self::Continuous(ours), Self::Continuous(theirs)) => {
                let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(same)
            }
            _ => false,
        }
    }
}

impl Values {
    /// Categories named "0", "1" and so on.
    pub fn coded(levels: usize, codes: Vec<u8>) -> Self {
        Self::Categorical { levels: (0..levels).map(|level| level.to_string()).collect(), codes }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Categorical { codes, .. } => codes.len(),
            Self::Continuous(values) => values.len(),
        }
    }

    /// The rows, ascending, whose cell is missing.
    pub fn gaps(&self) -> Vec<usize> {
        match self {
            Self::Categorical { codes, .. } if !codes.contains(&MISSING_CODE) => Vec::new(),
            Self::Categorical { codes, .. } => {
                (0..codes.len()).filter(|&row| codes[row] == MISSING_CODE).collect()
            }
            Self::Continuous(values) => {
                (0..values.len()).filter(|&row| values[row].is_nan()).collect()
            }
        }
    }

    /// The measurements or the codes, with NaN for a missing cell.
    pub fn as_numbers(&self) -> Vec<f64> {
        let number = |&code: &u8| if code == MISSING_CODE { f64::NAN } else { code.into() };
        match self {
            Self::Categorical { codes, .. } => codes.iter().map(number).collect(),
            Self::Continuous(values) => values.clone(),
        }
    }

    /// The values in `rows`, in that order.
    pub fn select(&self, rows: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Categorical { levels, codes } => Self::Categorical {
                levels: levels.clone(),
                codes: rows.map(|row| codes[row]).collect(),
            },
            Self::Continuous(values) => Self::Continuous(rows.map(|row| values[row]).collect()),
        }
    }
}

/// One variable of a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The variable's name.
    pub name: String,
    /// Its value in each row.
    pub values: Values,
    /// The rows, ascending, in which an intervention set this variable. They do not count
    /// towards its own score.
    pub forced: Vec<usize>,
    /// Whether categories rise in the order of their levels, as low, medium and high do.
    pub ordered: bool,
}

impl Column {
    /// A column that was only observed.
    pub fn new(name: impl Into<String>, values: Values) -> Self {
        Self { name: name.into(), values, forced: Vec::new(), ordered: false }
    }

    /// This variable in `rows`, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let observed = self.observed();
        Self {
            name: self.name.clone(),
            values: self.values.select(rows.iter().copied()),
            forced: (0..rows.len()).filter(|&row| !observed[rows[row]]).collect(),
            ordered: self.ordered,
        }
    }

    /// Its values, if they are measurements.
    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.values {
            Values::Continuous(values) => Some(values),
            Values::Categorical { .. } => None,
        }
    }

    /// Whether each row counts towards this variable's own score.
    pub(crate) fn observed(&self) -> Vec<bool> {
        let mut observed = vec![true; self.values.rows()];
        self.forced.iter().for_each(|&row| observed[row] = false);
        observed
    }

    fn check(&self, rows: usize) -> Result<(), TableError> {
        let name = || self.name.clone();
        if self.values.rows() != rows {
            return Err(TableError::Ragged(name()));
        }
        if !self.forced.is_sorted_by(|a, b| a < b) || self.forced.last() >= Some(&rows) {
            return Err(TableError::BadRows);
        }
        match &self.values {
            Values::Categorical { levels, codes } => {
                // A missing cell wraps round to needing no level.
                let needed = codes.iter().map(|code| code.wrapping_add(1)).fold(1, u8::max).into();
                let fits = (needed..=MAX_LEVELS).contains(&levels.len());
                fits.then_some(()).ok_or_else(|| TableError::BadLevels(name()))
            }
            Values::Continuous(values) => {
                let finite = !values.iter().any(|value| value.is_infinite());
                finite.then_some(()).ok_or_else(|| TableError::NotFinite(name()))
            }
        }
    }
}

/// Two rows that are successive time points of one series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    /// The earlier row.
    pub before: usize,
    /// The later row.
    pub after: usize,
}

/// Columns of equal length. Column `i` is node `i` of the graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    columns: Vec<Column>,
    transitions: Option<Vec<Transition>>,
}

/// Why columns do not make a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// A column differs in length from the first.
    #[error("column {0:?} differs in length from the first column")]
    Ragged(String),
    /// A continuous column holds an infinity.
    #[error("column {0:?} holds a value that is not a finite number")]
    NotFinite(String),
    /// A categorical column has no levels, too many, or a code without a level.
    #[error("column {0:?} needs 1 to {MAX_LEVELS} levels, and a level for every code")]
    BadLevels(String),
    /// A forced row or a transition is out of range, or forced rows are out of order.
    #[error("a forced row or a transition is outside the table or out of order")]
    BadRows,
}

impl Table {
    /// A table of independent rows.
    pub fn new(columns: Vec<Column>) -> Result<Self, TableError> {
        let table = Self { columns, transitions: None };
        table.columns.iter().try_for_each(|column| column.check(table.rows()))?;
        Ok(table)
    }

    /// Makes this a time course, whose network is dynamic: each transition is one observation,
    /// with the parents in its earlier row and the children in its later one.
    pub fn with_transitions(mut self, transitions: Vec<Transition>) -> Result<Self, TableError> {
        if transitions.iter().any(|step| step.before.max(step.after) >= self.rows()) {
            return Err(TableError::BadRows);
        }
        self.transitions = Some(transitions);
        Ok(self)
    }

    /// The variables.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The variables' names.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.rows())
    }

    /// Whether any cell is missing.
    pub fn has_gaps(&self) -> bool {
        self.columns.iter().any(|column| !column.values.gaps().is_empty())
    }

    /// The transitions, if this is a time course.
    pub fn transitions(&self) -> Option<&[Transition]> {
        self.transitions.as_deref()
    }

    /// The same rows and transitions with each column changed.
    pub(crate) fn map(&self, change: impl FnMut(&Column) -> Column) -> Self {
        Self {
            columns: self.columns.iter().map(change).collect(),
            transitions: self.transitions.clone(),
        }
    }

    /// For a time course, one row per transition: every variable before, then every one after.
    pub(crate) fn two_slices(&self) -> Option<Self> {
        let steps = self.transitions()?;
        let (before, after): (Vec<_>, Vec<_>) = steps.iter().map(|s| (s.before, s.after)).unzip();
        let before =
            self.columns.iter().map(|c| Column { forced: Vec::new(), ..c.select(&before) });
        let after = self.columns.iter().map(|column| column.select(&after));
        Some(Self { columns: before.chain(after).collect(), transitions: None })
    }
}
