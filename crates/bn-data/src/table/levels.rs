//! The levels of a categorical column.

use std::collections::{BTreeMap, BTreeSet};

use bn_score::{MAX_LEVELS, Values};

use super::sheet::Places;
use super::typing::Reading;
use super::{Description, Scalar, TableProblem};
use crate::names::{Index, fold, list};

/// Codes a column that has no missing values.
pub(super) fn categories(
    reading: &Reading,
    places: &Places,
    description: &mut Description,
) -> Result<Values, TableProblem> {
    let (levels, by_entry) = match reading.declared_levels {
        Some(declared) => declared_levels(reading, declared, places)?,
        None => seen_levels(reading, description),
    };
    let (name, rows) = (&reading.name, reading.cells.rows());
    if levels.len() > MAX_LEVELS {
        return Err(TableProblem::TooManyLevels { column: name.clone(), levels: levels.len() });
    }
    if reading.declared_levels.is_none() && levels.len() > 5 && 2 * levels.len() > rows {
        description.warnings.push(format!(
            "{name:?} has {} levels in {rows} rows; if it names the rows, set `row_labels`",
            levels.len()
        ));
    }
    let by_entry: Vec<_> = by_entry.into_iter().map(|level| level as u8).collect();
    Ok(Values::Categorical { levels, codes: reading.cells.spread(&by_entry) })
}

/// The levels, and the level of each entry.
type Coding = (Vec<String>, Vec<usize>);

fn declared_levels(
    reading: &Reading,
    declared: &[Scalar],
    places: &Places,
) -> Result<Coding, TableProblem> {
    let levels: Vec<_> = declared.iter().map(Scalar::to_string).collect();
    let index = Index::new(levels.iter().map(String::as_str));
    if let Some((_, level)) =
        levels.iter().enumerate().find(|(at, level)| index.get(level) != Some(*at))
    {
        return Err(TableProblem::RepeatedLevel {
            column: reading.name.clone(),
            level: level.clone(),
        });
    }
    let mut by_entry = Vec::new();
    for (entry, (cell, meaning)) in reading.cells.entries().zip(&reading.meanings).enumerate() {
        let found = index.get(cell).or_else(|| index.get(&meaning.number()?.to_string()));
        let found =
            found.or_else(|| levels.iter().position(|level| identity(level) == identity(cell)));
        by_entry.push(found.map_or_else(|| index.position(cell), Ok).map_err(|level| {
            let place = places.cell(reading.cells.row_of(entry), &reading.name);
            TableProblem::UndeclaredLevel { place, level }
        })?);
    }
    drop(index);
    Ok((levels, by_entry))
}

/// Numbers in numerical order, then words in alphabetical order.
fn seen_levels(reading: &Reading, description: &mut Description) -> Coding {
    let mut numbers: Vec<_> = reading.meanings.iter().filter_map(|is| is.number()).collect();
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    let mut by_entry = vec![0; reading.meanings.len()];
    let mut words = BTreeMap::<_, Vec<_>>::new();
    for (entry, (cell, meaning)) in reading.cells.entries().zip(&reading.meanings).enumerate() {
        match meaning.number() {
            Some(number) => by_entry[entry] = numbers.partition_point(|&other| other < number),
            None => words.entry(identity(cell)).or_default().push((entry, cell)),
        }
    }
    let mut levels: Vec<_> = numbers.iter().map(f64::to_string).collect();
    for entries in words.values() {
        entries.iter().for_each(|&(entry, _)| by_entry[entry] = levels.len());
        levels.push(entries[0].1.to_owned());
        let spellings: BTreeSet<_> = entries.iter().map(|&(_, cell)| cell).collect();
        if spellings.len() > 1 {
            description.notes.push(format!(
                "in {:?}, {} are one level",
                reading.name,
                list(spellings)
            ));
        }
    }
    warn_of_slips(&reading.name, &levels, numbers.len(), description);
    (levels, by_entry)
}

/// Warns of levels that may be a mark for a missing value, or a slip of the hand.
fn warn_of_slips(name: &str, levels: &[String], numbers: usize, description: &mut Description) {
    let words = &levels[numbers..];
    if numbers > 0 && !words.is_empty() {
        description.warnings.push(format!(
            "{name:?} has numbers and also {} as levels; list any that mean no value in `missing`",
            list(words)
        ));
    }
    for word in words.iter().take(MAX_LEVELS) {
        if numbers == 0 && ["?", ".", "--", "n.a.", "n.d.", "missing"].contains(&&*fold(word)) {
            description.warnings.push(format!(
                "{name:?} has {word:?} as a level; if it means no value, list it in `missing`"
            ));
        }
        let bare = word.trim_end_matches(['.', ',', ';']);
        if bare != word && words.iter().any(|other| other == bare) {
            description.warnings.push(format!("{name:?} has both {bare:?} and {word:?} as levels"));
        }
    }
}

/// What all spellings of one level share. Case counts only where it tells alleles apart.
pub(super) fn identity(level: &str) -> String {
    let letters: Vec<_> = level.bytes().filter(|byte| !b"/| ".contains(byte)).collect();
    let alleles = match letters[..] {
        // These stand for yes, no, male, female or false, and true.
        [letter] => !b"ynmft".contains(&letter.to_ascii_lowercase()),
        _ => letters.chunks(2).all(|pair| matches!(pair, [a, b] if a.eq_ignore_ascii_case(b))),
    };
    if alleles { level.to_owned() } else { fold(level) }
}
