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
