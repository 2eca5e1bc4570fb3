//! Reading further rows of a table that has been analysed: same variables, levels and preprocessing.

use std::path::Path;

use bn_graph::Node;
use bn_score::{Column, MISSING_CODE, Table, Values};

use super::description::Description;
use super::interventions::Interventions;
use super::labels::Fields;
use super::lexicon::Lexicon;
use super::problem::{TableFileError, TableProblem};
use super::setting_values::Kind;
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use super::time::Timeline;
use super::{files, levels, memory, replicates};
use crate::file::FileError;
use crate::input::InputColumn;
use crate::names::{UnknownName, fold, list};
use crate::place::Places;

/// Rows in the terms of a known table. No row and no column is left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewRows {
    /// The known table's variables. One that the input lacks is all gaps.
    pub table: Table,
    /// The variables that hold the logarithms of the input's values.
    pub logged: Vec<Node>,
    /// For each row of `table`, its row of the input, from 0. Only a time course is rearranged.
    pub input_rows: Vec<usize>,
    /// The input's columns in their order, and then the variables that it lacks.
    pub layout: Vec<NewColumn>,
    /// What the user should know of the reading.
    pub notes: Vec<String>,
}

/// A column of the input.
#[derive(Clone, Debug, PartialEq)]
pub enum NewColumn {
    /// A variable, with its values before any preprocessing.
    Variable(Node, Values),
    /// Any other column: its name, and its cells as text.
    Other(String, Vec<String>),
}

impl NewRows {
    /// The rows of a file. `known` is the table that `settings` gave.
    pub fn read(
        path: &Path,
        settings: &DataSettings,
        known: &Table,
    ) -> Result<Self, TableFileError> {
        let settings = for_new_rows(settings);
        let rows = files::read_sheet(path, &settings)
            .and_then(|(sheet, description)| Self::of_sheet(sheet, settings, description, known));
        rows.map_err(FileError::at(path))
    }

    /// The same from columns in memory.
    pub fn from_columns(
        columns: &[InputColumn],
        settings: &DataSettings,
        known: &Table,
    ) -> Result<Self, TableProblem> {
        let settings = for_new_rows(settings);
        let sheet = memory::sheet_of(columns, &settings)?;
        Self::of_sheet(sheet, settings, Description::default(), known)
    }

    fn of_sheet(
        mut sheet: Sheet,
        settings: DataSettings,
        mut description: Description,
        known: &Table,
    ) -> Result<Self, TableProblem> {
        let fields = Fields::name(&mut sheet, &settings)?;
        sheet.check_names()?;
        if sheet.rows() == 0 {
            return Err(TableProblem::NoNewRows);
        }
        declare(&mut sheet, known);
        let lexicon = Lexicon::of(&sheet, &settings, &mut description)?;
        sheet.columns.iter_mut().try_for_each(|column| lexicon.interpret(column))?;
        fields.add(&mut sheet, &settings, &lexicon)?;
        let nodes = declare(&mut sheet, known);
        if nodes.iter().all(Option::is_none) {
            let names = sheet.names.iter().map(String::as_str);
            return Err(TableProblem::NoKnownVariable(UnknownName::new(&known.names()[0], names)));
        }
        let absent =
            Vec::from_iter((0..known.columns().len()).filter(|&n| !nodes.contains(&Some(n))));
        if !absent.is_empty() {
            let names = list(absent.iter().map(|&node| &known.columns()[node].name));
            description.notes.push(format!("not in the table, so empty in every row: {names}"));
        }

        let forcing = with_present_interventions(&sheet, settings.clone());
        let mut forced =
            Interventions::new(&sheet, &forcing)?.forced_rows(&sheet, &mut description)?;
        let mut columns = Vec::new();
        for (node, like) in known.columns().iter().enumerate() {
            let found = nodes.iter().position(|&is| is == Some(node)).map(|at| &sheet.columns[at]);
            let values = match found {
                Some(column) => values(column, &sheet.places, &mut description)?,
                None => gaps(&like.values, sheet.rows()),
            };
            let forced = forced.remove(&like.name).unwrap_or_default();
            columns.push(Column {
                forced,
                ordered: like.ordered,
                ..Column::new(&like.name, values)
            });
        }

        let (mut input_rows, mut transitions) = (Vec::from_iter(0..sheet.rows()), None);
        if let Some(timeline) = Timeline::read(&sheet, &settings)? {
            let (points, steps) = timeline.arrange(&input_rows, &mut description)?;
            replicates::average(&mut columns, &points, &mut sheet.places, &mut description)?;
            (input_rows, transitions) = (points.iter().map(|rows| rows[0]).collect(), Some(steps));
        }
        let variable = |node: Node| NewColumn::Variable(node, columns[node].values.clone());
        let shown = |(column, node): (&SheetColumn, &Option<Node>)| {
            let cells = input_rows.iter().map(|&row| column.cells.text_at(row).into());
            node.map_or_else(|| NewColumn::Other(column.name.clone(), cells.collect()), variable)
        };
        let layout = sheet.columns.iter().zip(&nodes).map(shown);
        let layout = layout.chain(absent.into_iter().map(variable)).collect();

        let mut logged = Vec::new();
        for (node, (column, like)) in columns.iter_mut().zip(known.columns()).enumerate() {
            preprocess(column, like, &settings, &sheet.places)?;
            logged
                .extend((like.numbers().is_some() && settings.log.has(&like.name)).then_some(node));
        }
        let mut table = Table::new(columns)?;
        if let Some(transitions) = transitions {
            table = table.with_transitions(transitions)?;
        }
        let notes = [description.notes, description.warnings].concat();
        Ok(Self { table, logged, input_rows, layout, notes })
    }
}

