//! The totals, means and spreads that people add to a table, known by their numbers alone.

use std::cell::OnceCell;

use super::cells::Cells;
use super::description::Description;
use super::labels::is_identifier;
use super::settings::DataSettings;
use super::sheet::{Sheet, flagged};
use crate::names::abridge;

/// A row is a summary if a table of samples would hold such a match less often than this.
const CHANCE: f64 = 0.002;
/// The same for a row that follows a total, where a summary is to be expected.
const CHANCE_BESIDE: f64 = 0.1;
/// The most rows of statistics that stand together at one end of a table.
const FOOTER_ROWS: usize = 6;
/// The most groups that a total of subtotals covers, short of all.
const GROUPS: usize = 64;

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
    let mut search = Search { columns, is_candidate, is_summary: vec![false; sheet.rows()] };
    let rows = Vec::from_iter(0..sheet.rows());
    for file in rows.chunk_by(|&a, &b| sheet.places.file_of(a) == sheet.places.file_of(b)) {
        for order in [file.to_vec(), file.iter().rev().copied().collect()] {
            search.after_groups(&order);
            search.at_the_end(&search.samples(&order));
        }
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

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        numbers.into_iter().fold(Self::default(), Self::with)
    }

    fn with(self, x: f64) -> Self {
        Self { count: self.count + 1.0, sum: self.sum + x, squares: self.squares + x * x }
    }

    fn without(self, part: Self) -> Self {
        let squares = self.squares - part.squares;
        Self { count: self.count - part.count, sum: self.sum - part.sum, squares }
    }

    fn mean(self) -> f64 {
        self.sum / self.count
    }

    fn variance(self) -> f64 {
        ((self.squares - self.sum * self.mean()) / (self.count - 1.0)).max(0.0)
    }

    /// If `x` is `statistic` as printed, the chance that a sample would come as close. Rounding
    /// the cells may have moved the statistic by `slack` units of the last place.
    fn chance(self, x: f64, statistic: f64, slack: f64) -> Option<f64> {
        let error = (x - statistic).abs();
        let place = last_place(x, error / (0.5 + slack)).filter(|_| self.count >= 2.0)?;
        let spread = self.variance().sqrt().max((x - self.mean()).abs());
        // Zeros are common, and so is a copy of the only other number among them.
        Some(if x == 0.0 || x * x == self.squares {
            1.0
        } else {
            (place.max(2.0 * error) / spread).min(1.0)
        })
    }

    fn chance_as_sum(self, x: f64) -> Option<f64> {
        self.chance(x, self.sum, self.count.sqrt())
    }

    fn chance_as_mean(self, x: f64) -> Option<f64> {
        self.chance(x, self.mean(), self.count.sqrt().recip())
    }
}

/// The unit of the last digit of `x`, up to the ninth, unless it is below `least`.
fn last_place(x: f64, least: f64) -> Option<f64> {
    let mut place = (1e-9 * x.abs()).max(1.0);
    while place >= least {
        let digits = x.abs() / place;
        if digits > 1e8 || (digits - (digits + 0.5) as u32 as f64).abs() <= 1e-9 * digits {
            return Some(place);
        }
        place /= 10.0;
    }
    None
}

/// The numbers of one column in the rows that a summary would cover.
struct Covered {
    numbers: Vec<f64>,
    moments: Moments,
    /// The sum, the mean, the count, four measures of spread, the extremes and the median.
    statistics: [f64; STATISTICS],
}

const STATISTICS: usize = 11;

impl Covered {
    fn new(cells: &Cells, rows: &[usize]) -> Self {
        let mut numbers = Vec::from_iter(rows.iter().filter_map(|&r| cells.meaning_at(r).number()));
        let moments @ Moments { count, sum, .. } = Moments::of(numbers.iter().copied());
        let (variance, mean) = (moments.variance(), moments.mean());
        let [mut lowest, mut highest, mut median] = [f64::NAN; 3];
        if !numbers.is_empty() {
            let (middle, is_even) = (numbers.len() / 2, numbers.len() % 2 == 0);
            let (below, &mut upper, above) = numbers.select_nth_unstable_by(middle, f64::total_cmp);
            let lower = below.iter().copied().reduce(f64::max).filter(|_| is_even);
            median = upper.midpoint(lower.unwrap_or(upper));
            lowest = below.iter().copied().fold(upper, f64::min);
            highest = above.iter().copied().fold(upper, f64::max);
        }
        let [sd, sem, population_sd] =
            [1.0, 1.0 / count, 1.0 - 1.0 / count].map(|factor| (factor * variance).sqrt());
        let range = highest - lowest;
        let statistics =
            [sum, mean, count, sd, sem, population_sd, variance, lowest, highest, median, range];
        Self { numbers, moments, statistics }
    }

    fn chance(&self, x: f64, statistic: usize) -> Option<f64> {
        let slack = if statistic == 0 { self.moments.count.sqrt() } else { 0.5 };
        let chance = self.moments.chance(x, self.statistics[statistic], slack)?;
        let ties = self.numbers.iter().filter(|&&number| number == x).count();
        Some(chance.max(ties as f64 / self.moments.count))
    }
}

struct Search<'a> {
    columns: Vec<&'a Cells>,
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
        let chance = if misses == 0 { as_sums * as_means } else { as_sums };
        matches >= 2 + misses && self.is_telling(chance)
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

    /// Finds the totals that follow their rows in `order`, and the statistics that follow those.
    fn after_groups(&mut self, order: &[usize]) {
        // A column's running moments catch up only when asked for, and most rows ask for two.
        let mut running = vec![(0, Moments::default()); self.columns.len()];
        let mut before = |search: &Self, column: usize, end: usize| {
            let (done, moments) = &mut running[column];
            let rows = order[*done..end].iter().filter(|&&row| !search.is_summary[row]);
            let numbers = rows.filter_map(|&row| search.columns[column].meaning_at(row).number());
            (*moments, *done) = (numbers.fold(*moments, Moments::with), end);
            *moments
        };
        // Where each group starts, and the moments of all that comes before it.
        let mut groups = vec![(0, vec![Moments::default(); self.columns.len()])];
        for (at, &row) in order.iter().enumerate() {
            if self.is_summary[row] || !self.is_candidate[row] {
                continue;
            }
            let recent = if at > 0 && self.is_summary[order[at - 1]] { GROUPS } else { 1 };
            let all = groups.first().filter(|_| groups.len() > recent);
            let found = groups.iter().rev().take(recent).chain(all).find(|(_, earlier)| {
                self.is_total(row, |column| before(self, column, at).without(earlier[column]))
            });
            let Some(&(start, _)) = found else { continue };
            let beside = self.statistics(&order[at + 1..], &self.samples(&order[start..at]));
            let end = at + 1 + beside.iter().take_while(|&&chance| chance < CHANCE_BESIDE).count();
            order[at..end].iter().for_each(|&row| self.is_summary[row] = true);
            groups.push((end, (0..self.columns.len()).map(|c| before(self, c, at)).collect()));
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
