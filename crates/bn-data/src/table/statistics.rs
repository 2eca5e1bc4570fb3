//! How surely a number is a statistic of others, as a person would print it.

use super::cells::Cells;

#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        numbers.into_iter().fold(Self::default(), Self::with)
    }

    fn with(self, x: f64) -> Self {
        Self { count: self.count + 1.0, sum: self.sum + x, squares: self.squares + x * x }
    }

    pub fn without(self, part: Self) -> Self {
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
        let (error, deviation) = ((x - statistic).abs(), self.variance().sqrt());
        let place = last_place(x, error / (0.5 + slack)).filter(|_| self.count >= 2.0)?;
        if x == 0.0 {
            // Zero shows no last place, and is common in any column.
            return (error <= 0.2 * deviation).then_some(1.0);
        }
        // Among zeros, a copy of the only other number is also their sum.
        let is_copy = x * x == self.squares;
        let spread = deviation.max((x - self.mean()).abs());
        Some(if is_copy { 1.0 } else { (place.max(2.0 * error) / spread).min(1.0) })
    }

    pub fn chance_as_sum(self, x: f64) -> Option<f64> {
        let chance = self.chance(x, self.sum, self.count.sqrt())?;
        // By Chebyshev's bound, few samples lie as far out as a sum of many does.
        let as_far = self.variance() / (x - self.mean()).powi(2);
        Some(if self.count >= 8.0 && as_far < 0.01 { chance * as_far.max(1e-6) } else { chance })
    }

    pub fn chance_as_mean(self, x: f64) -> Option<f64> {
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
pub(super) struct Covered {
    numbers: Vec<f64>,
    moments: Moments,
    /// The sum, the mean, the count, four measures of spread, the extremes and the median.
    statistics: [f64; STATISTICS],
}

pub(super) const STATISTICS: usize = 11;

impl Covered {
    pub fn new(cells: &Cells, rows: &[usize]) -> Self {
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

    pub fn chance(&self, x: f64, statistic: usize) -> Option<f64> {
        let chance = match statistic {
            0 => self.moments.chance_as_sum(x)?,
            _ => self.moments.chance(x, self.statistics[statistic], 0.25)?,
        };
        let ties = self.numbers.iter().filter(|&&number| number == x).count();
        Some(chance.max(ties as f64 / self.moments.count))
    }
}

/// The moments of each column in the first so many of some rows. A column catches up only when it
/// is asked for, and most rows ask for two.
pub(super) struct Running<'a> {
    columns: &'a [&'a Cells],
    rows: &'a [usize],
    done: Vec<(usize, Moments)>,
}

impl<'a> Running<'a> {
    pub fn new(columns: &'a [&'a Cells], rows: &'a [usize]) -> Self {
        Self { columns, rows, done: vec![Default::default(); columns.len()] }
    }

    /// `end` must never fall. Rows whose flag in `skip` is set do not count.
    pub fn before(&mut self, end: usize, column: usize, skip: &[bool]) -> Moments {
        let (done, moments) = &mut self.done[column];
        let rows = self.rows[*done..end].iter().filter(|&&row| !skip[row]);
        let numbers = rows.filter_map(|&row| self.columns[column].meaning_at(row).number());
        (*moments, *done) = (numbers.fold(*moments, Moments::with), end);
        *moments
    }
}
