//! Regressing variables on one another through a Cholesky factor, one regressor at a time.

use multiversion::multiversion;

/// Room is made for this many rows at once.
const USUAL_ROWS: usize = 12;

/// The state of a symmetric matrix after some of its variables have been regressed out.
pub(crate) struct Elimination<F> {
    /// An entry of the original matrix.
    entry: F,
    /// One row of the factor for each eliminated variable, and perhaps a residual row.
    rows: Vec<f64>,
    eliminated: usize,
    /// What is left of the diagonal.
    pub residuals: Vec<f64>,
}

impl<F: Fn(usize, usize) -> f64> Elimination<F> {
    pub fn new(width: usize, entry: F) -> Self {
        let residuals = (0..width).map(|index| entry(index, index)).collect();
        Self {
            entry,
            rows: Vec::with_capacity(width * width.min(USUAL_ROWS)),
            eliminated: 0,
            residuals,
        }
    }

    /// What is left of row `index`.
    pub fn residual_row(&mut self, index: usize) -> &mut [f64] {
        let width = self.residuals.len();
        self.rows.truncate(self.eliminated * width);
        self.rows.extend((0..width).map(|other| (self.entry)(index, other)));
        let (factor, row) = self.rows.split_at_mut(self.eliminated * width);
        subtract_explained(row, factor, index);
        row
    }

    /// What is left of one entry.
    pub fn residual(&self, i: usize, j: usize) -> f64 {
        let factor = self.rows.chunks_exact(self.residuals.len()).take(self.eliminated);
        let explained = factor.map(|row| row[i] * row[j]);
        (self.entry)(i, j) - explained.sum::<f64>()
    }

    /// Regresses `index` out of every variable, taking its own residual to be `pivot`.
    pub fn eliminate(&mut self, index: usize, pivot: f64) {
        let scale = pivot.sqrt().recip();
        self.residual_row(index);
        let row = &mut self.rows[self.eliminated * self.residuals.len()..];
        for (value, residual) in row.iter_mut().zip(&mut self.residuals) {
            *value *= scale;
            *residual -= *value * *value;
        }
        self.eliminated += 1;
    }
}

#[multiversion(targets = "simd")]
fn subtract_explained(row: &mut [f64], factor: &[f64], index: usize) {
    for earlier in factor.chunks_exact(row.len()) {
        let loading = earlier[index];
        row.iter_mut().zip(earlier).for_each(|(value, other)| *value -= loading * other);
    }
}
