//! Deciding what each column holds.

use bn_score::{Column, MAX_LEVELS, Values};

use super::cells::Cells;
use super::lexicon::{Lexicon, Meaning};
use super::sheet::{Places, Sheet, TextColumn};
use super::{
    DataSettings, Description, Kind, MAX_VARIABLES, Scalar, TableProblem, integers, labels, levels,
    rows,
};
use crate::names::{Index, list, shorten};

/// The most different integers that count as categories without further evidence.
const FEW_LEVELS: usize = 10;

const TURN_ROUND: &str = "each line is read as a sample; if each is a gene or another variable, \
    set `variables_in_rows = true` and choose some with `columns`";

/// A variable's cells, and what they mean.
pub(super) struct Reading<'a> {
    pub name: String,
    pub cells: Cells,
    /// One per entry of `cells`.
    pub meanings: Vec<Meaning>,
    pub declared_levels: Option<&'a [Scalar]>,
    /// None for numbers whose kind is still to be guessed.
    kind: Option<Kind>,
}

/// Takes the variables out of the sheet.
pub(super) fn variables<'a>(
    sheet: &mut Sheet,
    settings: &'a DataSettings,
    lexicon: &Lexicon,
    description: &mut Description,
) -> Result<Vec<Reading<'a>>, TableProblem> {
    let names = Index::new(sheet.names.iter().map(String::as_str));
    let categorical =
        names.mask(&settings.categorical).map_err(TableProblem::in_key("categorical"))?;
    let continuous =
        names.mask(&settings.continuous).map_err(TableProblem::in_key("continuous"))?;
    let mut levels = vec![None; sheet.names.len()];
    for (pattern, declared) in &settings.levels {
        for at in names.matching(pattern).map_err(TableProblem::in_key("levels"))? {
            if levels[at].is_none() || *pattern == sheet.names[at] {
                levels[at] = Some(declared.as_slice());
            }
        }
    }
    let mut readings = Vec::new();
    for (order, column) in std::mem::take(&mut sheet.columns).into_iter().enumerate() {
        let TextColumn { name, cells, chosen, .. } = column;
        if let Some((key, _)) = settings.design_columns().find(|(_, column)| **column == name) {
            description.leave_out(&name, &key.replace('_', " "));
            continue;
        }
        let Some(at) = names.get(&name).filter(|_| chosen) else { continue };
        let kind = match (categorical[at] || levels[at].is_some(), continuous[at]) {
            (true, true) => return Err(TableProblem::BothKinds(name)),
            (true, false) => Some(Kind::Categorical),
            (false, true) => Some(Kind::Continuous),
            (false, false) => None,
        };
        let declared = |cell: &str| {
            levels[at].is_some_and(|levels| levels.iter().any(|level| level.to_string() == cell))
        };
        let meaning = |cell| match lexicon.meaning(cell) {
            Meaning::Missing if declared(cell) => Meaning::Text,
            meaning => meaning,
        };
        let meanings = cells.entries().map(meaning).collect();
        let mut reading = Reading { name, cells, meanings, declared_levels: levels[at], kind };
        if reading.name.is_empty()
            || reading.settle_text(order == 0, &sheet.places)? == Role::Labels
        {
            description.leave_out(&reading.name, "row labels");
            let unnamed_and_long = reading.name.is_empty() && sheet.rows() > MAX_VARIABLES;
            if !settings.variables_in_rows
                && (unnamed_and_long || labels::names_variables(&reading.name))
            {
                description.warnings.push(TURN_ROUND.into());
            }
        } else {
            if reading.fill_if_constant() {
                let name = &reading.name;
                description.notes.push(format!(
                    "{name:?} has one value and missing cells, which cost no rows; \
                     if a missing cell is a level, write it out"
                ));
            }
            readings.push(reading);
        }
    }
    Ok(readings)
}

#[derive(PartialEq)]
enum Role {
    Labels,
    Variable,
}

