//! Sorting rows into the cells of a contingency table, in memory that follows the rows.

use hashbrown::HashMap;
use multiversion::multiversion;

/// Rows take turns among this many counters for each cell, so that a run of rows in one cell need
/// not wait for one counter.
const WAYS: usize = 4;

/// A categorical column.
#[derive(Clone, Copy)]
pub(crate) struct Factor<'a> {
    pub levels: usize,
    pub codes: &'a [u8],
}

/// The cell of each row. Cells are numbered arithmetically while that is compact, and renumbered
/// to those that occur when it is not.
pub(crate) struct Cells {
    indices: Vec<u32>,
    /// Every index is below this.
    bound: usize,
    possible: f64,
}

/// Rows sorted by the occupied cells of a family: by their parents' cell, then by the child.
pub(crate) struct Groups {
    pub rows: Vec<u32>,
    /// Each cell's range of `rows`, with the index of its parents' cell.
    pub cells: Vec<(std::ops::Range<usize>, usize)>,
}

impl Cells {
    pub fn of<'a>(rows: usize, factors: impl IntoIterator<Item = Factor<'a>>) -> Self {
        let mut cells = Self { indices: vec![0; rows], bound: 1, possible: 1.0 };
        factors.into_iter().for_each(|factor| cells.split(factor));
        cells
    }

    /// The number of cells, occupied or not.
    pub fn possible(&self) -> f64 {
        self.possible
    }

    /// Divides every cell by one more factor.
    pub fn split(&mut self, factor: Factor<'_>) {
        self.possible *= factor.levels as f64;
        if self.bound as u64 * factor.levels as u64 > u64::from(u32::MAX) {
            self.renumber();
        }
        append_digit(&mut self.indices, factor.levels as u32, factor.codes);
        self.bound *= factor.levels;
    }

    /// Each row's cell, and a bound on the cells that is not much above the number of rows.
    pub fn indices(&mut self) -> (&[u32], usize) {
        self.compact(1);
        (&self.indices, self.bound)
    }

    /// The total weight in each cell. Empty cells may be left out.
    pub fn counts(&mut self, weights: &[u8]) -> Vec<u32> {
        let (indices, bound) = self.indices();
        let mut counts = vec![0; bound];
        for (&cell, &weight) in indices.iter().zip(weights) {
            counts[cell as usize] += u32::from(weight);
        }
        counts
    }

    /// Sorts the rows that have any weight by cell and, within each, by `child`.
    pub fn group(mut self, child: Factor<'_>, weights: &[u8]) -> Groups {
        self.compact(child.levels);
        self.split(child);
        let ways = if self.bound * WAYS * WAYS < weights.len() { WAYS } else { 1 };
        spread(&mut self.indices, weights, ways as u32);
        let mut next = vec![0_u32; (1 + self.bound) * ways];
        self.indices.iter().for_each(|&slot| next[slot as usize] += 1);
        let mut end = 0;
        for size in &mut next {
            (*size, end) = (end, end + *size);
        }
        let mut rows = vec![0; weights.len()];
        for (row, &slot) in (0..).zip(&self.indices) {
            let place = &mut next[slot as usize];
            rows[*place as usize] = row;
            *place += 1;
        }
        let end = |cell: usize| next[cell * ways + ways - 1] as usize;
        let occupied = (0..self.bound).filter(|&cell| end(cell) < end(cell + 1));
        let cells = occupied.map(|cell| (end(cell)..end(cell + 1), cell / child.levels)).collect();
        Groups { rows, cells }
    }

    /// Renumbers if a table with `width` slots for each cell would be mostly empty.
    fn compact(&mut self, width: usize) {
        if self.bound * width > 8 * self.indices.len() + 256 {
            self.renumber();
        }
    }

    fn renumber(&mut self) {
        let mut numbers = HashMap::with_capacity(self.indices.len().min(self.bound));
        for index in &mut self.indices {
            let fresh = numbers.len() as u32;
            *index = *numbers.entry(*index).or_insert(fresh);
        }
        self.bound = numbers.len().max(1);
    }
}

#[multiversion(targets = "simd")]
fn append_digit(indices: &mut [u32], base: u32, digits: &[u8]) {
    for (index, &digit) in indices.iter_mut().zip(digits) {
        *index = *index * base + u32::from(digit);
    }
}

/// Turns cells into their counters, of which the first `ways` take the rows of no weight. `ways`
/// is a power of two.
#[multiversion(targets = "simd")]
fn spread(indices: &mut [u32], weights: &[u8], ways: u32) {
    for (row, (index, &weight)) in indices.iter_mut().zip(weights).enumerate() {
        *index = if weight > 0 { *index + 1 } else { 0 } * ways + (row as u32 & (ways - 1));
    }
}
