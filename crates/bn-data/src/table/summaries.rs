//! The totals, means and spreads that people add to a table, known by their numbers alone.

use std::cell::OnceCell;

use super::cells::Cells;
use super::description::Description;
use super::labels::is_identifier;
use super::settings::DataSettings;
use super::sheet::{Sheet, flagged};
use super::statistics::{Covered, Moments, Running, STATISTICS};
use crate::names::abridge;

/// A row is a summary if a table of samples would hold such a match less often than this.
const CHANCE: f64 = 0.002;
/// The same for a row that follows a total, where a summary is to be expected.
const CHANCE_BESIDE: f64 = 0.1;
/// The most rows of statistics that stand together at one end of a table.
const FOOTER_ROWS: usize = 6;
/// The most groups that a total of subtotals covers, short of all.
const GROUPS: usize = 64;
/// The most columns of words whose levels are tried as groups.
const GROUPINGS: usize = 4;

pub(super) fn leave_out(sheet: &mut Sheet, settings: &DataSettings, description: &mut Description) {
    let measured = sheet.columns.iter().filter(|column| {
        let is_counts = settings.counts.as_ref() == Some(&column.name);
        (column.is_variable || is_counts) && !column.name.is_empty() && !is_identifier(&column.name)
    });
    let columns = measured.map(|column| &column.cells);
    let columns = Vec::from_iter(columns.filter(|cells| cells.numbers().next().is_some()));
    if settings.keep_summaries || columns.is_empty() {
        return;
    }
    // A summary holds some number that no other row has, so categories cost nothing to search.
    let mut is_candidate = vec![false; sheet.rows()];
    columns.iter().flat_map(|cells| cells.lone_rows()).for_each(|row| is_candidate[row] = true);
    if !is_candidate.contains(&true) {
        return;
    }
    let mut search =
        Search { columns: &columns, is_candidate, is_summary: vec![false; sheet.rows()] };
    let rows = Vec::from_iter(0..sheet.rows());
    let groupings = sheet.columns.iter().map(|column| &column.cells).filter(|cells| {
        cells.entry_count() <= GROUPS.min(cells.rows() / 2 + 1) && cells.words().next().is_some()
    });
    let groupings = Vec::from_iter(groupings.take(GROUPINGS));
    for file in rows.chunk_by(|&a, &b| sheet.places.file_of(a) == sheet.places.file_of(b)) {
        search.after_groups(file);
        groupings.iter().for_each(|grouping| search.by_level(file, grouping));
        search.at_the_end(&search.samples(file));
        let upwards = Vec::from_iter(file.iter().rev().copied());
        search.after_groups(&upwards);
        search.at_the_end(&search.samples(&upwards));
        search.among_the_rest(&search.samples(file));
    }
    let Search { is_summary, .. } = search;
    let places = abridge(flagged(&is_summary).iter().map(|&row| sheet.places.row(row).to_string()));
    if !places.is_empty() {
        description.notes.push(format!(
            "left out as sums, means or spreads of other rows (`keep_summaries` overrides): {places}"
        ));
        sheet.keep(&Vec::from_iter(is_summary.iter().map(|is| !is)));
    }
}

struct Search<'a> {
    columns: &'a [&'a Cells],
    is_candidate: Vec<bool>,
    is_summary: Vec<bool>,
}

