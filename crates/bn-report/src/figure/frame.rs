//! What surrounds every drawing: title, stamp, legend and notes.

use maud::{Markup, html};

use super::legend::{self, Key};
use super::palette::{INK, MUTED, WARNING};
use super::svg::{Anchor, FONT_SIZE, Px, largest, shifted, text, text_width, translation};

const MARGIN: f64 = 10.0;
const HEADING_HEIGHT: f64 = 24.0;
const NOTE_HEIGHT: f64 = 18.0;
/// How much wider than ordinary text a heading is.
const HEADING_STRETCH: f64 = 1.2;

/// A finished drawing.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) body: Markup,
    pub(super) title: Option<String>,
    pub(super) stamp: Option<String>,
    pub(super) keys: Vec<Key>,
    /// What the reader must know about what was left out.
    pub(super) notes: Vec<String>,
    pub(super) shrunk: bool,
}

impl Figure {
    /// Sets the heading above the drawing.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Marks the figure, at its top right, with a warning such as "Simulated data".
    pub fn stamp(mut self, stamp: impl Into<String>) -> Self {
        self.stamp = Some(stamp.into());
        self
    }

    /// Adds a line, under the stamp, that the figure needs in order to be read on its own.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Stamps it with a run's own mark, if any, and with the run's being unfinished.
    pub fn stamp_run(self, stamp: Option<&str>, is_finished: bool) -> Self {
        let marks =
            Vec::from_iter(stamp.into_iter().chain((!is_finished).then_some("Unfinished run")));
        if marks.is_empty() { self } else { self.stamp(marks.join(" · ")) }
    }

    /// Arranges figures in rows of `columns`, each under its own title, above one legend.
    ///
    /// For charts use [`Chart::grid`](super::Chart::grid), which also matches their colours.
    pub fn grid(panels: &[Figure], columns: usize) -> Self {
        const GAP: f64 = 14.0;
        let columns = columns.clamp(1, panels.len().max(1));
        let column_width =
            |column| largest(panels.iter().skip(column).step_by(columns).map(Self::panel_width));
        let mut grid = Self::default();
        for row in panels.chunks(columns) {
            let titled = row.iter().any(|panel| panel.title.is_some());
            let heading = if titled { HEADING_HEIGHT } else { 0.0 };
            let mut left = 0.0;
            for (column, panel) in row.iter().enumerate() {
                let drawn = panel.titled_body(column_width(column), heading);
                grid.body.0.push_str(&shifted((left, grid.height), &drawn).0);
                grid.width = grid.width.max(left + column_width(column));
                left += column_width(column) + GAP;
                grid.add_keys(panel.keys.iter().cloned());
                grid.notes.extend_from_slice(&panel.notes);
                grid.stamp = grid.stamp.or_else(|| panel.stamp.clone());
                grid.shrunk |= panel.shrunk;
            }
            grid.height += heading + largest(row.iter().map(|panel| panel.height)) + GAP;
        }
        grid.height = (grid.height - GAP).max(0.0);
        grid
    }

    /// The figure as an SVG document, which is also valid inside HTML.
    pub fn svg(&self) -> String {
        let lines = self.notes.iter().chain(&self.stamp).map(|line| 1.1 * text_width(line));
        let width = largest(lines.chain(self.keys.iter().map(Key::width))).max(self.panel_width());
        let note_top =
            |index: usize| (usize::from(self.stamp.is_some()) + index) as f64 * NOTE_HEIGHT;
        let body_top = note_top(self.notes.len());
        let heading = if self.title.is_some() { HEADING_HEIGHT } else { 0.0 };
        let legend_top = body_top + heading + self.height;
        let (legend, legend_height) = legend::draw(&self.keys, width);
        let outer = (Px(width + 2.0 * MARGIN), Px(legend_top + legend_height + 2.0 * MARGIN));
        let content = html! {
            @if let Some(stamp) = &self.stamp {
                g fill=(WARNING) font-weight="bold" { (text((width, 5.0), Anchor::End, stamp)) }
            }
            @for (index, note) in self.notes.iter().enumerate() {
                g.note fill=(MUTED) { (text((width, note_top(index) + 5.0), Anchor::End, note)) }
            }
            g.drawing transform=(translation((0.0, body_top))) { (self.titled_body(width, heading)) }
            g.legend transform=(translation((0.0, legend_top))) { (legend) }
        };
        let document = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(outer.0) height=(outer.1)
                viewBox={ "0 0 " (outer.0) " " (outer.1) } fill=(INK) font-size=(Px(FONT_SIZE))
                font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" {
                rect width="100%" height="100%" fill="#fff" {}
                (shifted((MARGIN, MARGIN), &content))
            }
        };
        document.into_string()
    }

    /// Whether the drawing was scaled down to fit, so that a reader may want to zoom in.
    pub(crate) fn is_shrunk(&self) -> bool {
        self.shrunk
    }

    /// Whether the drawing is several screens high, so that a page should scroll it in a box.
    pub(crate) fn is_tall(&self) -> bool {
        self.height > 2_400.0
    }

    /// Scales the drawing down to at most `width`. The frame keeps its size and stays legible.
    pub(super) fn shrink_to(mut self, width: f64) -> Self {
        if self.width > width {
            let scale = width / self.width;
            self.body = html! { g transform=(format!("scale({scale:.5})")) { (self.body) } };
            (self.width, self.height, self.shrunk) = (width, self.height * scale, true);
        }
        self
    }

    /// Adds to the legend the keys whose labels are new to it.
    pub(super) fn add_keys(&mut self, keys: impl IntoIterator<Item = Key>) {
        for key in keys {
            if self.keys.iter().all(|known| known.label != key.label) {
                self.keys.push(key);
            }
        }
    }

    fn panel_width(&self) -> f64 {
        self.width.max(HEADING_STRETCH * self.title.as_deref().map_or(0.0, text_width))
    }

    fn titled_body(&self, width: f64, heading: f64) -> Markup {
        html! {
            @if let Some(title) = &self.title {
                g font-size="13" font-weight="bold" { (text((width / 2.0, 10.0), Anchor::Middle, title)) }
            }
            (shifted(((width - self.width) / 2.0, heading), &self.body))
        }
    }
}
