//! Choosing rows, and finding the complete ones.

use super::sheet::Sheet;
use super::typing::Reading;
use super::{DataSettings, Description, Scalar, TableProblem, labels};
use crate::names::{Index, abridge, count};
use crate::number::Notation;

/// The rows whose flag is set.
pub(super) fn flagged(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&row| flags[row]).collect()
}

/// Applies `rows` and `exclude_rows`.
pub(super) fn choose_by_label(
    sheet: &mut Sheet,
    settings: &DataSettings,
) -> Result<(), TableProblem> {
    if settings.rows.is_empty() && settings.exclude_rows.is_empty() {
        return Ok(());
    }
    let labels = Index::new(labels::column(sheet, settings)?.cells.iter());
    let chosen = labels.mask(&settings.rows).map_err(TableProblem::in_key("rows"))?;
    let excluded =
        labels.mask(&settings.exclude_rows).map_err(TableProblem::in_key("exclude_rows"))?;
    drop(labels);
    let keep = |&row: &usize| (settings.rows.is_empty() || chosen[row]) && !excluded[row];
    let rows: Vec<_> = (0..sheet.rows()).filter(keep).collect();
    sheet.keep(&rows);
    Ok(())
}

/// Applies `where`.
pub(super) fn choose_by_value(
    sheet: &mut Sheet,
    settings: &DataSettings,
    notation: Notation,
) -> Result<(), TableProblem> {
    let mut keep = vec![true; sheet.rows()];
    for (name, values) in &settings.rows_where {
        let cells = &sheet.column("where", name)?.cells;
        // A number also stands for its other spellings, such as 5.0 for 5.
        let spellings = |value: &Scalar| {
            let same =
                |cell: &&str| notation.parse(cell).map(Scalar::Number).as_ref() == Some(value);
            let found: Vec<_> = cells.entries().filter(same).map(String::from).collect();
            if found.is_empty() { vec![value.to_string()] } else { found }
        };
        let mut patterns: Vec<_> = values.iter().flat_map(spellings).collect();
        patterns.sort_unstable();
        patterns.dedup();
        let wanted =
            Index::new(cells.entries()).mask(patterns).map_err(TableProblem::in_key("where"))?;
        keep.iter_mut().zip(cells.spread(&wanted)).for_each(|(keep, wanted)| *keep &= wanted);
    }
    sheet.keep(&flagged(&keep));
    Ok(())
}

/// The rows in which every variable has a value.
pub(super) fn complete(
    readings: &[Reading],
    rows: usize,
    description: &mut Description,
) -> Result<Vec<usize>, TableProblem> {
    let mut complete = vec![true; rows];
    let mut gaps = Vec::new();
    for reading in readings {
        let missing = reading.missing_rows();
        missing.iter().for_each(|&row| complete[row] = false);
        if !missing.is_empty() {
            gaps.push((missing.len(), &reading.name));
        }
    }
    let complete = flagged(&complete);
    let lost = rows - complete.len();
    gaps.sort_by_key(|&(missing, _)| std::cmp::Reverse(missing));
    let columns = abridge(gaps.iter().map(|(missing, name)| format!("{name:?} ({missing})")));
    if 2 * lost > rows {
        return Err(TableProblem::MostlyMissing { lost, rows, columns });
    }
    if lost > 0 {
        description
            .notes
            .push(format!("{} left out for missing values in {columns}", count(lost, "row")));
    }
    description.rows_incomplete = lost;
    Ok(complete)
}
