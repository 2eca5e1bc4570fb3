//! Colours that stay apart under the common forms of colour blindness.

pub(super) const INK: &str = "#1f2933";
pub(super) const MUTED: &str = "#66727f";
pub(super) const WARNING: &str = "#b84a00";
pub(super) const GRID: &str = "#e6e9ed";
pub(super) const NEUTRAL_FILL: &str = "#f1f3f5";

/// Okabe and Ito's palette with grey for its yellow, each colour with a tint that can carry text.
const CATEGORIES: [(&str, &str); 8] = [
    ("#0072b2", "#b9d9ee"),
    ("#d55e00", "#f6c6a2"),
    ("#009e73", "#b0e3d2"),
    ("#cc79a7", "#f2d7e6"),
    ("#e69f00", "#fbe7a8"),
    ("#56b4e9", "#e2f3fc"),
    ("#222222", "#c4c4c4"),
    ("#8c8c8c", "#ffffff"),
];

pub(super) fn colour(index: usize) -> &'static str {
    CATEGORIES[index % CATEGORIES.len()].0
}

pub(super) fn tint(index: usize) -> &'static str {
    CATEGORIES[index % CATEGORIES.len()].1
}

/// The dash pattern that tells categories apart once the colours repeat.
pub(super) fn dashes(index: usize) -> Option<&'static str> {
    [None, Some("5 2"), Some("1.5 2"), Some("7 2 1.5 2"), Some("10 4")]
        [index / CATEGORIES.len() % 5]
}

/// The colour of a probability: white at 0, darkening steadily to navy at 1.
pub(super) fn shade(probability: f64) -> String {
    const STOPS: [[f64; 3]; 5] = [
        [255.0, 255.0, 255.0],
        [178.0, 216.0, 230.0],
        [92.0, 164.0, 208.0],
        [34.0, 101.0, 172.0],
        [10.0, 36.0, 99.0],
    ];
    let position = probability.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let below = (position as usize).min(STOPS.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (low, high) = (STOPS[below][channel], STOPS[below + 1][channel]);
        (low + (high - low) * (position - below as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}
