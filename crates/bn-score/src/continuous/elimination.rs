//! Regressing variables on one another through a Cholesky factor, one regressor at a time.

/// The state of a symmetric matrix after some of its variables have been regressed out.
pub(crate) struct Elimination<F> {
    /// An entry of the original matrix.
    entry: F,
    /// One row of the factor for each eliminated variable.
    factor: Vec<f64>,
    /// What is left of the diagonal.
    pub residuals: Vec<f64>,
}

impl<F: Fn(usize, usize) -> f64> Elimination<F> {
    pub fn new(width: usize, entry: F) -> Self {
        let residuals = (0..width).map(|index| entry(index, index)).collect();
        Self { entry, factor: Vec::with_capacity(4 * width), residuals }
    }

    /// What is left of row `index`.
    pub fn residual_row(&self, index: usize) -> Vec<f64> {
        let width = self.residuals.len();
        let mut row: Vec<f64> = (0..width).map(|other| (self.entry)(index, other)).collect();
        for earlier in self.factor.chunks_exact(width) {
            row.iter_mut().zip(earlier).for_each(|(value, other)| *value -= earlier[index] * other);
        }
        row
    }

    /// What is left of one entry.
    pub fn residual(&self, i: usize, j: usize) -> f64 {
        let explained = self.factor.chunks_exact(self.residuals.len()).map(|row| row[i] * row[j]);
        (self.entry)(i, j) - explained.sum::<f64>()
    }

    /// Regresses `index` out of every variable, taking its own residual to be `pivot`.
    pub fn eliminate(&mut self, index: usize, pivot: f64) {
        let scale = pivot.sqrt().recip();
        for (value, residual) in self.residual_row(index).into_iter().zip(&mut self.residuals) {
            self.factor.push(value * scale);
            *residual -= (value * scale).powi(2);
        }
    }
}
