//! The numbers behind a heat map, in a form that the page's script reads.

use maud::Render;

/// The most cells whose numbers a page holds, which is about 200 kB.
const MAX_CELLS: usize = 40_000;

/// The larger cells of a matrix of probabilities, in thousandths.
pub(super) struct CellValues {
    /// Cells below this are left out.
    pub least: u16,
    /// For each cell, how many places it lies after the one before and then its value, each
    /// followed by a space.
    pub encoded: String,
}

impl CellValues {
    pub fn new(matrix: &[f64]) -> Self {
        let cells = matrix.iter().map(|value| (value * 1e3 + 0.5) as u16).enumerate();
        let cells = Vec::from_iter(cells.filter(|&(_, value)| value > 0));
        let reaching = |least| cells.iter().filter(move |&&(_, value)| value >= least);
        let mut floors = [1, 2, 5, 10, 20, 50, 100, 200].into_iter();
        let least = floors.find(|&least| reaching(least).count() <= MAX_CELLS).unwrap_or(500);
        let (mut encoded, mut last) = (String::new(), 0);
        for &(index, value) in reaching(least) {
            for number in [index - last, value.into()] {
                number.render_to(&mut encoded);
                encoded.push(' ');
            }
            last = index;
        }
        Self { least, encoded }
    }
}
