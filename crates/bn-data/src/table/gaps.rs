//! Missing cells: the columns and rows that they cost, and the pairs that they keep apart.

use bn_score::Column;

use super::cells::Meaning;
use super::description::Description;
use super::levels::varies;
use super::problem::TableProblem;
use super::setting_values::MissingCells;
use super::settings::DataSettings;
use super::sheet::Sheet;
use crate::names::{abridge, count, list};

const MAX_MISSING: f64 = 0.5;

fn is_missing(meaning: Meaning) -> bool {
    meaning == Meaning::Missing
}

/// Applies `max_missing`.
pub(super) fn leave_out_columns(
    sheet: &mut Sheet,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<(), TableProblem> {
    let most = settings.max_missing.unwrap_or(MAX_MISSING);
    if !(0.0..=1.0).contains(&most) {
        return Err(TableProblem::BadSetting { key: "max_missing", expected: "from 0 to 1" });
    }
    let (rows, mut lost) = (sheet.rows() as f64, Vec::new());
    for column in sheet.columns.iter_mut().filter(|c| c.is_variable && c.cells.has_gaps()) {
        let share = column.cells.count(is_missing) as f64 / rows;
        if share > most {
            column.is_variable = false;
            description.leave_out(&column.name, &format!("{:.0}% missing", 100.0 * share));
            lost.push(column.name.clone());
        } else if !varies(&column.cells) {
            description.notes.push(format!(
                "{:?} has one value and missing cells; if a missing cell is a level, write it out",
                column.name
            ));
        }
    }
    if !lost.is_empty() {
        let (columns, names) = (count(lost.len(), "column"), list(lost));
        let note = format!("{columns} left out for gaps (`max_missing` is {most}): {names}");
        description.notes.push(note);
    }
    Ok(())
}

/// Leaves out the rows that have no value or, if asked, those that lack one. Returns whether each
/// row was kept. A constant column has no edges, so it has no say.
pub(super) fn leave_out_rows(
    sheet: &mut Sheet,
    settings: &DataSettings,
    description: &mut Description,
) -> Result<Vec<bool>, TableProblem> {
    let is_dropping = settings.missing_cells == MissingCells::Drop;
    let varying = |sheet: &Sheet| {
        let is_varying = |at: &usize| varies(&sheet.columns[*at].cells);
        let variables = (0..sheet.columns.len()).filter(|&at| sheet.columns[at].is_variable);
        Vec::from_iter(variables.filter(is_varying))
    };
    let (before, mut gaps, mut blamed) = (varying(sheet), vec![0; sheet.rows()], Vec::new());
    for column in before.iter().map(|&at| &sheet.columns[at]).filter(|c| c.cells.has_gaps()) {
        let missing = column.cells.spread(&Vec::from_iter(column.cells.meanings().map(is_missing)));
        gaps.iter_mut().zip(&missing).for_each(|(gaps, &is)| *gaps += u16::from(is));
        blamed.push((missing.iter().filter(|&&is| is).count(), column.name.clone()));
    }
    let fatal = if is_dropping { 1 } else { before.len().max(1) };
    let kept = Vec::from_iter(gaps.into_iter().map(|gaps| usize::from(gaps) < fatal));
    sheet.keep(&kept);
    description.rows_incomplete = kept.len() - sheet.rows();
    let lost = count(description.rows_incomplete, "row");
    match (description.rows_incomplete, sheet.rows()) {
        (1.., rows @ ..2) if is_dropping => return Err(TableProblem::TooFewCompleteRows(rows)),
        (_, rows @ ..2) => return Err(TableProblem::TooFewRows(rows)),
        (0, _) => {}
        _ if !is_dropping => description.notes.push(format!("{lost} left out for having no value")),
        _ => {
            blamed.sort_by_key(|&(missing, _)| std::cmp::Reverse(missing));
            let columns = abridge(blamed.iter().map(|(gaps, name)| format!("{name:?} ({gaps})")));
            description.notes.push(format!("{lost} left out for missing values in {columns}"));
            let after = varying(sheet);
            let flattened = before.iter().filter(|at| after.binary_search(at).is_err());
            let names = list(flattened.map(|&at| &sheet.columns[at].name));
            if !names.is_empty() {
                let warning = format!("leaving out incomplete rows made {names} constant");
                description.warnings.push(warning);
            }
        }
    }
    Ok(kept)
}

/// A warning of the pairs of columns that have no row in common. `gaps` are those of each column.
pub(super) fn never_together(columns: &[Column], gaps: &[Vec<usize>]) -> Option<String> {
    let rows = columns.first()?.values.rows();
    let observed = |gaps: &Vec<usize>| {
        let mut bits = vec![u64::MAX; rows.div_ceil(64)];
        let unobserved = gaps.iter().copied().chain(rows..64 * bits.len());
        unobserved.for_each(|row| bits[row / 64] &= !(1 << (row % 64)));
        bits
    };
    let gappy = columns.iter().zip(gaps).filter(|(_, gaps)| !gaps.is_empty());
    let gappy = Vec::from_iter(gappy.map(|(column, gaps)| (&column.name, observed(gaps))));
    let mut pairs = Vec::new();
    for (at, (first, ours)) in gappy.iter().enumerate() {
        for (second, theirs) in &gappy[at + 1..] {
            if ours.iter().zip(theirs).all(|(ours, theirs)| ours & theirs == 0) {
                pairs.push((first, second));
            }
        }
    }
    let pairs = abridge(pairs.iter().map(|(first, second)| format!("{first:?} with {second:?}")));
    (!pairs.is_empty()).then(|| {
        format!(
            "never seen together, so their link rests on the prior and the other columns: {pairs}"
        )
    })
}
