//! Whether columns of whole numbers hold codes for categories, or measurements.
//!
//! The rule looks at each column's span, from its least value to its greatest, and never at the
//! number of rows. Columns of like span are decided together, so that counts of one kind agree.

use super::setting_values::Kind;

/// Columns are of like span until the next wider one is more than this many times as wide.
const LIKE: f64 = 2.0;
/// Codes have at most these spans: the narrowest column past two values, the median column and the
/// widest. Five values or more are usually a scale or a count, whose order tells much.
const NARROWEST: f64 = 10.0;
const TYPICAL: f64 = 4.0;
const WIDEST: f64 = 24.0;

/// A column of numbers whose kind the config does not give.
pub(super) struct Numbers {
    /// Its different values, ascending, if they are whole and few enough to be levels.
    pub codes: Option<Vec<f64>>,
}

impl Numbers {
    fn span(&self) -> Option<f64> {
        let codes = self.codes.as_ref()?;
        Some(codes.last()? - codes.first()? + 1.0)
    }

    /// Whether its values run from 0 or 1 without a gap, as levels do when a program numbers them.
    fn is_numbered(&self) -> bool {
        let runs_on = |codes: &Vec<f64>| self.span() == Some(codes.len() as f64);
        self.codes.as_ref().is_some_and(|codes| runs_on(codes) && [0.0, 1.0].contains(&codes[0]))
    }
}

/// The kind of each of `columns`, in a table whose other varying columns are of the kinds `settled`.
pub(super) fn kinds(columns: &[Numbers], settled: &[Kind]) -> Vec<Kind> {
    let mut spans =
        Vec::from_iter(columns.iter().filter_map(Numbers::span).filter(|&span| span > 1.0));
    spans.sort_by(f64::total_cmp);
    let binary = spans.partition_point(|&span| span <= 2.0);
    let alike = spans[binary..].chunk_by(|a, b| *b <= LIKE * a).next().unwrap_or_default();
    let widest_code = match *alike {
        [] => 2.0,
        [narrowest, ..] => {
            let (typical, widest) = (spans[(binary + alike.len() - 1) / 2], alike[alike.len() - 1]);
            if narrowest <= NARROWEST && typical <= TYPICAL && widest <= WIDEST {
                widest
            } else {
                2.0
            }
        }
    };
    let is_code = |column: &Numbers| column.span().is_some_and(|span| span <= widest_code);
    // Many numbered levels are categories only in a table of codes that has little else.
    let wide = Vec::from_iter(columns.iter().filter(|column| !is_code(column)));
    let all_are_codes = widest_code > 2.0
        && 3 * wide.len() <= columns.len() + settled.len()
        && wide.into_iter().all(Numbers::is_numbered)
        && !settled.contains(&Kind::Continuous);
    let kind = |column| {
        if all_are_codes || is_code(column) { Kind::Categorical } else { Kind::Continuous }
    };
    columns.iter().map(kind).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_like_span_are_of_one_kind() {
        for (spans, expected) in [
            (&[2, 3, 4, 3, 7][..], "ccccc"),
            (&[5, 5, 7, 2], "mmmc"),
            (&[3, 60, 2], "cmc"),
            (&[2, 2, 2, 14, 39], "cccmm"),
            (&[4, 6, 9, 14, 5, 3], "mmmmmm"),
            (&[3, 3, 3, 3, 6, 12, 20, 35], "mmmmmmmm"),
            (&[1, 5], "cm"),
        ] {
            let column = |&span: &i32| Numbers { codes: Some(vec![1.0, f64::from(span)]) };
            let kinds = kinds(&Vec::from_iter(spans.iter().map(column)), &[]);
            let letter = |kind| if kind == Kind::Categorical { 'c' } else { 'm' };
            assert_eq!(String::from_iter(kinds.into_iter().map(letter)), expected, "{spans:?}");
        }
    }
}
