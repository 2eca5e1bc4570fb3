//! Finding columns that say the same as others, without comparing every pair.

use std::hash::BuildHasher;

use bn_score::{Column, MISSING_CODE, Values};
use hashbrown::{DefaultHashBuilder, HashMap};

use crate::names::list;

/// The share of a column's spread that may be unexplained in an exact relation: rounding only.
const TOLERANCE: f64 = 1e-7;
/// The search for relations among three or more columns costs the cube of their number.
const MAX_SEARCHED: usize = 256;

/// One warning for each group of redundant columns. No column may be constant, and `gaps` are
/// those of each.
pub(super) fn warnings(columns: &[Column], gaps: &[Vec<usize>]) -> Vec<String> {
    let warn = |group: Vec<usize>, what: &str| {
        let names = list(group.iter().map(|&at| &columns[at].name));
        format!("{names} {what}, so the edges among them mean little; `exclude` one")
    };
    let same = same_categories(columns).into_iter().map(|group| warn(group, "are duplicates"));
    same.chain(
        collinear(columns, gaps).into_iter().map(|group| warn(group, "are exactly collinear")),
    )
    .collect()
}

/// Groups of columns that are equal once their levels are numbered in order of appearance.
fn same_categories(columns: &[Column]) -> Vec<Vec<usize>> {
    let hasher = DefaultHashBuilder::default();
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, column) in columns.iter().enumerate() {
        let Values::Categorical { levels, codes } = &column.values else { continue };
        let (mut order, mut seen) = ([u8::MAX; 256], 0);
        for &code in codes.iter().filter(|&&code| code != MISSING_CODE) {
            if order[usize::from(code)] == u8::MAX {
                order[usize::from(code)] = seen;
                seen += 1;
                if usize::from(seen) == levels.len() {
                    break;
                }
            }
        }
        let renumbered: Vec<_> = codes.iter().map(|&code| order[usize::from(code)]).collect();
        groups.entry(hasher.hash_one(renumbered)).or_default().push(at);
    }
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable();
    groups
}

/// Groups of continuous columns with an exact linear relation, in the rows that they all have.
fn collinear(columns: &[Column], gaps: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let continuous = columns.iter().enumerate().filter_map(|(at, column)| match &column.values {
        Values::Continuous(values) => Some((at, values.as_slice())),
        Values::Categorical { .. } => None,
    });
    let continuous: Vec<_> = continuous.collect();
    let mut complete = vec![true; continuous.first().map_or(0, |(_, values)| values.len())];
    continuous.iter().flat_map(|&(at, _)| &gaps[at]).for_each(|&row| complete[row] = false);
    let rows = complete.iter().filter(|&&is| is).count();
    // With few rows, any column is a combination of enough others, and only pairs are news.
    if continuous.len() > MAX_SEARCHED || rows <= continuous.len() + 2 {
        let length = complete.len().min(16);
        return parallel(continuous.iter().map(|&(at, all)| (at, sketch(all, length))).collect());
    }
    let length = rows.min(16 + continuous.len());
    let sketches = continuous.iter().map(|&(at, values)| {
        if rows == values.len() {
            return (at, sketch(values, length));
        }
        let kept = values.iter().zip(&complete).filter(|(_, is)| **is).map(|(&value, _)| value);
        (at, sketch(&Vec::from_iter(kept), length))
    });
    relations(sketches.collect())
}

/// A short unit vector that is linear in the centred values, and so keeps their relations.
/// A missing value counts as the mean.
fn sketch(values: &[f64], length: usize) -> Vec<f64> {
    let present = || values.iter().filter(|value| !value.is_nan());
    let mean = present().sum::<f64>() / present().count() as f64;
    let mut sketch = vec![0.0; length];
    let mut state = 1_u64;
    for (row, value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
        // Irregular weights and slots keep periodic or sparse columns from folding together.
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let weight = 1.0 + (state >> 40) as f64 / f64::from(1 << 24);
        sketch[row % length] += weight * (value - mean);
        sketch[(((state >> 32) * length as u64) >> 32) as usize] += 0.1 * (value - mean);
    }
    // Scaling first keeps the squares of huge or tiny values finite.
    let largest = sketch.iter().fold(0.0, |largest, value| value.abs().max(largest));
    sketch.iter_mut().for_each(|value| *value /= largest);
    let norm = dot(&sketch, &sketch).sqrt();
    sketch.iter_mut().for_each(|value| *value /= norm);
    sketch
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Groups the sketches that are equal up to sign, which sorting brings together.
fn parallel(mut sketches: Vec<(usize, Vec<f64>)>) -> Vec<Vec<usize>> {
    let key = |sketch: &[f64]| {
        (1..).zip(sketch).map(|(at, x)| f64::from(at).sqrt() * x).sum::<f64>().abs()
    };
    sketches.sort_by(|a, b| key(&a.1).total_cmp(&key(&b.1)));
    let runs = sketches.chunk_by(|a, b| 1.0 - dot(&a.1, &b.1).abs() < TOLERANCE * TOLERANCE);
    let mut groups: Vec<Vec<_>> = runs
        .filter(|run| run.len() > 1)
        .map(|run| run.iter().map(|(at, _)| *at).collect())
        .collect();
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups
}

/// Gram-Schmidt, with each vector followed by its coefficients on the original sketches.
fn relations(sketches: Vec<(usize, Vec<f64>)>) -> Vec<Vec<usize>> {
    let (mut basis, mut groups) = (Vec::<Vec<f64>>::new(), Vec::new());
    for (order, (_, sketch)) in sketches.iter().enumerate() {
        let (length, mut vector) = (sketch.len(), sketch.clone());
        vector.resize(length + order, 0.0);
        vector.push(1.0);
        for unit in &basis {
            let overlap = dot(&vector[..length], unit);
            vector.iter_mut().zip(unit).for_each(|(value, unit)| *value -= overlap * unit);
        }
        let residual = dot(&vector[..length], &vector).sqrt();
        if residual < TOLERANCE {
            let involved =
                sketches.iter().zip(&vector[length..]).filter(|(_, share)| share.abs() > 1e-5);
            groups.push(involved.map(|((at, _), _)| *at).collect());
        } else if residual.is_finite() {
            basis.push(vector.into_iter().map(|value| value / residual).collect());
        }
    }
    groups
}
