//! Looking names up, and listing them in messages.

use bn_graph::{closest_name, matches_pattern};
use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

/// A name or pattern that matches nothing.
#[derive(Debug, thiserror::Error)]
#[error("nothing is named {name:?}; {advice}")]
#[non_exhaustive]
pub struct UnknownName {
    /// The name, shortened if it is long.
    pub name: String,
    advice: String,
}

impl UnknownName {
    pub(super) fn new<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().filter(|known| !known.is_empty()).collect();
        let advice = match closest_name(&shorten(name), known.iter().copied()) {
            Some(closest) => format!("did you mean {closest:?}?"),
            None => format!("there are {}", list(known)),
        };
        Self { name: shorten(name), advice }
    }
}

/// Names, ready for many look-ups.
pub(super) struct Index<'a> {
    names: Vec<&'a str>,
    positions: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (position, &name) in names.iter().enumerate() {
            positions.entry(name).or_default().push(position);
        }
        Self { names, positions }
    }

    /// The first position of exactly this name.
    pub fn position(&self, name: &str) -> Result<usize, UnknownName> {
        self.get(name).ok_or_else(|| self.unknown(name))
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.positions.get(name).map(|positions| positions[0])
    }

    /// The positions of a name or, failing that, of the names that it matches as a `*` pattern.
    pub fn matching(&self, pattern: &str) -> Result<Vec<usize>, UnknownName> {
        if let Some(positions) = self.positions.get(pattern) {
            return Ok(positions.clone());
        }
        let found: Vec<_> =
            (0..self.names.len()).filter(|&at| matches_pattern(pattern, self.names[at])).collect();
        if found.is_empty() { Err(self.unknown(pattern)) } else { Ok(found) }
    }

    /// Whether each name matches one of the patterns, all of which must match something.
    pub fn mask(
        &self,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<bool>, UnknownName> {
        let mut mask = vec![false; self.names.len()];
        for pattern in patterns {
            self.matching(pattern.as_ref())?.into_iter().for_each(|at| mask[at] = true);
        }
        Ok(mask)
    }

    fn unknown(&self, name: &str) -> UnknownName {
        let mut seen = hashbrown::HashSet::new();
        UnknownName::new(name, self.names.iter().copied().filter(|&name| seen.insert(name)))
    }
}

/// Whether one of these names or `*` patterns matches `name`.
pub(super) fn covers(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches_pattern(pattern, name))
}

/// What spellings share that differ only in case, spacing or Unicode form.
pub(super) fn fold(text: &str) -> String {
    let normal: String = text.nfkc().flat_map(char::to_lowercase).collect();
    normal.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a text, short enough for a message.
pub(super) fn shorten(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first few names, quoted, and how many more there are.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    abridge(names.into_iter().map(|name| format!("{:?}", shorten(name.as_ref()))))
}

/// The first few items, and how many more there are.
pub(super) fn abridge(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 row", "2 rows".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
