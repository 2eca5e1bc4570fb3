//! From typed columns to a dataset: preprocessing, constant columns and the description.

use bn_score::{Column, Table, Transition, Values, transform};

use super::sheet::Places;
use super::{DataSettings, Dataset, Description, Kind, TableProblem, Variable, redundancy};
use crate::names::list;

pub(super) fn dataset(
    mut columns: Vec<Column>,
    transitions: Option<Vec<Transition>>,
    settings: &DataSettings,
    places: &Places,
    mut description: Description,
) -> Result<Dataset, TableProblem> {
    let mut flattened = Vec::new();
    for column in columns.iter_mut().filter(|_| settings.transforms()) {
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
    description.warnings.extend(redundancy::warnings(&columns));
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
    let Values::Continuous(values) = &mut column.values else { return Ok(()) };
    if settings.floor_zeros {
        transform::floor_zeros(values);
    }
    if settings.log {
        transform::log(values).map_err(|cell| TableProblem::NoLogarithm {
            place: places.cell(cell.row, &column.name),
            value: cell.value,
        })?;
    }
    if settings.median_split {
        column.values = transform::median_split(values);
    }
    Ok(())
}

pub(super) fn is_constant(values: &Values) -> bool {
    match values {
        Values::Categorical { codes, .. } => codes.iter().all(|&code| code == codes[0]),
        Values::Continuous(values) => values.iter().all(|&value| value == values[0]),
    }
}

fn describe(column: &Column) -> Variable {
    let (kind, levels) = match &column.values {
        Values::Categorical { levels, .. } => (Kind::Categorical, levels.clone()),
        Values::Continuous(_) => (Kind::Continuous, Vec::new()),
    };
    let (constant, forced_rows) = (is_constant(&column.values), column.forced.len());
    Variable { name: column.name.clone(), kind, levels, constant, forced_rows }
}
