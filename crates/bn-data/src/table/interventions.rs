//! The variables that were forced in each row.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::cells::{Cells, Meaning};
use super::description::Description;
use super::problem::TableProblem;
use super::rows::matching_entries;
use super::setting_values::Scalar;
use super::settings::DataSettings;
use super::sheet::Sheet;
use crate::names::{Index, UnknownName, covers, fold, list};
use crate::number::is_missing;

pub(super) struct Interventions<'a> {
    column: Option<&'a String>,
    /// The names that each cell forces according to `targets`. Without those, cells hold names.
    targets: Option<HashMap<String, Vec<String>>>,
}

impl<'a> Interventions<'a> {
    /// Looks at every row, so that choosing some of them leaves the settings valid.
    pub fn new(sheet: &Sheet, settings: &'a DataSettings) -> Result<Self, TableProblem> {
        let column = settings.interventions.as_ref();
        let Some(name) = column else { return Ok(Self { column, targets: None }) };
        let cells = &sheet.column("interventions", name)?.cells;
        if settings.targets.is_empty() {
            return match is_flag(cells) && !sheet.names.iter().any(|name| name == "1") {
                true => Err(TableProblem::Flag { column: name.clone() }),
                false => Ok(Self { column, targets: None }),
            };
        }
        let mut targets = HashMap::<_, Vec<_>>::new();
        for (value, patterns) in &settings.targets {
            let scalar = value.parse().map_or(Scalar::Text(value.clone()), Scalar::Number);
            let mut entries = matching_entries(cells, &scalar);
            if settings.file_column.as_ref() == column {
                // A file's name may be given without its extension.
                let with_extension = Scalar::Text(format!("{value}.*"));
                entries = entries.or_else(|e| matching_entries(cells, &with_extension).or(Err(e)));
            }
            let is_forced = |name: &&String| covers(patterns, name);
            for entry in entries.map_err(TableProblem::in_key("targets"))? {
                let forced = sheet.names.iter().filter(is_forced).cloned();
                targets.entry(cells.text(entry).into_owned()).or_default().extend(forced);
            }
        }
        Ok(Self { column, targets: Some(targets) })
    }

    /// The rows, ascending, in which each name was forced.
    pub fn forced_rows(
        &self,
        sheet: &Sheet,
        description: &mut Description,
    ) -> Result<HashMap<String, Vec<usize>>, TableProblem> {
        let Some(name) = self.column else { return Ok(HashMap::new()) };
        let cells = &sheet.column("interventions", name)?.cells;
        let names =
            Vec::from_iter(sheet.names.iter().map(String::as_str).filter(|n| !n.is_empty()));
        let parser = Parser { index: Index::new(names.iter().copied()), names };
        let (mut by_entry, mut unlisted) = (Vec::new(), BTreeSet::new());
        for (entry, cell) in cells.texts().into_iter().enumerate() {
            let mut forced = Vec::new();
            match &self.targets {
                Some(targets) => match targets.get(&*cell) {
                    Some(names) => forced.extend(names.iter().filter_map(|n| parser.index.get(n))),
                    None => drop(unlisted.insert(cell)),
                },
                None if cells.meaning(entry) == Meaning::Missing => {}
                None => parser.collect(&cell, &SEPARATORS, &mut forced).map_err(|unknown| {
                    let place = sheet.places.cell(cells.row_of(entry), name);
                    TableProblem::UnknownTarget { place, name: unknown }
                })?,
            }
            forced.sort_unstable();
            forced.dedup();
            by_entry.push(forced);
        }
        if !unlisted.is_empty() {
            let note = format!("not in `targets`, so forcing nothing: {}", list(unlisted));
            description.notes.push(note);
        }
        let mut rows = vec![Vec::new(); parser.names.len()];
        for row in 0..cells.rows() {
            by_entry[cells.entry_of(row)].iter().for_each(|&target| rows[target].push(row));
        }
        Ok(parser.names.into_iter().map(String::from).zip(rows).collect())
    }
}

/// Whether the cells say only yes or no, where 1 would be taken for the first column.
fn is_flag(cells: &Cells) -> bool {
    cells.words().next().is_none()
        && cells.numbers().all(|number| number == 0.0 || number == 1.0)
        && cells.numbers().any(|number| number == 1.0)
}

const SEPARATORS: [char; 6] = [';', ',', '|', '+', '&', ' '];

struct Parser<'a> {
    names: Vec<&'a str>,
    index: Index<'a>,
}

impl Parser<'_> {
    /// Names can hold separators, so text is split only where it is not a name.
    fn collect(
        &self,
        text: &str,
        separators: &[char],
        found: &mut Vec<usize>,
    ) -> Result<(), UnknownName> {
        let text = text.trim();
        let whole = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        let folded = fold(text);
        if let Some(at) = self.index.get(text) {
            found.push(at);
        } else if is_missing(text) || whole == Some(0.0) || matches!(&*folded, "none" | "-") {
        } else if let Some(number) = whole.filter(|&n| (1.0..=self.names.len() as f64).contains(&n))
        {
            found.push(number as usize - 1);
        } else if let Some(at) = separators.iter().position(|&mark| text.contains(mark)) {
            for part in text.split(separators[at]) {
                self.collect(part, &separators[at + 1..], found)?;
            }
        } else {
            let alike: Vec<_> =
                (0..self.names.len()).filter(|&at| fold(self.names[at]) == folded).collect();
            found.push(if let [at] = alike[..] { at } else { self.index.position(text)? });
        }
        Ok(())
    }
}
