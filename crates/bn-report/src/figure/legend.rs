//! The legend, which flows in rows of its own and so never covers data.

use maud::{Markup, html};

use super::svg::{Anchor, shifted, text, text_width};

/// The width of a key's sample. Samples start at x = 0 and are centred on y = 0.
pub(super) const SAMPLE_WIDTH: f64 = 24.0;
const ROW_HEIGHT: f64 = 20.0;
const LABEL_START: f64 = SAMPLE_WIDTH + 6.0;
const KEY_GAP: f64 = 18.0;

/// One entry of a legend.
#[derive(Clone, Debug)]
pub(super) struct Key {
    pub label: String,
    pub sample: Markup,
}

impl Key {
    pub fn width(&self) -> f64 {
        LABEL_START + text_width(&self.label)
    }
}

/// Draws the keys in centred rows of at most `width`, and gives the height that they take.
pub(super) fn draw(keys: &[Key], width: f64) -> (Markup, f64) {
    let mut rows: Vec<(f64, Vec<Markup>)> = Vec::new();
    for key in keys {
        if rows.last().is_none_or(|(used, _)| used + key.width() > width) {
            rows.push((0.0, Vec::new()));
        }
        let (used, entries) = rows.last_mut().expect("a row was just added");
        let entry = html! { (key.sample) (text((LABEL_START, 0.0), Anchor::Start, &key.label)) };
        entries.push(shifted((*used, 0.0), &entry));
        *used += key.width() + KEY_GAP;
    }
    let markup = html! {
        @for (row, (used, entries)) in rows.iter().enumerate() {
            @let corner = ((width - used + KEY_GAP) / 2.0, (row as f64 + 0.7) * ROW_HEIGHT);
            (shifted(corner, &html! { @for entry in entries { (entry) } }))
        }
    };
    (markup, if rows.is_empty() { 0.0 } else { (rows.len() as f64 + 0.2) * ROW_HEIGHT })
}
