//! Choosing rows.

use super::cells::{Cells, Meaning};
use super::description::Description;
use super::labels;
use super::problem::TableProblem;
use super::setting_values::Scalar;
use super::settings::DataSettings;
use super::sheet::Sheet;
use crate::names::{Index, UnknownName, abridge, shorten};

/// Leaves out footnotes and headings: rows whose only cell is a text in the first column, which no
/// other row has.
pub(super) fn leave_out_remarks(
    sheet: &mut Sheet,
    settings: &DataSettings,
    description: &mut Description,
) {
    let own = |name: &String| settings.file_column.as_ref() != Some(name);
    let mut columns = sheet.columns.iter().filter(|column| own(&column.name));
    let Some(first) = columns.next().filter(|first| first.levels.is_none()) else { return };
    let (first, others) = (&first.cells, Vec::from_iter(columns));
    if others.is_empty() || !others.iter().all(|column| column.cells.has_gaps()) {
        return;
    }
    let is_remark = |&row: &usize| {
        first.meaning_at(row) == Meaning::Text
            && others.iter().all(|column| column.cells.text_at(row).is_empty())
    };
    let remarks = Vec::from_iter(first.lone_rows().filter(is_remark));
    if !remarks.is_empty() {
        let shown =
            |&row| format!("{} ({:?})", sheet.places.row(row), shorten(&first.text_at(row)));
        let shown = abridge(remarks.iter().map(shown));
        description.notes.push(format!("left out for having no values: {shown}"));
        let mut keep = vec![true; sheet.rows()];
        remarks.into_iter().for_each(|row| keep[row] = false);
        sheet.keep(&keep);
    }
}

/// Applies `rows` and `exclude_rows`.
pub(super) fn choose_by_label(
    sheet: &mut Sheet,
    settings: &DataSettings,
) -> Result<(), TableProblem> {
    if settings.rows.is_empty() && settings.exclude_rows.is_empty() {
        return Ok(());
    }
    let cells = &labels::column(sheet, settings)?.cells;
    let texts = cells.texts();
    let labels = Index::new(texts.iter().map(AsRef::as_ref));
    let chosen = labels.mask(&settings.rows).map_err(TableProblem::in_key("rows"))?;
    let excluded =
        labels.mask(&settings.exclude_rows).map_err(TableProblem::in_key("exclude_rows"))?;
    let keep = |entry: usize| (settings.rows.is_empty() || chosen[entry]) && !excluded[entry];
    let keep = cells.spread(&Vec::from_iter((0..texts.len()).map(keep)));
    drop(labels);
    sheet.keep(&keep);
    Ok(())
}

/// Applies `where`.
pub(super) fn choose_by_value(
    sheet: &mut Sheet,
    settings: &DataSettings,
) -> Result<(), TableProblem> {
    let mut keep = vec![true; sheet.rows()];
    for (name, values) in &settings.rows_where {
        let cells = &sheet.column("where", name)?.cells;
        let mut wanted = vec![false; cells.entry_count()];
        for value in values {
            let entries = matching_entries(cells, value).map_err(TableProblem::in_key("where"))?;
            entries.into_iter().for_each(|entry| wanted[entry] = true);
        }
        keep.iter_mut().zip(cells.spread(&wanted)).for_each(|(keep, wanted)| *keep &= wanted);
    }
    sheet.keep(&keep);
    Ok(())
}

/// The entries that a value or `*` pattern of the config stands for. A number also stands for its
/// other spellings, such as 5.0 for 5.
pub(super) fn matching_entries(cells: &Cells, value: &Scalar) -> Result<Vec<usize>, UnknownName> {
    if let &Scalar::Number(number) = value {
        let same = |&entry: &usize| cells.meaning(entry) == Meaning::Number(number);
        let entries = Vec::from_iter((0..cells.entry_count()).filter(same));
        if !entries.is_empty() {
            return Ok(entries);
        }
    }
    let texts = cells.texts();
    Index::new(texts.iter().map(AsRef::as_ref)).matching(&value.to_string())
}
