//! Sorting rows into the cells of a contingency table, in memory that follows the rows.

use hashbrown::HashMap;
use multiversion::multiversion;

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

/// A row and the number of times that it occurs.
#[derive(Clone, Copy, Default)]
pub(crate) struct WeightedRow {
    pub row: u32,
    pub weight: u16,
}

/// Rows sorted by the occupied cells of a family: by their parents' cell, then by the child.
pub(crate) struct Groups {
    pub rows: Vec<WeightedRow>,
    /// Each cell's range of `rows`, with the ordinal of its parents' cell.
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

    /// Sorts the rows by cell and, within each, by `child`.
    pub fn group(mut self, child: Factor<'_>, weights: &[u8]) -> Groups {
        self.compact(child.levels);
        self.split(child);
        let mut next = vec![0_u32; self.bound];
        self.indices.iter().for_each(|&cell| next[cell as usize] += 1);
        let (mut cells, mut start, mut ordinal) = (Vec::new(), 0, 0);
        for sizes in next.chunks_mut(child.levels) {
            let before = start;
            for slot in sizes.iter_mut().filter(|size| **size > 0) {
                let size = std::mem::replace(slot, start as u32) as usize;
                cells.push((start..start + size, ordinal));
                start += size;
            }
            ordinal += usize::from(start > before);
        }
        let mut rows = vec![WeightedRow::default(); self.indices.len()];
        for (row, (&cell, &weight)) in (0..).zip(self.indices.iter().zip(weights)) {
            let slot = &mut next[cell as usize];
            rows[*slot as usize] = WeightedRow { row, weight: weight.into() };
            *slot += 1;
        }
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
