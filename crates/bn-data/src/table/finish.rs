//! From typed columns to a dataset: preprocessing, constant columns and the description.

use bn_score::{Column, MISSING_CODE, Table, Transition, Values, transform};

use super::description::{Dataset, Description, Variable};
use super::problem::TableProblem;
use super::setting_values::Kind;
use super::settings::DataSettings;
use super::{artefacts, gaps, redundancy};
use crate::names::list;
use crate::place::Places;

pub(super) fn dataset(
    mut columns: Vec<Column>,
    transitions: Option<Vec<Transition>>,
    settings: &DataSettings,
    places: &Places,
    mut description: Description,
) -> Result<Dataset, TableProblem> {
    let mut flattened = Vec::new();
    for column in columns.iter_mut().filter(|column| settings.transforms(&column.name)) {
        let varied = !is_constant(&column.values);
        preprocess(column, settings, places)?;
        if varied && is_constant(&column.values) {
            flattened.push(column.name.clone());
        }
    }
    description.variables = columns.iter().map(describe).collect();
    description.transitions = transitions.as_ref().map(Vec::len);
    let constant = description.variables.iter().filter(|variable| variable.constant);
    let constant = list(constant.map(|variable| &variable.name));
    if !constant.is_empty() {
        description.notes.push(format!("constant, so without edges: {constant}"));
    }
    if !flattened.is_empty() {
        description.notes.push(format!("no value is above the median in {}", list(flattened)));
    }
    columns.retain(|column| !is_constant(&column.values));
    if columns.is_empty() {
        return Err(TableProblem::NoVariables);
    }
    let gaps = Vec::from_iter(columns.iter().map(|column| column.values.gaps()));
    let varying = description.variables.iter_mut().filter(|variable| !variable.constant);
    varying.zip(&gaps).for_each(|(variable, gaps)| variable.missing_cells = gaps.len());
    description.missing_cells = gaps.iter().map(Vec::len).sum();
    description.warnings.extend(gaps::never_together(&columns, &gaps));
    description.warnings.extend(redundancy::warnings(&columns, &gaps));
    // Counts and shared baselines repeat rows on purpose.
    let are_samples = settings.counts.is_none() && transitions.is_none();
    description.warnings.extend(artefacts::warnings(&columns, are_samples));
    let mut table = Table::new(columns)?;
    if let Some(transitions) = transitions {
        table = table.with_transitions(transitions)?;
    }
    Ok(Dataset { table, description, scores: None })
}

fn preprocess(
    column: &mut Column,
    settings: &DataSettings,
    places: &Places,
) -> Result<(), TableProblem> {
    let name = &column.name;
    let Values::Continuous(values) = &mut column.values else {
        let mut keys = settings.transform_keys().into_iter();
        return match keys.find(|(_, columns)| columns.listed().contains(name)) {
            Some((key, _)) => Err(TableProblem::NotMeasured { key, column: name.clone() }),
            None => Ok(()),
        };
    };
    if settings.floor_zeros.has(name) {
        transform::floor_zeros(values);
    }
    if settings.log.has(name) {
        transform::log(values).map_err(|cell| TableProblem::NoLogarithm {
            place: places.cell(cell.row, name),
            value: cell.value,
        })?;
    }
    if settings.median_split.has(name) {
        column.values = median_split(values);
    }
    Ok(())
}

/// Splits the values that are present, and leaves the gaps.
fn median_split(values: &[f64]) -> Values {
    let present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    let mut split = transform::median_split(&present);
    if let Values::Categorical { codes, .. } = &mut split {
        let mut present = std::mem::take(codes).into_iter();
        let code = |value: &f64| if value.is_nan() { None } else { present.next() };
        codes.extend(values.iter().map(code).map(|code| code.unwrap_or(MISSING_CODE)));
    }
    split
}

/// Whether the cells that are present are all the same.
pub(super) fn is_constant(values: &Values) -> bool {
    fn all_same(mut present: impl Iterator<Item = impl PartialEq>) -> bool {
        present.next().is_none_or(|first| present.all(|other| other == first))
    }
    match values {
        Values::Categorical { codes, .. } => all_same(codes.iter().filter(|&&c| c != MISSING_CODE)),
        Values::Continuous(values) => all_same(values.iter().filter(|value| !value.is_nan())),
    }
}

fn describe(column: &Column) -> Variable {
    let (kind, levels) = match &column.values {
        Values::Categorical { levels, .. } => (Kind::Categorical, levels.clone()),
        Values::Continuous(_) => (Kind::Continuous, Vec::new()),
    };
    let (constant, forced_rows) = (is_constant(&column.values), column.forced.len());
    Variable { name: column.name.clone(), kind, levels, constant, forced_rows, missing_cells: 0 }
}
