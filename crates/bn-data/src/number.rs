//! Numbers as people write them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The mark between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DecimalMark {
    /// 1.5
    #[serde(rename = ".")]
    Point,
    /// 1,5
    #[serde(rename = ",")]
    Comma,
}

/// How one file writes its numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notation {
    pub mark: DecimalMark,
    /// Whether the mark is beyond doubt, so that the other one can only group thousands.
    certain: bool,
}

impl Notation {
    pub const PLAIN: Self = Self { mark: DecimalMark::Point, certain: false };

    /// The declared mark, or else the one that the cells show. "1,234" shows nothing, except
    /// between semicolons.
    pub fn of<'a>(
        declared: Option<DecimalMark>,
        delimiter: Option<u8>,
        cells: impl Iterator<Item = &'a str>,
    ) -> Self {
        if let Some(mark) = declared {
            return Self { mark, certain: true };
        }
        let [point, comma] =
            [DecimalMark::Point, DecimalMark::Comma].map(|mark| Self { mark, certain: true });
        let (mut points, mut commas, mut unclear) = (0, 0, 0);
        for cell in cells.filter(|cell| cell.contains(',')) {
            let cell = Quantity::of(cell).map_or(cell, |quantity| quantity.digits);
            match (point.parse(cell), comma.parse(cell)) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                (Some(_), Some(_)) => unclear += 1,
                (None, None) => {}
            }
        }
        let by_delimiter = points == 0 && unclear > 0 && delimiter == Some(b';');
        let mark = if commas > points || by_delimiter { comma.mark } else { point.mark };
        Self { mark, certain: false }
    }

    /// For a cell such as 1,234 that either decimal mark can read: its own mark, and the other.
    pub fn ambiguous_mark(cell: &str) -> Option<(char, char)> {
        let [point, comma] = [DecimalMark::Point, DecimalMark::Comma]
            .map(|mark| Self { mark, certain: true }.parse(cell));
        (point? != comma?).then_some(if cell.contains('.') { ('.', ',') } else { (',', '.') })
    }

    /// The finite number in a cell.
    pub fn parse(self, cell: &str) -> Option<f64> {
        let plain = match self.mark {
            DecimalMark::Comma if cell.contains('.') => None,
            _ => cell.parse().ok(),
        };
        // Adding zero turns -0 into 0.
        plain.or_else(|| self.parse_local(cell)).filter(|x: &f64| x.is_finite()).map(|x| x + 0.0)
    }

    fn parse_local(self, cell: &str) -> Option<f64> {
        let (mark, other) = match self.mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let (sign, digits) = cell.strip_prefix(['-', '−']).map_or(("", cell), |rest| ("-", rest));
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
            return None;
        }
        let (whole, fraction) =
            digits.split_once(mark).map_or((digits, None), |(w, f)| (w, Some(f)));
        let other_groups = self.certain || fraction.is_some();
        let groups: Vec<_> = whole
            .split(|c: char| c.is_whitespace() || c == '\'' || (c == other && other_groups))
            .collect();
        let thousands = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        if (groups.len() > 1 && !thousands) || (!other_groups && whole.contains(other)) {
            return None;
        }
        let fraction = fraction.map_or(String::new(), |fraction| format!(".{fraction}"));
        format!("{sign}{}{fraction}", groups.concat()).parse().ok()
    }
}

/// A number with a unit, such as "65.6%", "-$5.00", "USD 12" or "5 mg".
#[derive(Clone, Copy)]
pub(super) struct Quantity<'a> {
    pub is_negative: bool,
    pub digits: &'a str,
    /// What stands before the number, and after it.
    pub unit: [&'a str; 2],
}

impl<'a> Quantity<'a> {
    pub fn of(cell: &'a str) -> Option<Self> {
        // Other text before a number makes a label, as in "S1" or "ID 12".
        const CURRENCIES: [&str; 12] =
            ["", "$", "€", "£", "¥", "₹", "USD", "EUR", "GBP", "CHF", "JPY", "CNY"];
        let is_sign = |c: char| "-−".contains(c);
        let (before, rest) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
        let is_in_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'".contains(c);
        let (digits, after) = rest.split_at(rest.find(|c| !is_in_number(c)).unwrap_or(rest.len()));
        let unit = [before.trim_matches(|c: char| is_sign(c) || c.is_whitespace()), after];
        let is_unit = CURRENCIES.contains(&after)
            || after.starts_with(|c: char| c.is_alphabetic() || "%‰°".contains(c));
        let is_negative = before.contains(is_sign);
        (CURRENCIES.contains(&unit[0]) && is_unit && unit != ["", ""]).then_some(Self {
            is_negative,
            digits: digits.trim_end(),
            unit,
        })
    }
}

/// Whether a cell is one of the usual ways to write no value, or a spreadsheet's error.
pub(super) fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 12] =
        ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null"];
    MARKS.contains(&cell) || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}
