//! A file of local scores in place of a table.

use std::path::Path;

use bn_graph::ParentSet;
use bn_prior::Base;
use bn_score::{Column, Table, Tabulated, Values};

use super::{Dataset, Description, Kind, MAX_VARIABLES, Variable, jkl};
use crate::Error;

/// The scores in a `.jkl` file, for a run that multiplies them by the prior `base`.
pub fn read_scores(path: &Path, base: Base) -> Result<Dataset, Error> {
    let refusal = |reason: String| Error::Usage(format!("{}: {reason}", path.display()));
    let nodes = jkl::read(path)?;
    if !(1..=MAX_VARIABLES).contains(&nodes.len()) {
        return Err(refusal(format!("it must have from 1 to {MAX_VARIABLES} nodes")));
    }
    let (mut lists, mut columns, mut variables) = (Vec::new(), Vec::new(), Vec::new());
    for jkl::NodeScores { label: name, mut parent_sets } in nodes {
        parent_sets.retain(|(_, score)| score.is_finite());
        if !parent_sets.iter().any(|(parents, _)| parents.is_empty()) {
            return Err(refusal(format!("node {name} needs a score for having no parents")));
        }
        let sets = parent_sets.into_iter().map(|(set, score)| (ParentSet::from_iter(set), score));
        lists.push(Vec::from_iter(sets));
        columns.push(Column::new(&name, Values::Continuous(Vec::new())));
        let (kind, levels) = (Kind::Continuous, Vec::new());
        variables.push(Variable { name, kind, levels, constant: false, forced_rows: 0 });
    }
    let sets: usize = lists.iter().map(Vec::len).sum();
    let twice = "local scores often include a prior on parent sets already; if these do, pass \
                 `--base-prior flat`, or sparsity is counted twice";
    let description = Description {
        variables,
        notes: vec![format!("the file scores {sets} parent sets, and all others are ruled out")],
        warnings: Vec::from_iter((base != Base::Flat).then(|| twice.into())),
        ..Default::default()
    };
    Ok(Dataset {
        table: Table::new(columns).map_err(|error| refusal(error.to_string()))?,
        scores: Some(Tabulated::new(lists).map_err(|error| refusal(error.to_string()))?),
        description,
    })
}
