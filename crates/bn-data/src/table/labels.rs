//! Row labels: recognising them, and taking fields out of them.

use std::hash::Hash;

use hashbrown::HashSet;

use super::chooser::Chooser;
use super::lexicon::Lexicon;
use super::problem::TableProblem;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::names::{fold, shorten};
use crate::place::Position;

/// The column that names the rows.
pub(super) fn column<'a>(
    sheet: &'a Sheet,
    settings: &DataSettings,
) -> Result<&'a SheetColumn, TableProblem> {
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

/// The columns that `label_fields` adds.
pub(super) struct Fields<'a> {
    template: Option<Template<'a>>,
    /// Each named field's index in the template, name and position in the sheet.
    columns: Vec<(usize, &'a str, Position)>,
}

impl<'a> Fields<'a> {
    /// Adds the names, which the config may use, ahead of the cells, which only chosen rows have.
    pub fn name(sheet: &mut Sheet, settings: &'a DataSettings) -> Result<Self, TableProblem> {
        let parse = |template| Template::parse(template).ok_or(TableProblem::BadTemplate);
        let template = settings.label_fields.as_deref().map(parse).transpose()?;
        let mut columns = Vec::new();
        for (at, &(name, _)) in template.iter().flat_map(|t| &t.fields).enumerate() {
            if name != "*" {
                columns.push((at, name, sheet.add_name("label_fields", name)?));
            }
        }
        Ok(Self { template, columns })
    }

    pub fn add(
        self,
        sheet: &mut Sheet,
        settings: &DataSettings,
        lexicon: &Lexicon,
    ) -> Result<(), TableProblem> {
        let Some(template) = self.template else { return Ok(()) };
        let labels = &column(sheet, settings)?.cells;
        let labels = Vec::from_iter((0..sheet.rows()).map(|row| labels.text_at(row)));
        let mut rows = Vec::new();
        for (row, label) in labels.iter().enumerate() {
            rows.push(template.split(label).ok_or_else(|| TableProblem::LabelMismatch {
                place: sheet.places.row(row),
                label: shorten(label),
            })?);
        }
        let (chooser, mut columns) = (Chooser::new(settings), Vec::new());
        for (at, name, position) in self.columns {
            let cells = rows.iter().map(|fields| fields[at]).collect();
            columns.push(SheetColumn::new(name, position, chooser.is_variable(name), cells));
        }
        columns.iter_mut().try_for_each(|column| lexicon.interpret(column))?;
        if let Some(labels) = sheet.columns.first_mut().filter(|_| settings.row_labels.is_none()) {
            // Labels that recur would otherwise be a variable that determines each field.
            labels.is_variable &= labels.cells.lone_rows().count() == labels.cells.rows();
        }
        sheet.columns.extend(columns);
        Ok(())
    }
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
