//! The variables that were forced in each row.

use bn_score::Column;
use hashbrown::HashMap;

use super::lexicon::{Lexicon, Meaning};
use super::sheet::Sheet;
use super::{DataSettings, TableProblem};
use crate::UnknownName;
use crate::names::{Index, fold};

#[derive(Default)]
pub(super) struct Interventions {
    /// The names that each different cell lists.
    targets: Vec<Vec<String>>,
    /// Each row's index into `targets`. Empty if the table has no interventions.
    by_row: Vec<usize>,
}

impl Interventions {
    pub fn read(
        sheet: &Sheet,
        settings: &DataSettings,
        lexicon: &Lexicon,
    ) -> Result<Self, TableProblem> {
        let Some(name) = &settings.interventions else { return Ok(Self::default()) };
        let cells = &sheet.column("interventions", name)?.cells;
        let names: Vec<_> =
            sheet.names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let parser = Parser { index: Index::new(names.iter().copied()), names, lexicon };
        let parse = |(entry, cell)| {
            parser.targets(cell).map_err(|unknown| TableProblem::UnknownTarget {
                place: sheet.places.cell(cells.row_of(entry), name),
                name: unknown,
            })
        };
        Ok(Self {
            targets: cells.entries().enumerate().map(parse).collect::<Result<_, _>>()?,
            by_row: (0..cells.rows()).map(|row| cells.entry_of(row)).collect(),
        })
    }

    /// Marks the forced rows in columns that hold only `rows`. A target that is not among the
    /// variables changes no score.
    pub fn mark(&self, columns: &mut [Column], rows: &[usize]) {
        if self.by_row.is_empty() {
            return;
        }
        let mut forced: HashMap<_, _> =
            columns.iter_mut().map(|column| (column.name.as_str(), &mut column.forced)).collect();
        for (new, &old) in rows.iter().enumerate() {
            for target in &self.targets[self.by_row[old]] {
                if let Some(rows) = forced.get_mut(target.as_str()) {
                    rows.push(new);
                }
            }
        }
    }
}

struct Parser<'a> {
    names: Vec<&'a str>,
    index: Index<'a>,
    lexicon: &'a Lexicon<'a>,
}

impl Parser<'_> {
    fn targets(&self, cell: &str) -> Result<Vec<String>, UnknownName> {
        let mut found = Vec::new();
        self.collect(cell, &[';', ',', '|', '+', '&', ' '], &mut found)?;
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().map(|at| self.names[at].to_owned()).collect())
    }

    /// Names can hold separators, so text is split only where it is not a name.
    fn collect(
        &self,
        text: &str,
        separators: &[char],
        found: &mut Vec<usize>,
    ) -> Result<(), UnknownName> {
        let text = text.trim();
        let whole = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        let meaning = self.lexicon.meaning(text);
        let folded = fold(text);
        if let Some(at) = self.index.get(text) {
            found.push(at);
        } else if meaning == Meaning::Missing
            || whole == Some(0.0)
            || matches!(&*folded, "none" | "-")
        {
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
