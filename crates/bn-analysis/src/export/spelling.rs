//! Names as each format can hold them.

use std::collections::BTreeSet;

use super::ExportFormat;

/// Marks that often tell levels apart, and words that pgmpy takes for the start of a block even
/// inside a name.
const BIF_SPELLINGS: [(&str, &str); 6] = [
    ("<", "lt"),
    (">", "gt"),
    ("=", "eq"),
    ("+", "plus"),
    ("variable", "Variable"),
    ("probability", "Probability"),
];

/// Replaces the marks that a format cannot hold.
pub(super) struct Speller {
    pub format: ExportFormat,
    pub changes: Vec<String>,
}

impl Speller {
    /// Names that differ still do, and those that suit the format stay as they are.
    pub fn spell(&mut self, names: &[String]) -> Vec<String> {
        let mut taken = BTreeSet::from_iter(names.iter().cloned());
        let spell = |name: &String| {
            let mut word = self.suitable(name);
            if word != *name {
                while !taken.insert(word.clone()) {
                    word.push('_');
                }
                self.changes.push(format!("{name} as {word}"));
            }
            word
        };
        names.iter().map(spell).collect()
    }

    fn suitable(&self, name: &str) -> String {
        match self.format {
            ExportFormat::Bif => {
                let respell = |word: String, (text, spelling)| word.replace(text, spelling);
                let word = BIF_SPELLINGS.into_iter().fold(name.to_owned(), respell);
                // Readers differ on quotes and on other marks, and all take these.
                word.replace(|c: char| !(c.is_ascii_alphanumeric() || "_-".contains(c)), "_")
            }
            ExportFormat::Bnlearn => {
                name.replace(|c: char| c.is_control() || "[]|:".contains(c), "_")
            }
            // dagitty keeps the options of the whole graph under this name.
            ExportFormat::Dagitty if name == "graph" => "graph_".into(),
            ExportFormat::Dagitty => name.replace(|c: char| c.is_control() || c == '\\', "_"),
        }
    }
}