impl Reading<'_> {
    pub fn missing_rows(&self) -> Vec<usize> {
        if !self.meanings.contains(&Meaning::Missing) {
            return Vec::new();
        }
        let missing: Vec<_> = self.meanings.iter().map(|&is| is == Meaning::Missing).collect();
        rows::flagged(&self.cells.spread(&missing))
    }

    /// Fills the gaps of a column with one value: it has no edges, so it must not cost any rows.
    fn fill_if_constant(&mut self) -> bool {
        let mut present = (0..).zip(&self.meanings).filter(|&(_, &is)| is != Meaning::Missing);
        let Some((entry, &value)) = present.next() else { return false };
        let fill = present.all(|(_, &other)| other == value && value != Meaning::Text)
            && self.meanings.contains(&Meaning::Missing);
        if fill {
            self.cells = self.cells.select(&vec![self.cells.row_of(entry); self.cells.rows()]);
            self.meanings = vec![value];
        }
        fill
    }

    /// Keeps only these rows, which ascend.
    pub fn keep(&mut self, rows: &[usize]) {
        if rows.len() < self.cells.rows() {
            let cells = self.cells.select(rows);
            let mut meanings = vec![Meaning::Missing; cells.entry_count()];
            for (new, &old) in rows.iter().enumerate() {
                meanings[cells.entry_of(new)] = self.meanings[self.cells.entry_of(old)];
            }
            (self.cells, self.meanings) = (cells, meanings);
        }
    }

    fn varies(&self) -> bool {
        self.meanings.iter().any(|&meaning| meaning == Meaning::Text || meaning != self.meanings[0])
    }

    /// The cells of the rows whose meaning passes a test.
    fn cells_that(&self, test: impl Fn(Meaning) -> bool) -> impl Iterator<Item = &str> {
        let passes = move |&row: &usize| test(self.meanings[self.cells.entry_of(row)]);
        (0..self.cells.rows()).filter(passes).map(|row| self.cells.get(row))
    }

    /// Tells labels from categories from numbers with a typo.
    fn settle_text(&mut self, first: bool, places: &Places) -> Result<Role, TableProblem> {
        let guess = self.kind.is_none();
        let present = || self.cells_that(|meaning| meaning != Meaning::Missing);
        let different = || {
            labels::all_different(present().take(MAX_LEVELS).map(levels::identity))
                && labels::all_different(present())
                && 2 * present().count() > self.cells.rows()
        };
        let whole = || self.meanings.iter().filter_map(|is| is.number()).all(|x| x.fract() == 0.0);
        let is_identifier = || labels::is_identifier(&self.name) && whole() && different();
        if guess && (is_identifier() || first && self.counts_the_rows()) {
            return Ok(Role::Labels);
        }
        let Some(text) = self.meanings.iter().position(|&meaning| meaning == Meaning::Text) else {
            return Ok(Role::Variable);
        };
        if self.kind == Some(Kind::Continuous) || (guess && self.is_meant_as_numbers(first)) {
            let row = self.cells.row_of(text);
            let (place, cell) = (places.cell(row, &self.name), shorten(self.cells.get(row)));
            return Err(TableProblem::NotANumber { place, cell });
        }
        if guess && different() {
            return Ok(Role::Labels);
        }
        self.kind = Some(Kind::Categorical);
        Ok(Role::Variable)
    }

    /// Whether the cells run 1, 2, 3 or 0, 1, 2, for longer than codes for categories would.
    fn counts_the_rows(&self) -> bool {
        let numbers = || self.meanings.iter().map(|meaning| meaning.number());
        self.meanings.len() == self.cells.rows().max(FEW_LEVELS + 1)
            && [0, 1]
                .iter()
                .any(|&start| numbers().zip(start..).all(|(x, n)| x == Some(f64::from(n))))
    }

    /// Whether the text in this column is a fault, and not a level like the "3+" in 1, 2, 3+.
    fn is_meant_as_numbers(&self, first: bool) -> bool {
        let texts = || self.cells_that(|meaning| meaning == Meaning::Text);
        let numbers = self.distinct_numbers();
        let varied = self.meanings.len() > (2 * FEW_LEVELS).min(self.cells.rows() / 2);
        let quantity = |cell| is_quantity(cell) && (!first || cell.contains(['.', ',']));
        if varied && texts().all(quantity) {
            return true;
        }
        if numbers.is_empty() {
            return false;
        }
        let number_rows = self.cells_that(|meaning| meaning.number().is_some()).count();
        let measured = numbers.len() > FEW_LEVELS || numbers.iter().any(|x| x.fract() != 0.0);
        let one_marker = self.meanings.iter().filter(|&&is| is == Meaning::Text).count() == 1;
        (number_rows >= texts().count() && (measured || labels::all_different(texts())))
            || (measured && one_marker)
    }

    /// The different numbers, ascending, but no more than show that there are too many for levels.
    fn distinct_numbers(&self) -> Vec<f64> {
        let mut distinct: Vec<f64> = Vec::new();
        for number in self.meanings.iter().filter_map(|meaning| meaning.number()) {
            if let Err(at) = distinct.binary_search_by(|other| other.total_cmp(&number)) {
                distinct.insert(at, number);
            }
            if distinct.len() > MAX_LEVELS {
                break;
            }
        }
        distinct
    }

    /// The different numbers, if they are integers and few enough to be levels.
    fn possible_codes(&self) -> Option<Vec<f64>> {
        let whole = self.meanings.iter().filter_map(|is| is.number()).all(|x| x.fract() == 0.0);
        whole.then(|| self.distinct_numbers()).filter(|codes| codes.len() <= MAX_LEVELS)
    }
}

