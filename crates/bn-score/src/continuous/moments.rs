//! Sums and sums of products of columns.

use multiversion::multiversion;

/// A block of rows from every column stays in the processor's cache.
const BLOCK: usize = 2048;

/// The sufficient statistics of a Gaussian model on some rows.
#[derive(Clone)]
pub(crate) struct Moments {
    pub rows: usize,
    pub sums: Vec<f64>,
    /// A symmetric matrix, row by row.
    pub products: Vec<f64>,
}

impl Moments {
    /// Of `rows` rows, given column by column.
    pub fn of(rows: usize, columns: &[impl AsRef<[f64]>]) -> Self {
        let mut moments = Self::none(columns.len());
        for start in (0..rows).step_by(BLOCK) {
            let range = start..rows.min(start + BLOCK);
            moments.add(range.len(), |column| &columns[column].as_ref()[range.clone()]);
        }
        moments
    }

    /// Of `rows`, whose `width` columns `block` makes a few rows at a time.
    pub fn in_blocks(
        rows: &[usize],
        width: usize,
        block: impl Fn(&[usize]) -> Vec<Vec<f64>>,
    ) -> Self {
        let mut moments = Self::none(width);
        for rows in rows.chunks(BLOCK) {
            let columns = block(rows);
            moments.add(rows.len(), |column| &columns[column]);
        }
        moments
    }

    fn none(width: usize) -> Self {
        Self { rows: 0, sums: vec![0.0; width], products: vec![0.0; width * width] }
    }

    fn add<'a>(&mut self, rows: usize, column: impl Fn(usize) -> &'a [f64]) {
        let width = self.sums.len();
        self.rows += rows;
        for i in 0..width {
            self.sums[i] += column(i).iter().sum::<f64>();
            for j in 0..=i {
                self.products[i * width + j] += dot(column(i), column(j));
                self.products[j * width + i] = self.products[i * width + j];
            }
        }
    }

    /// These moments less those of some of their rows.
    pub fn without(&self, part: &Self) -> Self {
        let minus = |all: &[f64], part: &[f64]| all.iter().zip(part).map(|(a, b)| a - b).collect();
        Self {
            rows: self.rows - part.rows,
            sums: minus(&self.sums, &part.sums),
            products: minus(&self.products, &part.products),
        }
    }

    /// The sum of products of columns `i` and `j` about their means.
    pub fn scatter(&self, i: usize, j: usize) -> f64 {
        let mean = self.sums[j] / self.rows.max(1) as f64;
        self.products[i * self.sums.len() + j] - self.sums[i] * mean
    }
}

/// The fixed lanes let this vectorise, and make it round alike on every processor.
#[multiversion(targets = "simd")]
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    const LANES: usize = 16;
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in first.iter().zip(second) {
        (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    for (sum, (a, b)) in sums.iter_mut().zip(first_rest.iter().zip(second_rest)) {
        *sum += a * b;
    }
    (0..LANES / 4).map(|i| (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12])).sum()
}