impl Search<'_> {
    fn samples(&self, rows: &[usize]) -> Vec<usize> {
        rows.iter().copied().filter(|&row| !self.is_summary[row]).collect()
    }

    /// The columns in which a row has a number, with that number.
    fn numbers(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let numbers = self.columns.iter().map(move |cells| cells.meaning_at(row).number());
        numbers.enumerate().filter_map(|(column, number)| Some((column, number?)))
    }

    /// Whether `chance` is too small to have come up in one of the rows.
    fn is_telling(&self, chance: f64) -> bool {
        chance * (self.is_summary.len() as f64) < CHANCE
    }

    /// Whether each number of a row is the sum or the mean of what `covered` gives for its column.
    /// Among sums, one may be something else, such as a ratio.
    fn is_total(&self, row: usize, mut covered: impl FnMut(usize) -> Moments) -> bool {
        let (mut as_sums, mut as_means, mut matches, mut misses) = (1.0, 1.0, 0, 0);
        for (column, x) in self.numbers(row) {
            let moments = covered(column);
            if let Some(chance) = moments.chance_as_sum(x) {
                (as_sums, matches) = (as_sums * chance, matches + 1);
            } else if let Some(chance) = moments.chance_as_mean(x) {
                (as_means, matches) = (as_means * chance, matches + 1);
            } else if misses == 0 {
                misses = 1;
            } else {
                return false;
            }
        }
        // The middle of an even scale is the mean of the rest, so one mean shows nothing.
        let chance = if misses == 0 && matches > 1 { as_sums * as_means } else { as_sums };
        matches > 2 * misses && self.is_telling(chance)
    }

    /// For each of `rows`, for as long as it holds one statistic of `covered` in every column, the
    /// chance of that.
    fn statistics(&self, rows: &[usize], covered: &[usize]) -> Vec<f64> {
        let columns = Vec::from_iter(self.columns.iter().map(|_| OnceCell::new()));
        let column =
            |at: usize| columns[at].get_or_init(|| Covered::new(self.columns[at], covered));
        let chance = |&row: &usize| {
            let of = |statistic| -> Option<f64> {
                self.numbers(row).map(|(at, x)| column(at).chance(x, statistic)).product()
            };
            let chances = (0..STATISTICS).filter_map(of);
            chances.reduce(f64::min).filter(|_| self.numbers(row).count() >= 2)
        };
        rows.iter().map_while(chance).collect()
    }

    /// Marks the first of `rows` as a total of `covered`, and the next ones for as long as they are
    /// statistics of the same. Returns how many it marked.
    fn mark(&mut self, rows: &[usize], covered: &[usize]) -> usize {
        let beside = self.statistics(&rows[1..], &self.samples(covered));
        let marked = 1 + beside.iter().take_while(|&&chance| chance < CHANCE_BESIDE).count();
        rows[..marked].iter().for_each(|&row| self.is_summary[row] = true);
        marked
    }

    /// Finds, among the last of `rows`, the totals of those that share a level of `grouping`.
    fn by_level(&mut self, rows: &[usize], grouping: &Cells) {
        let mut groups = vec![Vec::new(); grouping.entry_count()];
        rows.iter().for_each(|&row| groups[grouping.entry_of(row)].push(row));
        let mut running = Vec::from_iter(groups.iter().map(|g| Running::new(self.columns, g)));
        for at in rows.len().saturating_sub(GROUPS)..rows.len() {
            for (group, running) in groups.iter().zip(&mut running) {
                let (row, above) = (rows[at], group.partition_point(|&other| other < rows[at]));
                let covered = |column| running.before(above, column, &self.is_summary);
                if self.is_candidate[row] && !self.is_summary[row] && self.is_total(row, covered) {
                    self.mark(&rows[at..], &group[..above]);
                }
            }
        }
    }

    /// Finds the totals that follow their rows in `order`.
    fn after_groups(&mut self, order: &[usize]) {
        let mut running = Running::new(self.columns, order);
        // Where each group starts, and the moments of all that comes before it.
        let mut groups = vec![(0, vec![Moments::default(); self.columns.len()])];
        for (at, &row) in order.iter().enumerate() {
            if self.is_summary[row] || !self.is_candidate[row] {
                continue;
            }
            let recent = if at > 0 && self.is_summary[order[at - 1]] { GROUPS } else { 1 };
            let all = groups.first().filter(|_| groups.len() > recent);
            let found = groups.iter().rev().take(recent).chain(all).find(|(_, earlier)| {
                self.is_total(row, |column| {
                    running.before(at, column, &self.is_summary).without(earlier[column])
                })
            });
            let Some(&(start, _)) = found else { continue };
            let end = at + self.mark(&order[at..], &order[start..at]);
            groups.push((
                end,
                (0..self.columns.len()).map(|c| running.before(at, c, &self.is_summary)).collect(),
            ));
        }
    }

    /// Finds the statistics that end `rows`, in any order.
    fn at_the_end(&mut self, rows: &[usize]) {
        for size in (1..=FOOTER_ROWS.min(rows.len().saturating_sub(2))).rev() {
            let (samples, footer) = rows.split_at(rows.len() - size);
            if !footer.iter().any(|&row| self.is_candidate[row]) {
                return;
            }
            let chances = self.statistics(footer, samples);
            if chances.len() == size && chances.iter().any(|&chance| self.is_telling(chance)) {
                footer.iter().for_each(|&row| self.is_summary[row] = true);
                return;
            }
        }
    }

    /// Finds a total that sorting has moved in among its rows.
    fn among_the_rest(&mut self, rows: &[usize]) {
        let totals = Vec::from_iter(self.columns.iter().map(|_| OnceCell::new()));
        let number = |column: usize, row| self.columns[column].meaning_at(row).number();
        let total = |column: usize| {
            *totals[column]
                .get_or_init(|| Moments::of(rows.iter().filter_map(|&r| number(column, r))))
        };
        let found = rows.iter().copied().filter(|&row| self.is_candidate[row]).find(|&row| {
            self.is_total(row, |column| total(column).without(Moments::of(number(column, row))))
        });
        if let Some(row) = found {
            self.is_summary[row] = true;
        }
    }
}
