//! What was read, for the terminal and the run's summary.

use std::fmt;

use bn_score::{Table, Tabulated};
use serde::{Deserialize, Serialize};

use super::setting_values::Kind;
use crate::names::{abridge, count};

/// A table that is ready to be scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    /// The variables that are not constant, in file order. There is at least one.
    pub table: Table,
    /// What was read and what was left out.
    pub description: Description,
    /// Scores that were computed elsewhere. The table then has names and no rows.
    pub scores: Option<Tabulated>,
}

/// What was read from a table, and what was left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Every variable in file order, the constant ones included.
    pub variables: Vec<Variable>,
    /// The rows of data in the file.
    pub rows_read: usize,
    /// The cases used, before any replicates were averaged.
    pub rows: usize,
    /// The rows that the config does not choose.
    pub rows_not_chosen: usize,
    /// The chosen rows that were left out for a missing value.
    pub rows_incomplete: usize,
    /// The cells of the table that have no value.
    #[serde(default)]
    pub missing_cells: usize,
    /// For a time course, the number of steps from one time point to the next.
    pub transitions: Option<usize>,
    /// The columns that were read but are not variables.
    pub left_out: Vec<LeftOut>,
    /// Guesses and changes that the user should know of.
    pub notes: Vec<String>,
    /// Signs that the table may not be what the user means.
    pub warnings: Vec<String>,
}

/// One variable, after preprocessing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// Its levels; none if it is continuous.
    pub levels: Vec<String>,
    /// Whether it takes one value only. It then has no edges, and is not in the table.
    pub constant: bool,
    /// The number of rows in which it was forced.
    pub forced_rows: usize,
    /// The number of rows of the table in which it has no value.
    #[serde(default)]
    pub missing_cells: usize,
}

/// A column that is not a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name, which may be empty.
    pub column: String,
    /// Why it is not a variable.
    pub reason: String,
}

impl Description {
    /// The names of all variables in file order, the constant ones included.
    pub fn names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    pub(super) fn leave_out(&mut self, column: &str, reason: &str) {
        self.left_out.push(LeftOut { column: column.into(), reason: reason.into() });
    }

    fn kinds(&self) -> String {
        let levels = self.variables.iter().map(|variable| variable.levels.len());
        let levels: Vec<_> = levels.filter(|&levels| levels > 0).collect();
        let continuous = self.variables.len() - levels.len();
        let range = match (levels.iter().min(), levels.iter().max()) {
            (Some(fewest), Some(most)) if fewest < most => format!("{fewest} to {most} levels"),
            (Some(&levels), _) => count(levels, "level"),
            (None, _) => return "continuous".into(),
        };
        match continuous {
            0 => format!("categorical, {range}"),
            _ => format!("{continuous} continuous; {} categorical, {range}", levels.len()),
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables = count(self.variables.len(), "variable");
        match self.rows {
            0 => write!(f, "local scores of {variables}")?,
            rows => write!(f, "{} of {variables} ({})", count(rows, "row"), self.kinds())?,
        }
        if let Some(transitions) = self.transitions {
            write!(f, ", {}", count(transitions, "transition"))?;
        }
        if self.rows_not_chosen > 0 {
            write!(f, "\nnot chosen: {}", count(self.rows_not_chosen, "row"))?;
        }
        if !self.left_out.is_empty() {
            let columns =
                self.left_out.iter().map(|out| format!("{:?} ({})", out.column, out.reason));
            write!(f, "\nnot variables: {}", abridge(columns))?;
        }
        if self.missing_cells > 0 {
            let mut gappy = Vec::from_iter(self.variables.iter().filter(|v| v.missing_cells > 0));
            gappy.sort_by_key(|variable| std::cmp::Reverse(variable.missing_cells));
            let gappy = gappy.iter().map(|v| format!("{:?} ({})", v.name, v.missing_cells));
            write!(f, "\n{}, in {}", count(self.missing_cells, "missing cell"), abridge(gappy))?;
        }
        let forced = self.variables.iter().filter(|variable| variable.forced_rows > 0);
        let forced =
            abridge(forced.map(|v| format!("{:?} ({})", v.name, count(v.forced_rows, "row"))));
        if !forced.is_empty() {
            write!(f, "\nforced: {forced}")?;
        }
        for (label, messages) in [("note", &self.notes), ("warning", &self.warnings)] {
            const SHOWN: usize = 8;
            messages
                .iter()
                .take(SHOWN)
                .try_for_each(|message| write!(f, "\n{label}: {message}"))?;
            if messages.len() > SHOWN {
                write!(f, "\n{label}: and {} more in the summary", messages.len() - SHOWN)?;
            }
        }
        Ok(())
    }
}
