//! The rectangle in which data is drawn, and the axes around it.

use maud::{Markup, html};

use super::axis::Scale;
use crate::figure::palette::{GRID, INK};
use crate::figure::svg::{Anchor, Path, Point, largest, text, text_width, turned_text};

const TICK: f64 = 4.0;
const TITLE_ROOM: f64 = 20.0;

/// Maps data to pixels, from (0, 0) at the top left of the plotting area.
pub(super) struct Plot {
    pub x: Scale,
    pub y: Scale,
    pub width: f64,
    pub height: f64,
    /// Whether y holds categories, which run downwards and make intervals horizontal.
    pub sideways: bool,
}

/// The room that the axes take around the plotting area.
pub(super) struct Margins {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Plot {
    pub fn across(&self, x: f64) -> f64 {
        self.x.fraction(x) * self.width
    }

    pub fn down(&self, y: f64) -> f64 {
        self.height * if self.sideways { self.y.fraction(y) } else { 1.0 - self.y.fraction(y) }
    }

    /// The pixels of the points that have a place on these axes.
    pub fn visible(&self, points: impl Iterator<Item = Point>) -> impl Iterator<Item = Point> {
        points
            .map(|(x, y)| (self.across(x), self.down(y)))
            .filter(|(x, y)| x.is_finite() && y.is_finite())
    }

    /// The pixel of an interval's end, which runs off the plot if it is unbounded.
    pub fn clamped(&self, (x, y): Point) -> Option<Point> {
        const FAR: f64 = 1e4;
        let (x, y) = (self.across(x).clamp(-FAR, FAR), self.down(y).clamp(-FAR, FAR));
        (!x.is_nan() && !y.is_nan()).then_some((x, y))
    }

    /// Draws the grid, the axes and their titles.
    pub fn axes(&self, x_title: &str, y_title: &str) -> (Markup, Margins) {
        let widest =
            |scale: &Scale| largest(scale.ticks.iter().map(|(_, label)| text_width(label)));
        let room = |title: &str| if title.is_empty() { 0.0 } else { TITLE_ROOM };
        let spacing = self.width / self.x.ticks.len() as f64;
        let slanted = widest(&self.x) + 4.0 > spacing;
        let slant = if slanted { 0.72 * widest(&self.x) } else { 0.0 };
        let overhang = (text_width(x_title) - self.width) / 2.0;
        let margins = Margins {
            left: (widest(&self.y) + 10.0 + room(y_title))
                .max(slant - spacing / 2.0)
                .max(overhang)
                .max(50.0),
            right: overhang.max(16.0),
            bottom: 22.0 + slant + room(x_title),
        };
        let mut grid = Path::default();
        let mut spines =
            Path::through(&[(0.0, 0.0), (0.0, self.height), (self.width, self.height)]);
        for x in self.x.ticks.iter().map(|&(value, _)| self.across(value)) {
            grid.push('M', &[(x, 0.0), (x, self.height)]);
            spines.push('M', &[(x, self.height), (x, self.height + TICK)]);
        }
        for y in self.y.ticks.iter().map(|&(value, _)| self.down(value)) {
            grid.push('M', &[(0.0, y), (self.width, y)]);
            spines.push('M', &[(-TICK, y), (0.0, y)]);
        }
        let markup = html! {
            path d=(grid) fill="none" stroke=(GRID) stroke-width="0.8" {}
            path d=(spines) fill="none" stroke=(INK) stroke-width="0.9" {}
            @for (value, label) in &self.x.ticks {
                @let place = (self.across(*value), self.height + 14.0);
                @if slanted { (turned_text(place, 45, Anchor::End, label)) }
                @else { (text(place, Anchor::Middle, label)) }
            }
            @for (value, label) in &self.y.ticks {
                (text((-TICK - 3.0, self.down(*value)), Anchor::End, label))
            }
            (text((self.width / 2.0, self.height + margins.bottom - 8.0), Anchor::Middle, x_title))
            (turned_text((7.0 - margins.left, self.height / 2.0), 90, Anchor::Middle, y_title))
        };
        (markup, margins)
    }
}