/// Every column is read, and the known table says what each holds.
fn for_new_rows(settings: &DataSettings) -> DataSettings {
    let mut settings = settings.clone();
    (settings.columns, settings.exclude) = Default::default();
    (settings.categorical, settings.continuous) = Default::default();
    (settings.levels, settings.ordered) = Default::default();
    settings
}

/// Gives the known variables their own names, kinds and levels. Returns each column's node.
fn declare(sheet: &mut Sheet, known: &Table) -> Vec<Option<Node>> {
    let mut nodes = vec![None; sheet.columns.len()];
    let folded = Vec::from_iter(sheet.columns.iter().map(|column| fold(&column.name)));
    let names = known.names();
    for (node, like) in known.columns().iter().enumerate() {
        let exact = sheet.columns.iter().position(|column| column.name == like.name);
        let name = fold(&like.name);
        let is_alike = |&at: &usize| folded[at] == name && !names.contains(&sheet.columns[at].name);
        let Some(at) = exact.or_else(|| (0..folded.len()).find(is_alike)) else { continue };
        let column = &mut sheet.columns[at];
        sheet
            .names
            .iter_mut()
            .filter(|is| **is == column.name)
            .for_each(|is| is.clone_from(&like.name));
        (column.kind, column.levels) = match &like.values {
            Values::Categorical { levels, .. } => (Some(Kind::Categorical), Some(levels.clone())),
            Values::Continuous(_) => (Some(Kind::Continuous), None),
        };
        (column.name, nodes[at]) = (like.name.clone(), Some(node));
    }
    sheet
        .columns
        .iter_mut()
        .zip(&nodes)
        .for_each(|(column, node)| column.is_variable = node.is_some());
    nodes
}

/// New rows need not repeat every experiment, or any.
fn with_present_interventions(sheet: &Sheet, mut settings: DataSettings) -> DataSettings {
    settings.interventions.take_if(|name| !sheet.names.contains(name));
    if settings.targets.is_empty() {
        return settings;
    }
    let mut targets = std::mem::take(&mut settings.targets);
    targets.retain(|value, forced| {
        let targets = [(value.clone(), forced.clone())].into();
        Interventions::new(sheet, &DataSettings { targets, ..settings.clone() }).is_ok()
    });
    settings.interventions.take_if(|_| targets.is_empty());
    DataSettings { targets, ..settings }
}

fn values(
    column: &SheetColumn,
    places: &Places,
    description: &mut Description,
) -> Result<Values, TableProblem> {
    let cells = &column.cells;
    if column.kind == Some(Kind::Categorical) {
        return levels::categories(column, places, description);
    }
    if let Some(entry) = cells.words().next() {
        let place = places.cell(cells.row_of(entry), &column.name);
        return Err(TableProblem::NotANumber { place, cell: cells.text(entry).into() });
    }
    Ok(Values::Continuous(cells.measurements()))
}

fn gaps(like: &Values, rows: usize) -> Values {
    match like {
        Values::Categorical { levels, .. } => {
            Values::Categorical { levels: levels.clone(), codes: vec![MISSING_CODE; rows] }
        }
        Values::Continuous(_) => Values::Continuous(vec![f64::NAN; rows]),
    }
}

fn preprocess(
    Column { name, values, .. }: &mut Column,
    like: &Column,
    settings: &DataSettings,
    places: &Places,
) -> Result<(), TableProblem> {
    let (Values::Continuous(values), Some(known)) = (values, like.numbers()) else { return Ok(()) };
    let is_logged = settings.log.has(name);
    if settings.floor_zeros.has(name) {
        let floor = floor(known.iter().map(|&value| if is_logged { value.exp() } else { value }));
        values.iter_mut().filter(|value| **value == 0.0).for_each(|value| *value = floor);
    }
    if is_logged {
        bn_score::transform::log(values).map_err(|cell| TableProblem::NoLogarithm {
            place: places.cell(cell.row, name),
            value: cell.value,
        })?;
    }
    Ok(())
}

/// What the zeros of a column became, or would have: 1/100 of its smallest value apart from them.
fn floor(known: impl Iterator<Item = f64> + Clone) -> f64 {
    let least_above = |bound| known.clone().filter(|&value| value > bound).fold(f64::MAX, f64::min);
    let least = least_above(0.0);
    let is_floor = (least_above(least) / least - 100.0).abs() < 1e-6;
    if is_floor { least } else { least / 100.0 }
}
