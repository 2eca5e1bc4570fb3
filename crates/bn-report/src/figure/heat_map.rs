//! Edge probabilities as a matrix of shades, on a fixed scale from 0 to 1.

use maud::{Markup, html};

use super::frame::Figure;
use super::labels::labels;
use super::palette::{GRID, MUTED, shade};
use super::svg::{Anchor, Path, Px, largest, shifted, text, text_width, turned_text};

/// The number of shades above white. All cells of a shade share one path.
const LEVELS: u8 = 50;
/// The most shaded cells to draw, which keeps the file under about half a megabyte.
const MAX_SHADED: usize = 40_000;
const MAX_WIDTH: f64 = 900.0;

/// Draws a square, row-major matrix of probabilities whose rows are parents and columns children.
///
/// Where more than 40,000 cells are shaded, blocks of cells show their largest value.
///
/// # Panics
/// If the matrix does not have one row and one column for each name.
pub fn heat_map(names: &[String], probability: &[f64]) -> Figure {
    assert_eq!(probability.len(), names.len().pow(2), "the matrix must match the names");
    let shades = (1..)
        .map(|block| Shades::pool(probability, names.len(), block))
        .find(|shades| shades.levels.iter().filter(|&&level| level > 0).count() <= MAX_SHADED)
        .expect("large enough blocks leave one cell");
    let labels = labels(names);
    let cell = (380.0 / names.len() as f64).clamp(14.0, 36.0).round();
    let side = cell * names.len() as f64;
    let margin = largest(labels.iter().map(|label| text_width(label))) + 8.0;
    let mut grid = Path::default();
    for line in (1..names.len()).map(|index| index as f64 * cell) {
        grid.push('M', &[(0.0, line), (side, line)]).push('M', &[(line, 0.0), (line, side)]);
    }
    let ticks = || (0..).map(|index| (f64::from(index) + 0.5) * cell).zip(&labels);
    let cells = html! {
        path d=(grid) stroke=(GRID) fill="none" {}
        svg width=(Px(side)) height=(Px(side)) { (shades.draw(cell)) }
        rect.cells width=(Px(side)) height=(Px(side)) fill="none" stroke=(MUTED) {}
        g.names { @for (middle, label) in ticks() { (text((-6.0, middle), Anchor::End, label)) } }
        @for (middle, label) in ticks() { (turned_text((middle, -6.0), 90, Anchor::Start, label)) }
    };
    let (width, body) = (margin + side + 1.0, shifted((margin, margin), &cells));
    let mut figure =
        Figure { width, height: width, body, ..Figure::default() }.shrink_to(MAX_WIDTH);
    add_scale(&mut figure, margin / width);
    if shades.block > 1 {
        let block = shades.block;
        figure
            .notes
            .push(format!("Each block of {block} × {block} edges shows its most probable."));
    }
    figure
}

/// Adds the axis titles and the colour bar. The names take `label_share` of the figure's width.
fn add_scale(figure: &mut Figure, label_share: f64) {
    const TITLE: f64 = 22.0;
    const STEP: f64 = 3.0;
    let far = TITLE + figure.width;
    let near = TITLE + figure.width * label_share;
    let middle = (near + far) / 2.0;
    let bar_height = STEP * f64::from(LEVELS + 1);
    let bar = html! {
        @for level in 0..=LEVELS {
            rect y=(Px(STEP * f64::from(LEVELS - level))) width="12" height=(Px(STEP))
                fill=(level_shade(level)) shape-rendering="crispEdges" {}
        }
        rect width="12" height=(Px(bar_height)) fill="none" stroke=(MUTED) stroke-width="0.6" {}
        @for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
            (text((17.0, bar_height * (1.0 - tick)), Anchor::Start, &tick.to_string()))
        }
        (turned_text((54.0, bar_height / 2.0), 90, Anchor::Middle, "Edge probability"))
    };
    figure.body = html! {
        (text((middle, 7.0), Anchor::Middle, "To (child)"))
        (turned_text((7.0, middle), 90, Anchor::Middle, "From (parent)"))
        (shifted((TITLE, TITLE), &figure.body))
        (shifted((far + 18.0, near), &bar))
    };
    (figure.width, figure.height) = (far + 82.0, far.max(near + bar_height + 6.0));
}

fn level_shade(level: u8) -> String {
    shade(f64::from(level) / f64::from(LEVELS))
}

/// The shade of each square of `block` by `block` cells, row-major.
struct Shades {
    block: usize,
    side: usize,
    levels: Vec<u8>,
}

impl Shades {
    fn pool(probability: &[f64], variables: usize, block: usize) -> Self {
        let side = variables.div_ceil(block).max(1);
        let mut levels = vec![0; side * side];
        for (index, &value) in probability.iter().enumerate() {
            let level = ((value * f64::from(LEVELS) + 0.5) as u8).min(LEVELS);
            if level > 0 {
                let pooled =
                    &mut levels[index / variables / block * side + index % variables / block];
                *pooled = level.max(*pooled);
            }
        }
        Self { block, side, levels }
    }

    /// Draws each run of equal cells in a row as one stroke, a cell high.
    fn draw(&self, cell: f64) -> Markup {
        let mut paths: Vec<Path> = (0..=LEVELS).map(|_| Path::default()).collect();
        for (row, levels) in self.levels.chunks(self.side).enumerate() {
            let mut column = 0;
            for run in levels.chunk_by(u8::eq) {
                if run[0] > 0 {
                    paths[usize::from(run[0])].push_run(column, row, run.len());
                }
                column += run.len();
            }
        }
        html! {
            g transform={ "scale(" (Px(cell * self.block as f64)) ") translate(0 0.5)" } fill="none" {
                @for (level, path) in (0..).zip(&paths).filter(|(_, path)| !path.is_empty()) {
                    path d=(path) stroke=(level_shade(level)) {}
                }
            }
        }
    }
}
