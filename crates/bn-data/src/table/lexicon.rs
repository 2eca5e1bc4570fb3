//! What the text of a cell means, whatever its column.

use super::{DataSettings, Scalar};
use crate::number::Notation;

const MISSING: [&str; 11] =
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Missing,
    Number(f64),
    Text,
}

impl Meaning {
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

pub(super) struct Lexicon<'a> {
    notation: Notation,
    missing: &'a [Scalar],
}

impl<'a> Lexicon<'a> {
    pub fn new(settings: &'a DataSettings, notation: Notation) -> Self {
        Self { notation, missing: &settings.missing }
    }

    pub fn meaning(&self, cell: &str) -> Meaning {
        let number = self.notation.parse(cell);
        let declared = self.missing.iter().any(|marker| match marker {
            Scalar::Text(text) => text == cell,
            Scalar::Number(marker) => number == Some(*marker),
        });
        match number {
            _ if declared => Meaning::Missing,
            Some(number) => Meaning::Number(number),
            None if MISSING.contains(&cell) => Meaning::Missing,
            None => Meaning::Text,
        }
    }
}
