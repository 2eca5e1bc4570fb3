//! Links that the making of a table puts into it: indicator columns, shares and repeated rows.

use bn_score::{Column, Values};
use hashbrown::{HashMap, HashSet};

use crate::names::list;

/// The rows that are enough to show that columns have a constant sum.
const SAMPLE_ROWS: usize = 32;
/// The most columns in a sum, unless it starts with the first.
const MAX_PARTS: usize = 64;

/// Repeated rows are sought only if each row is meant as one sample.
pub(super) fn warnings(columns: &[Column], are_samples: bool) -> Vec<String> {
    let names = |run: &[Column]| list(run.iter().map(|column| &column.name));
    let mut warnings = Vec::new();
    for run in runs(columns, indicators) {
        warnings.push(format!(
            "{} are one variable: no row has two of them, which alone joins them; make them one column",
            names(run)
        ));
    }
    for run in runs(columns, shares) {
        warnings.push(format!(
            "{} sum to a constant, which alone joins them; use their ratios to one of them",
            names(run)
        ));
    }
    if are_samples && let Some(repeats) = repeated_rows(columns) {
        warnings.push(format!(
            "the rows repeat: {repeats} are copies of others, which makes chance links look sure; keep one of each"
        ));
    }
    warnings
}

/// Runs of three or more neighbouring columns. `length` gives that of the run at one column.
fn runs(columns: &[Column], length: fn(&[Column], usize) -> usize) -> Vec<&[Column]> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < columns.len() {
        let length = length(columns, start);
        runs.extend((length > 2).then(|| &columns[start..start + length]));
        start += if length > 2 { length } else { 1 };
    }
    runs
}

/// The columns of 0 and 1 from `start` on of which no row has two, if chance would give many.
fn indicators(columns: &[Column], start: usize) -> usize {
    let mut run = Vec::<&[u8]>::new();
    for column in &columns[start..] {
        let Values::Categorical { levels, codes } = &column.values else { break };
        let is_flag =
            matches!(&levels[..], [no, _] if no == "0" || no.eq_ignore_ascii_case("false"));
        let overlaps = |other: &&[u8]| other.iter().zip(codes).any(|pair| pair == (&1, &1));
        if !is_flag || run.iter().any(overlaps) {
            break;
        }
        run.push(codes);
    }
    if run.len() < 3 {
        return 0;
    }
    let (mut ones, mut by_chance) = (0.0, 0.0);
    for codes in &run {
        let count = codes.iter().filter(|&&code| code == 1).count() as f64;
        by_chance += ones * count / codes.len() as f64;
        ones += count;
    }
    if by_chance > 7.0 { run.len() } else { 0 }
}

/// The columns from `start` on, none of them negative, whose sum is constant but for rounding.
fn shares(columns: &[Column], start: usize) -> usize {
    let rows = columns[start].values.rows();
    let (step, size) = ((rows / SAMPLE_ROWS).max(1), rows.min(SAMPLE_ROWS));
    let spread = |values: &[f64]| {
        let present = values.iter().filter(|value| !value.is_nan());
        let widen = |(n, low, high): (usize, f64, f64), &x| (n + 1, low.min(x), high.max(x));
        let (present, lowest, highest) = present.fold((0, f64::INFINITY, 0.0), widen);
        if present >= 8 { highest - lowest } else { f64::NAN }
    };
    let (mut sums, mut part) = ([0.0; SAMPLE_ROWS], [0.0; SAMPLE_ROWS]);
    let most = if start == 0 { columns.len() } else { MAX_PARTS };
    let mut widest = 0.0;
    for (length, column) in (1..=most).zip(&columns[start..]) {
        let Values::Continuous(values) = &column.values else { break };
        (0..size).for_each(|at| part[at] = values[at * step]);
        if part.iter().any(|&value| value < 0.0) {
            break;
        }
        sums.iter_mut().zip(&part).for_each(|(sum, value)| *sum += value);
        widest = spread(&part[..size]).max(widest);
        if spread(&sums[..size]) < 0.1 * widest {
            return length;
        }
    }
    0
}

/// The rows that repeat an earlier one in every column, if a tenth do, although two columns of
/// measurements have a different value for nearly each of the other rows.
fn repeated_rows(columns: &[Column]) -> Option<usize> {
    let measured = columns.iter().filter_map(|column| match &column.values {
        Values::Continuous(values) => Some(values),
        Values::Categorical { .. } => None,
    });
    let measured = Vec::from_iter(measured);
    let [first, .., last] = measured[..] else { return None };
    let is_same = |a: usize, b: usize| {
        columns.iter().all(|column| match &column.values {
            Values::Continuous(values) => values[a].to_bits() == values[b].to_bits(),
            Values::Categorical { codes, .. } => codes[a] == codes[b],
        })
    };
    let mut seen = HashMap::new();
    let repeats = (0..first.len()).filter(|&row| {
        let earlier = *seen.entry([first[row].to_bits(), last[row].to_bits()]).or_insert(row);
        earlier < row && is_same(earlier, row)
    });
    let repeats = repeats.count();
    let different = first.len() - repeats;
    let tells_rows_apart = |values: &&&Vec<f64>| {
        10 * HashSet::<_>::from_iter(values.iter().map(|x| x.to_bits())).len() >= 8 * different
    };
    let is_repeated = 10 * repeats >= first.len() && different >= 10;
    (is_repeated && measured.iter().filter(tells_rows_apart).nth(1).is_some()).then_some(repeats)
}
