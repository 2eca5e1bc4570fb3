//! One column of cells, stored compactly.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::records::clean;

/// Marks a byte that has no entry yet. It is also the number of entries that rows can share.
const UNSEEN: u8 = u8::MAX;
const SHARED: usize = UNSEEN as usize;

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

    /// Half the size, and already what a column of measurements holds.
    fn packed(self) -> f64 {
        match self {
            Self::Missing => f64::NAN,
            Self::Number(number) => number,
            Self::Text => f64::INFINITY,
        }
    }

    fn unpacked(packed: f64) -> Self {
        match packed {
            _ if packed.is_finite() => Self::Number(packed),
            _ if packed.is_nan() => Self::Missing,
            _ => Self::Text,
        }
    }
}

/// The cells of a column, as entries that rows point to. An entry has a meaning, once the column
/// is [interpreted](Self::interpret), and a text, unless it came as a number.
///
/// Rows share entries, at one byte a row, until the column proves to have many different cells;
/// from then on each row has its own. So work done once per entry is next to free on categories.
/// Every entry is some row's, and two entries can hold the same.
pub(super) struct Cells {
    entries: usize,
    text: String,
    /// The text of entry `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    meanings: Vec<f64>,
    /// The entries of the first rows.
    shared: Vec<u8>,
    /// The entries of cells of one byte, for as long as rows share entries.
    by_byte: [u8; 256],
    by_bytes: HashMap<SmallVec<u8, 16>, u8>,
}

impl Cells {
    pub fn new() -> Self {
        Self {
            entries: 0,
            text: String::new(),
            bounds: vec![0],
            meanings: Vec::new(),
            shared: Vec::new(),
            by_byte: [UNSEEN; 256],
            by_bytes: HashMap::new(),
        }
    }

    /// Numbers, with NaN for a missing cell.
    pub fn of_numbers(mut numbers: impl Iterator<Item = f64>) -> Self {
        let (mut cells, mut seen) = (Self::new(), HashMap::new());
        while cells.meanings.len() < SHARED
            && let Some(number) = numbers.next()
        {
            let entry = match number as u8 {
                byte if f64::from(byte) == number => &mut cells.by_byte[usize::from(byte)],
                _ => seen.entry(number.to_bits()).or_insert(UNSEEN),
            };
            if *entry == UNSEEN {
                *entry = cells.meanings.len() as u8;
                cells.meanings.push(number + 0.0);
            }
            cells.shared.push(*entry);
        }
        // Adding zero turns -0 into 0.
        cells.meanings.extend(numbers.map(|number| number + 0.0));
        Self { entries: cells.meanings.len(), ..cells }
    }

    /// Each row's text, given as its index into `texts`.
    pub fn of_codes(texts: &[&str], codes: impl Iterator<Item = usize>) -> Self {
        let (mut cells, mut entries) = (Self::new(), vec![UNSEEN; texts.len()]);
        for code in codes {
            if cells.add_row(&mut entries[code]) {
                cells.add_text(texts[code]);
            }
        }
        cells
    }

    /// Adds a row of text, unless the cell is not UTF-8.
    #[inline]
    #[must_use]
    pub fn push(&mut self, cell: &[u8]) -> bool {
        if let &[byte] = cell
            && self.by_byte[usize::from(byte)] != UNSEEN
        {
            self.shared.push(self.by_byte[usize::from(byte)]);
            return true;
        }
        self.push_word(cell)
    }

    #[inline(never)]
    fn push_word(&mut self, cell: &[u8]) -> bool {
        if self.is_sharing()
            && let Some(&entry) = self.by_bytes.get(cell)
        {
            self.shared.push(entry);
            return true;
        }
        let Some(text) = clean(cell) else { return false };
        let mut entry = UNSEEN;
        self.add_row(&mut entry);
        self.add_text(text);
        match cell {
            _ if entry == UNSEEN => {}
            _ if !self.is_sharing() => self.by_byte = [UNSEEN; 256],
            &[byte] => self.by_byte[usize::from(byte)] = entry,
            _ => {
                // A column that has come this far is likely to go on.
                if entry == 14 {
                    self.by_bytes.reserve(SHARED);
                }
                self.by_bytes.insert(SmallVec::from(cell), entry);
            }
        }
        true
    }

    /// Adds a row that shares `entry` if it can. Returns whether it has a new entry instead,
    /// which is then noted in `entry` for later rows.
    #[inline]
    fn add_row(&mut self, entry: &mut u8) -> bool {
        let is_new = *entry == UNSEEN || !self.is_sharing();
        if self.is_sharing() {
            *entry = if is_new { self.entries as u8 } else { *entry };
            self.shared.push(*entry);
        }
        self.entries += usize::from(is_new);
        is_new
    }

    fn add_text(&mut self, text: &str) {
        self.text.push_str(text);
        self.bounds.push(self.text.len());
    }

    /// Adds empty cells up to so many rows.
    pub fn pad(&mut self, rows: usize) {
        for _ in self.rows()..rows {
            let _always_text = self.push(b"");
        }
    }

    fn is_sharing(&self) -> bool {
        self.entries < SHARED
    }

    pub fn entry_count(&self) -> usize {
        self.entries
    }

    pub fn rows(&self) -> usize {
        self.shared.len() + self.entries.saturating_sub(SHARED)
    }

