//! From a sheet to a dataset: the one path that every table takes.

use bn_score::{Column, Table, Transition};

use super::description::{Dataset, Description};
use super::interventions::Interventions;
use super::labels::Fields;
use super::lexicon::Lexicon;
use super::problem::TableProblem;
use super::settings::DataSettings;
use super::sheet::{Sheet, flagged};
use super::time::Timeline;
use super::{counts, finish, gaps, replicates, roles, rows, summaries, suspects, typing};
use crate::place::Places;

/// `origin` is the typed table that the sheet was filled from, if it was.
pub(super) fn prepare(
    mut sheet: Sheet,
    settings: &DataSettings,
    mut description: Description,
    origin: Option<&Table>,
) -> Result<Dataset, TableProblem> {
    if let Some((key, needed)) = settings.unmet_need() {
        return Err(TableProblem::Needs { key, needed });
    }
    let fields = Fields::name(&mut sheet, settings)?;
    sheet.check_patterns(settings)?;
    sheet.check_names()?;
    if sheet.rows() < 2 {
        return Err(TableProblem::TooFewRows(sheet.rows()));
    }
    let lexicon = Lexicon::of(&sheet, settings, &mut description)?;
    sheet.columns.iter_mut().try_for_each(|column| lexicon.interpret(column))?;

    rows::leave_out_remarks(&mut sheet, settings, &mut description);
    summaries::leave_out(&mut sheet, settings, &mut description);
    description.rows_read = sheet.rows();
    rows::choose_by_label(&mut sheet, settings)?;
    fields.add(&mut sheet, settings, &lexicon)?;
    let interventions = Interventions::new(&sheet, settings)?;
    rows::choose_by_value(&mut sheet, settings)?;
    description.rows_not_chosen = description.rows_read - sheet.rows();

    roles::assign(&mut sheet, settings, &mut description)?;
    suspects::check(&sheet, settings, &mut description)?;
    counts::repeat_rows(&mut sheet, settings, &mut description)?;
    gaps::leave_out_columns(&mut sheet, settings, &mut description)?;
    let timeline = Timeline::read(&sheet, settings)?;
    let kept = gaps::leave_out_rows(&mut sheet, settings, &mut description)?;
    description.rows = sheet.rows();

    let mut forced = interventions.forced_rows(&sheet, &mut description)?;
    let Sheet { columns, mut places, .. } = sheet;
    let mut columns = typing::columns(columns, settings, &places, &mut description)?;
    for column in &mut columns {
        column.forced = forced.remove(&column.name).unwrap_or_default();
    }
    let mut transitions = origin.and_then(|table| carry_over(table, &mut columns, &places));
    if let Some(timeline) = timeline {
        let (points, steps) = timeline.arrange(&flagged(&kept), &mut description)?;
        replicates::average(&mut columns, &points, &mut places, &mut description)?;
        transitions = Some(steps);
    }
    finish::dataset(columns, transitions, settings, &places, description)
}

/// Marks the rows that were forced in `origin`, and returns its transitions among the rows left.
fn carry_over(origin: &Table, columns: &mut [Column], places: &Places) -> Option<Vec<Transition>> {
    let former = |row: usize| places.number_of(row) - 1;
    for given in origin.columns().iter().filter(|given| !given.forced.is_empty()) {
        let Some(column) = columns.iter_mut().find(|c| c.name == given.name) else { continue };
        let was_forced = |&row: &usize| given.forced.binary_search(&former(row)).is_ok();
        column.forced.extend((0..places.len()).filter(was_forced));
        column.forced.sort_unstable();
        column.forced.dedup();
    }
    let steps = origin.transitions()?;
    let mut present = vec![None; origin.rows()];
    (0..places.len()).for_each(|row| present[former(row)] = Some(row));
    let moved = |step: &Transition| {
        Some(Transition { before: present[step.before]?, after: present[step.after]? })
    };
    Some(steps.iter().filter_map(moved).collect())
}
