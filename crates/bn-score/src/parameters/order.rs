//! Which categories have levels that rise.

use crate::{Column, Values};

/// Words that rise, in any case. Levels are otherwise alphabetical, which puts "high" below "low".
const LADDERS: [&[&str]; 12] = [
    &["none", "low", "avg", "mid", "medium", "normal", "high"],
    &["none", "mild", "moderate", "severe"],
    &["no", "yes"],
    &["n", "y"],
    &["false", "true"],
    &["off", "on"],
    &["down", "up"],
    &["absent", "present"],
    &["inactive", "active"],
    &["negative", "positive"],
    &["neg", "pos"],
    &["control", "untreated", "treated"],
];

/// A category's codes from the lowest level to the highest, if its levels are declared to rise, are
/// numbers, or are words such as "low" and "high".
pub fn rising_levels(column: &Column) -> Option<Vec<usize>> {
    let Values::Categorical { levels, .. } = &column.values else { return None };
    let mut codes = Vec::from_iter(0..levels.len());
    if !column.ordered {
        let numbers = levels.iter().map(|level| level.parse().ok()).collect::<Option<Vec<f64>>>();
        let on_ladder = |ladder: &&[&str]| {
            let rung = |level: &String| ladder.iter().position(|is| is.eq_ignore_ascii_case(level));
            levels.iter().map(|level| Some(rung(level)? as f64)).collect()
        };
        let heights = numbers.or_else(|| LADDERS.iter().find_map(on_ladder))?;
        codes.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
    }
    Some(codes)
}
