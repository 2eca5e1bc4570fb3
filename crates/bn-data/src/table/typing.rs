//! Giving each variable its kind and its values.

use bn_score::{Column, MAX_LEVELS, Values};

use super::description::Description;
use super::problem::TableProblem;
use super::setting_values::Kind;
use super::settings::DataSettings;
use super::sheet::SheetColumn;
use super::{integers, levels};
use crate::names::list;
use crate::place::Places;

/// The variables among `columns`.
pub(super) fn columns(
    mut columns: Vec<SheetColumn>,
    settings: &DataSettings,
    places: &Places,
    description: &mut Description,
) -> Result<Vec<Column>, TableProblem> {
    columns.retain(|column| column.is_variable);
    for column in columns.iter_mut().filter(|column| column.kind.is_none()) {
        if column.cells.words().next().is_some() {
            column.kind = Some(Kind::Categorical);
        } else if settings.transforms(&column.name) {
            column.kind = Some(Kind::Continuous);
        }
    }
    settle_numbers(&mut columns, settings, description);
    let typed = |column: SheetColumn| {
        let values = match column.kind {
            Some(Kind::Categorical) => levels::categories(&column, places, description)?,
            _ => Values::Continuous(column.cells.measurements()),
        };
        Ok(Column { ordered: column.ordered, ..Column::new(column.name, values) })
    };
    columns.into_iter().map(typed).collect()
}

/// Finds the columns of numbers that are codes for categories.
fn settle_numbers(
    columns: &mut [SheetColumn],
    settings: &DataSettings,
    description: &mut Description,
) {
    if settings.integers == Some(Kind::Continuous) {
        return;
    }
    let open = Vec::from_iter((0..columns.len()).filter(|&at| columns[at].kind.is_none()));
    let numbers = |&at: &usize| {
        let cells = &columns[at].cells;
        let codes = cells.is_whole().then(|| levels::distinct_numbers(cells));
        integers::Numbers { codes: codes.filter(|codes| (1..=MAX_LEVELS).contains(&codes.len())) }
    };
    let numbers = Vec::from_iter(open.iter().map(numbers));
    let settled = columns.iter().filter(|c| levels::varies(&c.cells)).filter_map(|c| c.kind);
    let kinds = integers::kinds(&numbers, &Vec::from_iter(settled));
    let (mut guessed, mut measured) = (Vec::new(), Vec::new());
    for ((at, numbers), kind) in open.into_iter().zip(numbers).zip(kinds) {
        match settings.integers.unwrap_or(kind) {
            _ if numbers.codes.is_none() => {}
            Kind::Categorical => guessed.push(at),
            Kind::Continuous => measured.push(at),
        }
    }
    for &at in &guessed {
        columns[at].kind = Some(Kind::Categorical);
    }
    for (read, kind, key) in
        [(guessed, "categories", "continuous"), (measured, "measurements", "categorical")]
    {
        if settings.integers.is_none() && !read.is_empty() {
            let names = list(read.iter().map(|&at| &columns[at].name));
            description.notes.push(format!("integers read as {kind} (`{key}` overrides): {names}"));
        }
    }
}
