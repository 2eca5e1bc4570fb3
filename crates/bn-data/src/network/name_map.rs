//! A name map from a file, such as the list of a panel's antibodies and their genes.

use std::path::Path;

use hashbrown::{HashMap, HashSet};

use super::links::Network;
use super::matching::NameMap;
use super::problem::{NetworkFileError, NetworkProblem};
use crate::file::FileError;
use crate::names::fold;
use crate::records::{Dialect, Records};

impl Network {
    /// Reads a table that has this network's names in one column and `variables` in another. Those
    /// are the two columns in which most lines have one of each; other lines are passed over.
    pub fn read_name_map(
        &self,
        path: &Path,
        variables: &[String],
    ) -> Result<NameMap, NetworkFileError> {
        self.name_map(path, variables).map_err(FileError::at(path))
    }

    fn name_map(&self, path: &Path, variables: &[String]) -> Result<NameMap, NetworkProblem> {
        let ours = HashSet::<_>::from_iter(self.nodes.keys().map(|name| fold(name)));
        let variables = HashMap::<_, _>::from_iter(variables.iter().map(|name| (fold(name), name)));
        let mut by_columns = HashMap::<_, Vec<_>>::new();
        let dialect = Dialect { delimiter: None, encoding: None, sheet: None, ragged: false };
        Records::open(path, dialect)?.try_for_each(|record| {
            let cells = record.texts()?;
            for (variables_at, cell) in cells.iter().enumerate() {
                let Some(&variable) = variables.get(&fold(cell)) else { continue };
                for (names_at, cell) in cells.iter().enumerate().filter(|c| c.0 != variables_at) {
                    // An antibody can bind the products of several genes.
                    let names = [cell.as_str()].into_iter().chain(cell.split([' ', ',', ';', '|']));
                    let names = HashSet::<_>::from_iter(names.map(fold));
                    let pairs = names.intersection(&ours).map(|name| (name.clone(), variable));
                    by_columns.entry((names_at, variables_at)).or_default().extend(pairs);
                }
            }
            Ok::<_, NetworkProblem>(())
        })?;
        let best = by_columns.into_iter().max_by_key(|(at, pairs)| (pairs.len(), at.1, at.0));
        let mut map = NameMap::new();
        for (name, variable) in best.into_iter().flat_map(|(_, pairs)| pairs) {
            map.entry(name).or_default().push(variable.clone());
        }
        if map.is_empty() { Err(NetworkProblem::UselessNameMap) } else { Ok(map) }
    }
}
