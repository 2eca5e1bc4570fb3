//! Typed columns in memory, as a data frame holds them.

/// A named column in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct InputColumn<'a> {
    /// Its name.
    pub name: String,
    /// Its cell in each row.
    pub cells: InputCells<'a>,
}

/// The cells of an [`InputColumn`]. `None` is a missing cell.
///
/// All but categories are read as the same cells of a CSV file would be: whole numbers may prove
/// to be codes, and text to be labels, dates or `NA`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputCells<'a> {
    /// Numbers, with NaN for a missing cell.
    Numbers(Vec<f64>),
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// The levels `false` and `true`.
    Booleans(Vec<Option<bool>>),
    /// Text. Dates, clock times and durations go here, in ISO 8601.
    Text(Vec<Option<&'a str>>),
    /// Categories, which are taken as declared.
    Categories {
        /// All the levels, including any that no row takes.
        levels: Vec<String>,
        /// Each row's index into `levels`.
        codes: Vec<Option<u32>>,
        /// Whether the levels rise, as low, medium and high do.
        ordered: bool,
    },
}

impl<'a> InputColumn<'a> {
    /// A column of this name.
    pub fn new(name: impl Into<String>, cells: InputCells<'a>) -> Self {
        Self { name: name.into(), cells }
    }
}

impl InputCells<'_> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(cells) => cells.len(),
            Self::Integers(cells) => cells.len(),
            Self::Booleans(cells) => cells.len(),
            Self::Text(cells) => cells.len(),
            Self::Categories { codes, .. } => codes.len(),
        }
    }

    /// A cell as a CSV file would have it; empty past the end.
    pub(crate) fn text(&self, row: usize) -> String {
        fn shown(cell: Option<&Option<impl ToString>>) -> Option<String> {
            Some(cell?.as_ref()?.to_string())
        }
        let text = match self {
            Self::Numbers(cells) => cells.get(row).filter(|x| !x.is_nan()).map(f64::to_string),
            Self::Integers(cells) => shown(cells.get(row)),
            Self::Booleans(cells) => shown(cells.get(row)),
            Self::Text(cells) => shown(cells.get(row)),
            Self::Categories { levels, codes, .. } => {
                codes.get(row).and_then(|&code| levels.get(code? as usize)).cloned()
            }
        };
        text.unwrap_or_default()
    }
}
