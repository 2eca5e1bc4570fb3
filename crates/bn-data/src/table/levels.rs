//! The levels of a categorical column.

use std::collections::{BTreeMap, BTreeSet};

use bn_score::{MAX_LEVELS, MISSING_CODE, Values};

use super::cells::{Cells, Meaning};
use super::description::Description;
use super::problem::TableProblem;
use super::sheet::SheetColumn;
use crate::names::{Index, fold, list};
use crate::place::Places;

pub(super) fn categories(
    column: &SheetColumn,
    places: &Places,
    description: &mut Description,
) -> Result<Values, TableProblem> {
    let (levels, by_entry) = match &column.levels {
        Some(declared) => (declared.clone(), among_declared(column, declared, places)?),
        None => seen_levels(column, description),
    };
    if levels.len() > MAX_LEVELS {
        let column = column.name.clone();
        return Err(TableProblem::TooManyLevels { column, levels: levels.len() });
    }
    let code = |level: Option<usize>| level.map_or(MISSING_CODE, |level| level as u8);
    let codes = column.cells.spread(&Vec::from_iter(by_entry.into_iter().map(code)));
    Ok(Values::Categorical { levels, codes })
}

/// The level of each entry, unless it is missing.
type Coding = Vec<Option<usize>>;

fn among_declared(
    SheetColumn { name, cells, .. }: &SheetColumn,
    levels: &[String],
    places: &Places,
) -> Result<Coding, TableProblem> {
    let index = Index::new(levels.iter().map(String::as_str));
    if let Some(at) = (0..levels.len()).find(|&at| index.get(&levels[at]) != Some(at)) {
        let (column, level) = (name.clone(), levels[at].clone());
        return Err(TableProblem::RepeatedLevel { column, level });
    }
    let level = |(entry, meaning): (usize, Meaning)| {
        if meaning == Meaning::Missing {
            return Ok(None);
        }
        let cell = &cells.text(entry);
        let found = index.get(cell).or_else(|| index.get(&meaning.number()?.to_string()));
        let found = found.or_else(|| levels.iter().position(|is| identity(is) == identity(cell)));
        found.map_or_else(|| index.position(cell), Ok).map(Some).map_err(|level| {
            TableProblem::UndeclaredLevel { place: places.cell(cells.row_of(entry), name), level }
        })
    };
    cells.meanings().enumerate().map(level).collect()
}

/// Numbers in numerical order, then words in alphabetical order.
fn seen_levels(column: &SheetColumn, description: &mut Description) -> (Vec<String>, Coding) {
    let SheetColumn { name, cells, .. } = column;
    let mut numbers = Vec::from_iter(cells.numbers());
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    let rank = |number: f64| numbers.partition_point(|&other| other < number);
    let mut by_entry = Vec::from_iter(cells.meanings().map(|is| is.number().map(rank)));
    let mut words = BTreeMap::<_, Vec<_>>::new();
    cells.words().for_each(|at| words.entry(identity(&cells.text(at))).or_default().push(at));
    let mut levels = Vec::from_iter(numbers.iter().map(f64::to_string));
    for entries in words.values() {
        entries.iter().for_each(|&entry| by_entry[entry] = Some(levels.len()));
        levels.push(cells.text(entries[0]).into());
        let spellings = BTreeSet::from_iter(entries.iter().map(|&entry| cells.text(entry)));
        if spellings.len() > 1 {
            description.notes.push(format!("in {name:?}, {} are one level", list(spellings)));
        }
    }
    if !numbers.is_empty() && !words.is_empty() {
        description.warnings.push(format!(
            "{name:?} has numbers and also {} as levels; list any that mean no value in `missing`",
            list(&levels[numbers.len()..])
        ));
    }
    (levels, by_entry)
}

/// What all spellings of one level share. A closing full stop does not count, and case only where
/// it tells alleles apart.
pub(super) fn identity(level: &str) -> String {
    let letters: Vec<_> = level.bytes().filter(|byte| !b"/| ".contains(byte)).collect();
    let alleles = match letters[..] {
        // These stand for yes, no, male, female or false, and true.
        [letter] => !b"ynmft".contains(&letter.to_ascii_lowercase()),
        _ => letters.chunks(2).all(|pair| matches!(pair, [a, b] if a.eq_ignore_ascii_case(b))),
    };
    let bare = level.strip_suffix('.').filter(|bare| bare.ends_with(char::is_alphabetic));
    if alleles { level.to_owned() } else { fold(bare.unwrap_or(level)) }
}

/// Whether the cells that are not missing have more than one value.
pub(super) fn varies(cells: &Cells) -> bool {
    let mut present = (0..cells.entry_count()).filter(|&at| cells.meaning(at) != Meaning::Missing);
    let Some(first) = present.next() else { return false };
    let level = |entry| identity(&cells.text(entry));
    present.any(|entry| match (cells.meaning(first), cells.meaning(entry)) {
        (Meaning::Text, Meaning::Text) => level(first) != level(entry),
        (first, other) => first != other,
    })
}

/// The different numbers, ascending, but no more than show that there are too many for levels.
pub(super) fn distinct_numbers(cells: &Cells) -> Vec<f64> {
    let mut distinct: Vec<f64> = Vec::new();
    for number in cells.numbers() {
        if let Err(at) = distinct.binary_search_by(|other| other.total_cmp(&number)) {
            distinct.insert(at, number);
        }
        if distinct.len() > MAX_LEVELS {
            break;
        }
    }
    distinct
}