/// Whether text is a number with a unit, a bound or separators, as in "5 mg", "<0.1" or "1,234".
fn is_quantity(cell: &str) -> bool {
    let number = cell.trim_start_matches(['<', '>', '$', '€', '£', '-', '(', ' ']);
    let number = number.trim_end_matches(|c: char| c.is_alphabetic() || "%/°€-) ".contains(c));
    !number.is_empty() && number.chars().all(|c| c.is_numeric() || ".,．".contains(c))
}

/// Gives each column its kind and its values. No value may be missing.
pub(super) fn columns(
    mut readings: Vec<Reading>,
    settings: &DataSettings,
    places: &Places,
    description: &mut Description,
) -> Result<Vec<Column>, TableProblem> {
    settle_numbers(&mut readings, settings, description);
    let column = |reading: Reading| {
        let values = if reading.kind == Some(Kind::Categorical) {
            levels::categories(&reading, places, description)?
        } else {
            let numbers: Vec<_> = reading.meanings.iter().filter_map(|is| is.number()).collect();
            Values::Continuous(reading.cells.spread(&numbers))
        };
        Ok(Column::new(reading.name, values))
    };
    readings.into_iter().map(column).collect()
}

/// Finds the columns of numbers that are codes for categories.
fn settle_numbers(
    readings: &mut [Reading],
    settings: &DataSettings,
    description: &mut Description,
) {
    if settings.transforms() || settings.integers == Some(Kind::Continuous) {
        return;
    }
    let open = Vec::from_iter((0..readings.len()).filter(|&at| readings[at].kind.is_none()));
    let numbers = |&at: &usize| integers::Numbers {
        rows: readings[at].cells.rows(),
        codes: readings[at].possible_codes(),
    };
    let numbers = Vec::from_iter(open.iter().map(numbers));
    let settled = readings.iter().filter(|reading| reading.varies()).filter_map(|r| r.kind);
    let kinds = integers::kinds(&numbers, &Vec::from_iter(settled));
    let (mut guessed, mut measured) = (Vec::new(), Vec::new());
    for ((at, numbers), kind) in open.into_iter().zip(numbers).zip(kinds) {
        match settings.integers.unwrap_or(kind) {
            _ if numbers.codes.is_none() => {}
            Kind::Categorical => guessed.push(at),
            Kind::Continuous => measured.push(at),
        }
    }
    for &at in &guessed {
        readings[at].kind = Some(Kind::Categorical);
    }
    for (mut columns, kind, key) in
        [(guessed, "categories", "continuous"), (measured, "measurements", "categorical")]
    {
        if settings.integers.is_none() && !columns.is_empty() {
            columns.sort_unstable();
            let names = list(columns.iter().map(|&at| &readings[at].name));
            description.notes.push(format!("integers read as {kind} (`{key}` overrides): {names}"));
        }
    }
}
