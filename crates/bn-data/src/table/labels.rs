//! Row labels: recognising them, and taking fields out of them.

use std::hash::Hash;

use hashbrown::HashSet;

use super::cells::Cells;
use super::sheet::{Sheet, TextColumn};
use super::{DataSettings, TableProblem};
use crate::names::{fold, shorten};

/// The column that names the rows.
pub(super) fn column<'a>(
    sheet: &'a Sheet,
    settings: &DataSettings,
) -> Result<&'a TextColumn, TableProblem> {
    match &settings.row_labels {
        Some(name) => sheet.column("row_labels", name),
        None => sheet.columns.first().ok_or(TableProblem::NoVariables),
    }
}

pub(super) fn all_different(mut cells: impl Iterator<Item = impl Hash + Eq>) -> bool {
    let mut seen = HashSet::new();
    cells.all(|cell| seen.insert(cell))
}

/// Whether a name is one that people and programs give to a column of identifiers.
pub(super) fn is_identifier(name: &str) -> bool {
    const NAMES: [&str; 10] =
        ["id", "index", "row", "#", "sample", "subject", "patient", "unnamed: 0", "...1", "rowid"];
    let name = fold(name);
    NAMES.contains(&name.as_str()) || ["_id", " id", ".id"].iter().any(|end| name.ends_with(end))
}

/// Whether a column of row labels has a name that suggests that the rows are the variables.
pub(super) fn names_variables(name: &str) -> bool {
    let name = fold(name);
    ["gene", "symbol", "probe", "protein", "antibody"].iter().any(|word| name.contains(word))
}

/// Adds a column for each field of `label_fields`.
pub(super) fn add_fields(sheet: &mut Sheet, settings: &DataSettings) -> Result<(), TableProblem> {
    let Some(template) = &settings.label_fields else { return Ok(()) };
    let template = Template::parse(template).ok_or(TableProblem::BadTemplate)?;
    let labels = column(sheet, settings)?;
    let mut rows = Vec::new();
    for (row, label) in labels.cells.iter().enumerate() {
        rows.push(template.split(label).ok_or_else(|| TableProblem::LabelMismatch {
            place: sheet.places.row(row),
            label: shorten(label),
        })?);
    }
    let position = labels.position;
    let mut columns = Vec::new();
    for (at, &(name, _)) in template.fields.iter().enumerate().filter(|(_, field)| field.0 != "*") {
        if sheet.names.iter().any(|taken| taken == name) {
            let [first, second] = ["a column", "a field of `label_fields`"].map(String::from);
            return Err(TableProblem::SameName { name: name.into(), first, second });
        }
        let cells: Cells = rows.iter().map(|fields| fields[at]).collect();
        columns.push(TextColumn { name: name.into(), position, chosen: false, cells });
    }
    sheet.names.extend(columns.iter().map(|column| column.name.clone()));
    sheet.columns.extend(columns);
    Ok(())
}

/// Fixed text with `{name}` and `*` fields in it.
struct Template<'a> {
    start: &'a str,
    /// Each field's name, and the text that follows it.
    fields: Vec<(&'a str, &'a str)>,
}

impl<'a> Template<'a> {
    fn parse(template: &'a str) -> Option<Self> {
        let fixed = |text: &'a str| text.split_at(text.find(['{', '*']).unwrap_or(text.len()));
        let (start, mut rest) = fixed(template);
        let mut fields = Vec::new();
        while !rest.is_empty() {
            let (name, after) = match rest.strip_prefix('{') {
                Some(field) => field.split_once('}')?,
                None => rest.split_at(1),
            };
            let text;
            (text, rest) = fixed(after);
            if name.is_empty() || (text.is_empty() && !rest.is_empty()) {
                return None;
            }
            fields.push((name, text));
        }
        Some(Self { start, fields })
    }

    /// Each field but the last ends where the text after it first occurs.
    fn split<'l>(&self, label: &'l str) -> Option<Vec<&'l str>> {
        let mut rest = label.strip_prefix(self.start)?;
        let ((_, end), inner) = self.fields.split_last()?;
        let mut values = Vec::new();
        for (_, text) in inner {
            let value;
            (value, rest) = rest.split_once(text)?;
            values.push(value);
        }
        values.push(rest.strip_suffix(end)?);
        Some(values)
    }
}
