//! A file of local scores in place of a table.

use std::path::Path;

use bn_graph::ParentSet;
use bn_score::{Column, ScoreError, Table, TableError, Tabulated, Values};

use crate::file::FileError;
use crate::jkl;
use crate::limits::MAX_VARIABLES;
use crate::table::{Dataset, Description, Kind, Variable};

/// Why a `.jkl` file cannot stand in for a table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ScoresProblem {
    #[error(transparent)]
    Syntax(#[from] jkl::JklProblem),
    #[error("it must have from 1 to {MAX_VARIABLES} nodes")]
    Size,
    #[error("node {0} needs a score for having no parents")]
    NoEmptySet(String),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Score(#[from] ScoreError),
}

/// The scores in a `.jkl` file.
pub fn read_scores(path: &Path) -> Result<Dataset, FileError<ScoresProblem>> {
    dataset(path).map_err(FileError::at(path))
}

fn dataset(path: &Path) -> Result<Dataset, ScoresProblem> {
    let nodes = jkl::read(path).map_err(|error| error.problem)?;
    if !(1..=MAX_VARIABLES).contains(&nodes.len()) {
        return Err(ScoresProblem::Size);
    }
    let (mut lists, mut columns, mut variables) = (Vec::new(), Vec::new(), Vec::new());
    for jkl::NodeScores { label: name, mut parent_sets } in nodes {
        parent_sets.retain(|(_, score)| score.is_finite());
        if !parent_sets.iter().any(|(parents, _)| parents.is_empty()) {
            return Err(ScoresProblem::NoEmptySet(name));
        }
        let sets = parent_sets.into_iter().map(|(set, score)| (ParentSet::from_iter(set), score));
        lists.push(Vec::from_iter(sets));
        columns.push(Column::new(&name, Values::Continuous(Vec::new())));
        let (kind, levels) = (Kind::Continuous, Vec::new());
        variables.push(Variable {
            name,
            kind,
            levels,
            constant: false,
            forced_rows: 0,
            missing_cells: 0,
        });
    }
    let sets: usize = lists.iter().map(Vec::len).sum();
    let description = Description {
        variables,
        notes: vec![format!("the file scores {sets} parent sets, and all others are ruled out")],
        ..Default::default()
    };
    Ok(Dataset { table: Table::new(columns)?, scores: Some(Tabulated::new(lists)?), description })
}
