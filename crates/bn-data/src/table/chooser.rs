//! Deciding from its name whether to keep a column, so that the rest of a wide table costs nothing.

use bn_graph::matches_pattern;
use hashbrown::HashSet;

use super::problem::TableProblem;
use super::settings::DataSettings;
use crate::limits::MAX_VARIABLES;

/// Names and patterns, to test one name at a time.
pub(super) struct Choice<'a> {
    names: HashSet<&'a str>,
    patterns: Vec<&'a String>,
}

impl<'a> Choice<'a> {
    pub fn new(entries: &'a [String]) -> Self {
        let patterns = entries.iter().filter(|entry| entry.contains('*'));
        Self { names: entries.iter().map(String::as_str).collect(), patterns: patterns.collect() }
    }

    pub fn covers(&self, name: &str) -> bool {
        self.names.contains(name)
            || self.patterns.iter().any(|pattern| matches_pattern(pattern, name))
    }
}

pub(super) struct Chooser<'a> {
    settings: &'a DataSettings,
    columns: Choice<'a>,
    exclude: Choice<'a>,
    variables: usize,
    has_seen_a_name: bool,
}

impl<'a> Chooser<'a> {
    pub fn new(settings: &'a DataSettings) -> Self {
        let (columns, exclude) = (Choice::new(&settings.columns), Choice::new(&settings.exclude));
        Self { settings, columns, exclude, variables: 0, has_seen_a_name: false }
    }

    pub fn is_variable(&self, name: &str) -> bool {
        let is_chosen = self.settings.columns.is_empty() || self.columns.covers(name);
        (is_chosen && !self.exclude.covers(name) && self.settings.design_key(name).is_none())
            || self.settings.covariates.iter().any(|covariate| covariate == name)
    }

    /// Whether the table's next column is needed, as a variable or otherwise.
    pub fn wants(&mut self, name: &str) -> Result<bool, TableProblem> {
        let (is_variable, is_first) = (self.is_variable(name), !self.has_seen_a_name);
        self.has_seen_a_name |= !name.is_empty();
        self.variables += usize::from(is_variable && !name.is_empty());
        // One more may yet prove to hold row labels.
        if self.variables > MAX_VARIABLES + 1 {
            return Err(TableProblem::TooManyVariables);
        }
        Ok(is_variable
            || self.settings.design_key(name).is_some()
            || self.settings.rows_where.contains_key(name)
            || (is_first && self.settings.needs_labels()))
    }
}
