//! Whether columns of whole numbers hold codes for categories, or measurements.

use super::Kind;

/// The most different integers that count as categories without further evidence.
const FEW_LEVELS: usize = 10;

/// A column of numbers whose kind the config does not give.
pub(super) struct Numbers {
    pub rows: usize,
    /// Its different values, ascending, if they are whole and few enough to be levels.
    pub codes: Option<Vec<f64>>,
}

/// The kind of each of `columns`, in a table whose other varying columns are of the kinds `settled`.
pub(super) fn kinds(columns: &[Numbers], settled: &[Kind]) -> Vec<Kind> {
    let is_few = |column: &Numbers| {
        let most = column.rows.isqrt().clamp(3, FEW_LEVELS);
        column.codes.as_ref().is_some_and(|codes| codes.len() <= most)
    };
    let is_counted_off = |column: &Numbers| {
        let Some(codes @ [first, .., last]) = column.codes.as_deref() else { return false };
        let levels = codes.len();
        (0.0..=1.0).contains(first) && *last < 2.0 * levels as f64 && 5 * levels <= column.rows
    };
    // Many codes are categories only in a table that has little else.
    let many = Vec::from_iter(columns.iter().filter(|column| !is_few(column)));
    let among_categories = 3 * many.len() <= columns.len() + settled.len()
        && many.into_iter().all(is_counted_off)
        && !settled.contains(&Kind::Continuous);
    let kind = |column| {
        if among_categories || is_few(column) { Kind::Categorical } else { Kind::Continuous }
    };
    columns.iter().map(kind).collect()
}
