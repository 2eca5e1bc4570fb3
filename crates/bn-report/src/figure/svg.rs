//! Coordinates, path data and text in SVG.

use std::fmt::Write;

use maud::{Markup, Render, html};

/// A position in pixels, with y growing downwards.
pub(super) type Point = (f64, f64);

/// The size of ordinary text, in pixels.
pub(super) const FONT_SIZE: f64 = 12.0;

/// A length, written to a tenth of a pixel.
#[derive(Clone, Copy)]
pub(super) struct Px(pub f64);

impl Render for Px {
    fn render_to(&self, buffer: &mut String) {
        // Integers format several times faster than floats.
        let tenths = (self.0 * 10.0).round() as i64;
        if tenths < 0 {
            buffer.push('-');
        }
        let (whole, tenth) = (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10);
        whole.render_to(buffer);
        if tenth != 0 {
            buffer.push('.');
            tenth.render_to(buffer);
        }
    }
}

/// The `d` attribute of a path.
#[derive(Default)]
pub(super) struct Path(String);

impl Path {
    /// Straight segments through `points`.
    pub fn through(points: &[Point]) -> Self {
        let mut path = Self::default();
        if !points.is_empty() {
            path.push('M', points);
        }
        path
    }

    /// Appends a command and its coordinate pairs.
    pub fn push(&mut self, command: char, points: &[Point]) -> &mut Self {
        self.0.push(command);
        for (index, &(x, y)) in points.iter().enumerate() {
            if index > 0 {
                self.0.push(' ');
            }
            Px(x).render_to(&mut self.0);
            self.0.push(' ');
            Px(y).render_to(&mut self.0);
        }
        self
    }

    /// Appends a horizontal stroke on a grid of whole numbers.
    pub fn push_run(&mut self, column: usize, row: usize, length: usize) {
        write!(self.0, "M{column} {row}h{length}").expect("a string accepts any text");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Render for Path {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.0);
    }
}

/// The part of a text that sits at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text, centred vertically on `y`.
pub(super) fn text((x, y): Point, anchor: Anchor, content: &str) -> Markup {
    let anchor = match anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    html! { text x=(Px(x)) y=(Px(y + FONT_SIZE / 3.0)) text-anchor=[anchor] { (printable(content)) } }
}

/// One line of text, turned anticlockwise about its position.
pub(super) fn turned_text(place: Point, degrees: u8, anchor: Anchor, content: &str) -> Markup {
    html! {
        g transform={ (translation(place)) " rotate(-" (degrees) ")" } {
            (text((0.0, 0.0), anchor, content))
        }
    }
}

/// The `transform` that moves by an offset.
pub(super) fn translation((x, y): Point) -> Markup {
    html! { "translate(" (Px(x)) " " (Px(y)) ")" }
}

/// Moves `content` by an offset.
pub(super) fn shifted(offset: Point, content: &Markup) -> Markup {
    html! { g transform=(translation(offset)) { (content) } }
}

/// Replaces the characters that XML cannot hold, even escaped.
pub(crate) fn printable(text: &str) -> String {
    let forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, "\u{fffd}")
}

/// Estimates the width of ordinary text in Helvetica or Arial.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |c| match c {
        'i' | 'j' | 'l' | 'I' | 'f' | 't' | ' ' | '.' | ',' | ':' | ';' | '/' | '\'' => 0.28,
        'r' | '-' | '(' | ')' => 0.34,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.87,
        'A'..='Z' => 0.7,
        '\0'..='\u{1fff}' => 0.56,
        _ => 1.0,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// The largest of some lengths, or 0.
pub(super) fn largest(lengths: impl IntoIterator<Item = f64>) -> f64 {
    lengths.into_iter().fold(0.0, f64::max)
}