    /// The text of each entry; none for cells that came as numbers.
    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.bounds.windows(2).map(|bounds| &self.text[bounds[0]..bounds[1]])
    }

    pub fn contains(&self, mark: char) -> bool {
        self.text.contains(mark)
    }

    /// Gives each entry of text its meaning.
    pub fn interpret(&mut self, meaning: impl Fn(&str) -> Meaning) {
        if self.bounds.len() > 1 {
            self.meanings = self.written().map(|text| meaning(text).packed()).collect();
        }
    }

    pub fn set_meaning(&mut self, entry: usize, meaning: Meaning) {
        self.meanings[entry] = meaning.packed();
    }

    pub fn meaning(&self, entry: usize) -> Meaning {
        Meaning::unpacked(self.meanings[entry])
    }

    pub fn meanings(&self) -> impl Iterator<Item = Meaning> {
        self.meanings.iter().copied().map(Meaning::unpacked)
    }

    /// The numbers among the entries.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.meanings.iter().copied().filter(|number| number.is_finite())
    }

    /// The entries that are text.
    pub fn words(&self) -> impl Iterator<Item = usize> {
        (0..self.entries).filter(|&entry| self.meanings[entry].is_infinite())
    }

    pub fn has_gaps(&self) -> bool {
        self.meanings.iter().any(|packed| packed.is_nan())
    }

    pub fn is_whole(&self) -> bool {
        self.numbers().all(|number| number.fract() == 0.0)
    }

    pub fn text(&self, entry: usize) -> Cow<'_, str> {
        match self.bounds.get(entry..entry + 2) {
            Some(bounds) => self.text[bounds[0]..bounds[1]].into(),
            None if self.meanings[entry].is_nan() => "".into(),
            None => self.meanings[entry].to_string().into(),
        }
    }

    pub fn texts(&self) -> Vec<Cow<'_, str>> {
        (0..self.entries).map(|entry| self.text(entry)).collect()
    }

    #[inline]
    pub fn entry_of(&self, row: usize) -> usize {
        self.shared.get(row).map_or_else(|| row - self.shared.len() + SHARED, |&at| at.into())
    }

    pub fn text_at(&self, row: usize) -> Cow<'_, str> {
        self.text(self.entry_of(row))
    }

    #[inline]
    pub fn meaning_at(&self, row: usize) -> Meaning {
        self.meaning(self.entry_of(row))
    }

    /// The first row of an entry.
    pub fn row_of(&self, entry: usize) -> usize {
        match entry.checked_sub(SHARED) {
            Some(own) => self.shared.len() + own,
            None => self.shared.iter().position(|&at| usize::from(at) == entry).unwrap_or(0),
        }
    }

    /// The number of rows whose meaning passes a test.
    pub fn count(&self, test: impl Fn(Meaning) -> bool) -> usize {
        let passes = Vec::from_iter(self.meanings().map(test));
        match passes.iter().filter(|&&passes| passes).count() {
            0 => 0,
            entries if entries == self.entries => self.rows(),
            _ => self.spread(&passes).into_iter().filter(|&passes| passes).count(),
        }
    }

    /// The rows that have an entry to themselves. Among categories, this stops after a few rows.
    pub fn lone_rows(&self) -> impl Iterator<Item = usize> + use<> {
        let (mut first, mut repeated) = ([usize::MAX; 256], [false; 256]);
        let mut open = self.entries.min(SHARED);
        for (row, entry) in self.shared.iter().map(|&entry| usize::from(entry)).enumerate() {
            if first[entry] == usize::MAX {
                first[entry] = row;
            } else if !std::mem::replace(&mut repeated[entry], true) {
                open -= 1;
                if open == 0 {
                    break;
                }
            }
        }
        let lone = (0..self.entries.min(SHARED)).filter(move |&entry| !repeated[entry]);
        lone.map(move |entry| first[entry]).chain(self.shared.len()..self.rows())
    }

    /// Turns one value per entry into one per row.
    pub fn spread<T: Copy>(&self, by_entry: &[T]) -> Vec<T> {
        let own = by_entry.get(SHARED..).unwrap_or_default();
        let Some(&first) = by_entry.first() else { return Vec::new() };
        // A table for every byte needs no bounds checks.
        let mut by_byte = [first; 256];
        by_byte.iter_mut().zip(by_entry).for_each(|(slot, &value)| *slot = value);
        let mut by_row = Vec::with_capacity(self.rows());
        by_row.extend(self.shared.iter().map(|&entry| by_byte[usize::from(entry)]));
        by_row.extend_from_slice(own);
        by_row
    }

    /// Each row's number, or NaN. No entry may be text.
    pub fn measurements(&self) -> Vec<f64> {
        self.spread(&self.meanings)
    }

    /// The cells of these rows, in this order. They must have been interpreted.
    pub fn select(&self, rows: &[usize]) -> Self {
        let (mut cells, mut moved) = (Self::new(), vec![UNSEEN; self.entries]);
        for entry in rows.iter().map(|&row| self.entry_of(row)) {
            if cells.add_row(&mut moved[entry]) {
                cells.meanings.push(self.meanings[entry]);
                if self.bounds.len() > 1 {
                    cells.add_text(&self.text(entry));
                }
            }
        }
        cells
    }
}

impl<'a> FromIterator<&'a str> for Cells {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut cells = Self::new();
        for text in texts {
            let _always_text = cells.push(text.as_bytes());
        }
        cells
    }
}
