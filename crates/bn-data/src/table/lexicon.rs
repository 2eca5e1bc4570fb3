//! What each cell means: a number, a word or nothing.

use std::collections::BTreeMap;

use bn_graph::matches_pattern;

use super::cells::{Cells, Meaning};
use super::chooser::Choice;
use super::description::Description;
use super::problem::TableProblem;
use super::setting_values::{Kind, Scalar};
use super::settings::DataSettings;
use super::sheet::{Sheet, SheetColumn};
use crate::calendar;
use crate::number::{DecimalMark, Notation, Quantity, is_missing};

pub(super) struct Lexicon<'a> {
    settings: &'a DataSettings,
    notation: Notation,
    /// The numbers among `missing`, however they are written there.
    missing_numbers: Vec<f64>,
    categorical: Choice<'a>,
    continuous: Choice<'a>,
}

impl<'a> Lexicon<'a> {
    /// Finds how the sheet writes numbers.
    pub fn of(
        sheet: &Sheet,
        settings: &'a DataSettings,
        description: &mut Description,
    ) -> Result<Self, TableProblem> {
        let with_commas = sheet.columns.iter().filter(|column| {
            column.cells.contains(',') && settings.interventions.as_ref() != Some(&column.name)
        });
        let cells = with_commas.flat_map(|column| column.cells.written());
        let notation = Notation::of(settings.decimal, sheet.delimiter, cells);
        match (settings.decimal, notation.mark) {
            (None, DecimalMark::Comma) => {
                let note = "commas are read as decimal marks (`decimal` overrides)";
                description.notes.push(note.into());
            }
            (None, DecimalMark::Point) if sheet.delimiter.is_some() => check_points(sheet)?,
            _ => {}
        }
        let number = |marker: &Scalar| match marker {
            Scalar::Text(text) => notation.parse(text),
            &Scalar::Number(number) => Some(number),
        };
        Ok(Self {
            settings,
            notation,
            missing_numbers: settings.missing.iter().filter_map(number).collect(),
            categorical: Choice::new(&settings.categorical),
            continuous: Choice::new(&settings.continuous),
        })
    }

    /// Gives a column the kind that the config declares, and its cells their meanings.
    pub fn interpret(&self, column: &mut SheetColumn) -> Result<(), TableProblem> {
        self.declare(column)?;
        let levels = column.levels.as_deref().unwrap_or_default();
        let cells = &mut column.cells;
        cells.interpret(|cell| match self.notation.parse(cell) {
            Some(number) => Meaning::Number(number),
            None if self.is_declared_missing(cell) => Meaning::Missing,
            None if is_missing(cell) && !levels.iter().any(|is| is == cell) => Meaning::Missing,
            None => Meaning::Text,
        });
        if column.is_variable && column.kind != Some(Kind::Categorical) {
            self.remove_unit(cells);
        }
        if column.kind == Some(Kind::Continuous) {
            let format = self.settings.time_format.as_deref();
            convert_words(cells, |cell| calendar::seconds(cell, format));
        }
        for &marker in &self.missing_numbers {
            for entry in 0..cells.entry_count() {
                if cells.meaning(entry) == Meaning::Number(marker) {
                    cells.set_meaning(entry, Meaning::Missing);
                }
            }
        }
        Ok(())
    }

    fn is_declared_missing(&self, cell: &str) -> bool {
        self.settings.missing.iter().any(|mark| matches!(mark, Scalar::Text(text) if text == cell))
    }

    /// The config overrides what a column in memory declares of itself.
    fn declare(&self, column: &mut SheetColumn) -> Result<(), TableProblem> {
        let name = &column.name;
        let ordered = declared_levels(&self.settings.ordered, name);
        let levels = ordered.or_else(|| declared_levels(&self.settings.levels, name));
        match (levels.is_some() || self.categorical.covers(name), self.continuous.covers(name)) {
            (true, true) => return Err(TableProblem::BothKinds(name.clone())),
            (true, false) => column.kind = Some(Kind::Categorical),
            (false, true) => {
                (column.kind, column.levels, column.ordered) = (Some(Kind::Continuous), None, false)
            }
            (false, false) => {}
        }
        if let Some(levels) = levels {
            column.levels = Some(levels.iter().map(Scalar::to_string).collect());
            column.ordered = ordered.is_some();
        } else if let Some(levels) = &mut column.levels {
            let missing = Vec::from_iter(self.settings.missing.iter().map(Scalar::to_string));
            levels.retain(|level| !missing.contains(level));
        }
        Ok(())
    }

    /// Numbers that have one unit throughout a column are numbers. Zero needs none.
    fn remove_unit(&self, cells: &mut Cells) {
        let Some(first) = cells.words().next().map(|entry| cells.text(entry).into_owned()) else {
            return;
        };
        let Some(Quantity { unit, .. }) = Quantity::of(&first) else { return };
        if cells.numbers().all(|number| number == 0.0) {
            convert_words(cells, |cell| {
                let quantity = Quantity::of(cell).filter(|quantity| quantity.unit == unit)?;
                let size = self.notation.parse(quantity.digits)?;
                Some(if quantity.is_negative { 0.0 - size } else { size })
            });
        }
    }
}

/// The levels under a column's name or, failing that, under a pattern that matches it.
fn declared_levels<'a>(key: &'a BTreeMap<String, Vec<Scalar>>, name: &str) -> Option<&'a [Scalar]> {
    let by_pattern = || Some(key.iter().find(|(pattern, _)| matches_pattern(pattern, name))?.1);
    key.get(name).or_else(by_pattern).map(Vec::as_slice)
}

/// Turns all the words of a column into numbers, or none.
fn convert_words(cells: &mut Cells, number: impl Fn(&str) -> Option<f64>) {
    let converted = cells.words().map(|entry| Some((entry, number(&cells.text(entry))?)));
    for (entry, number) in converted.collect::<Option<Vec<_>>>().unwrap_or_default() {
        cells.set_meaning(entry, Meaning::Number(number));
    }
}

/// Refuses 1.104 beside 976, in a file where no cell shows a point to be a decimal mark.
fn check_points(sheet: &Sheet) -> Result<(), TableProblem> {
    let digits = |cell| Quantity::of(cell).map_or(cell, |quantity| quantity.digits);
    let size = |cell| Notation::PLAIN.parse(digits(cell)).map(f64::abs);
    let pointed = || sheet.columns.iter().filter(|column| column.cells.contains('.'));
    let shows_a_fraction = |cell| {
        size(cell).is_some()
            && cell.contains('.')
            && Notation::ambiguous_mark(digits(cell)).is_none()
    };
    if pointed().any(|column| column.cells.written().any(shows_a_fraction)) {
        return Ok(());
    }
    for SheetColumn { name, cells, .. } in pointed().filter(|column| column.is_variable) {
        let whole = cells.written().filter(|cell| !cell.contains('.')).filter_map(size);
        // A whole number of four digits shows that thousands are not grouped.
        let largest_whole = whole.fold(0.0, f64::max);
        if largest_whole >= 1000.0 {
            continue;
        }
        let is_dwarfed = |cell| size(cell).is_some_and(|size| 10.0 * size < largest_whole);
        if let Some(entry) = cells.written().position(|c| c.contains('.') && is_dwarfed(c)) {
            let (place, cell) = (sheet.places.cell(cells.row_of(entry), name), cells.text(entry));
            let cell = cell.into();
            return Err(TableProblem::AmbiguousNumber {
                place,
                cell,
                thousands: ',',
                fraction: '.',
            });
        }
    }
    Ok(())
}
