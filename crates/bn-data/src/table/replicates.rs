//! Averaging the rows of one time point.

use bn_score::{Column, MISSING_CODE, Values};

use super::description::Description;
use super::finish::is_constant;
use super::problem::TableProblem;
use crate::names::count;
use crate::place::Places;

/// Leaves one row for each of `points`, which are lists of rows.
pub(super) fn average(
    columns: &mut [Column],
    points: &[Vec<usize>],
    places: &mut Places,
    description: &mut Description,
) -> Result<(), TableProblem> {
    columns.iter_mut().try_for_each(|column| average_column(column, points, places))?;
    if points.iter().any(|rows| rows.len() > 1) {
        let (rows, points) = (places.len(), count(points.len(), "time point"));
        description.notes.push(format!("replicates averaged: {rows} rows give {points}"));
    }
    places.keep(&Vec::from_iter(points.iter().map(|rows| rows[0])));
    Ok(())
}

fn average_column(
    column: &mut Column,
    points: &[Vec<usize>],
    places: &Places,
) -> Result<(), TableProblem> {
    let Column { name, values, forced, .. } = column;
    let is_forced = |row: usize| forced.binary_search(&row).is_ok();
    for rows in points {
        if let Some(&other) = rows.iter().find(|&&row| is_forced(row) != is_forced(rows[0])) {
            let (first, second) = (places.row(rows[0]), places.row(other));
            return Err(TableProblem::ReplicatesForced { first, second, column: name.clone() });
        }
    }
    *forced = (0..points.len()).filter(|&point| is_forced(points[point][0])).collect();
    let varies = !is_constant(values);
    match values {
        Values::Continuous(values) => {
            *values = points.iter().map(|rows| mean(rows.iter().map(|&row| values[row]))).collect();
        }
        Values::Categorical { codes, .. } => {
            let code = |rows: &Vec<usize>| {
                let mut present = rows.iter().copied().filter(|&row| codes[row] != MISSING_CODE);
                let Some(first) = present.next() else { return Ok(MISSING_CODE) };
                let Some(second) = present.next().filter(|_| varies) else {
                    return Ok(codes[first]);
                };
                let (first, second) = (places.row(first), places.row(second));
                Err(TableProblem::ReplicatedCategories { first, second, column: name.clone() })
            };
            *codes = points.iter().map(code).collect::<Result<_, _>>()?;
        }
    }
    Ok(())
}

/// The mean of the values that are present, or NaN.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let mut present = values.filter(|value| !value.is_nan());
    let base = present.next().unwrap_or(f64::NAN);
    // Averaging the differences from one replicate leaves a constant exactly constant.
    let (sum, count) = present.fold((0.0, 1.0), |(sum, n), value| (sum + (value - base), n + 1.0));
    base + sum / count
}
