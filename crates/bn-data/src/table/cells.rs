//! One column of text, stored compactly.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::records::clean;

/// Marks a byte that has no entry yet. It is also the number of entries that rows can share.
const UNSEEN: u8 = u8::MAX;

/// The cells of a column, as entries of text that rows point to.
///
/// Rows share entries, at one byte a row, until the column proves to have many different cells;
/// from then on each row has its own. So work done once per entry is next to free on categories.
/// Every entry is some row's, and two entries can hold the same text.
pub(super) struct Cells {
    text: String,
    /// Entry `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    /// The entries of the first rows.
    shared: Vec<u8>,
    by_byte: [u8; 256],
    by_bytes: HashMap<SmallVec<[u8; 16]>, u8>,
}

impl Cells {
    pub fn new() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            shared: Vec::new(),
            by_byte: [UNSEEN; 256],
            by_bytes: HashMap::new(),
        }
    }

    /// Adds a row, unless the cell is not UTF-8.
    #[inline]
    #[must_use]
    pub fn push(&mut self, cell: &[u8]) -> bool {
        if let &[byte] = cell
            && self.is_sharing()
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
        if self.is_sharing() {
            let entry = self.entry_count() as u8;
            match cell {
                &[byte] => self.by_byte[usize::from(byte)] = entry,
                _ => drop(self.by_bytes.insert(cell.into(), entry)),
            }
            self.shared.push(entry);
        }
        self.text.push_str(text);
        self.bounds.push(self.text.len());
        true
    }

    fn is_sharing(&self) -> bool {
        self.entry_count() < usize::from(UNSEEN)
    }

    pub fn entry_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn rows(&self) -> usize {
        self.shared.len() + self.entry_count().saturating_sub(UNSEEN.into())
    }

    /// The entries, in order of first appearance.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.bounds.windows(2).map(|bounds| &self.text[bounds[0]..bounds[1]])
    }

    pub fn contains(&self, mark: char) -> bool {
        self.text.contains(mark)
    }

    pub fn entry_of(&self, row: usize) -> usize {
        self.shared
            .get(row)
            .map_or_else(|| row - self.shared.len() + usize::from(UNSEEN), |&at| at.into())
    }

    pub fn get(&self, row: usize) -> &str {
        let entry = self.entry_of(row);
        &self.text[self.bounds[entry]..self.bounds[entry + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.rows()).map(|row| self.get(row))
    }

    /// The first row of an entry.
    pub fn row_of(&self, entry: usize) -> usize {
        (0..self.rows()).position(|row| self.entry_of(row) == entry).unwrap_or(0)
    }

    /// Turns one value per entry into one per row.
    pub fn spread<T: Copy>(&self, by_entry: &[T]) -> Vec<T> {
        let own = by_entry.get(usize::from(UNSEEN)..).unwrap_or_default();
        let shared = self.shared.iter().map(|&entry| by_entry[usize::from(entry)]);
        shared.chain(own.iter().copied()).collect()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        rows.iter().map(|&row| self.get(row)).collect()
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
