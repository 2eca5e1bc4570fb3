//! The columns of numbers that stand for each variable in a Gaussian model.

use std::ops::Range;

use super::normal_wishart::NormalWishart;
use super::standard::Standard;
use crate::{Column, MISSING_CODE, ScoreError, Table, Values};

/// Levels with fewer rows than this, and under half their even share, count as one.
const RARE: usize = 5;
/// So do all but this many of the commonest.
const MOST_GROUPS: usize = 32;
/// How many rows are added to the few that stand out from a column of ties.
const TIE_GUARD: f64 = 5.0;

/// A measurement is one feature. A category is contrasts among its levels, which are uncorrelated
/// and of unit variance, so that the order of the levels does not matter.
pub(crate) struct Features {
    pub all: Vec<Feature>,
    /// For each column, its places in `all`.
    pub spans: Vec<Range<usize>>,
}

pub(crate) struct Feature {
    pub column: usize,
    pub map: Map,
    pub prior_mean: f64,
    /// Added to its sum of squares.
    pub ridge: f64,
}

pub(crate) enum Map {
    Number(Standard),
    /// The value for each level.
    Levels(Vec<f64>),
}

impl Feature {
    /// Its value where the column has this number or code.
    #[inline]
    pub fn of(&self, value: f64) -> f64 {
        match &self.map {
            Map::Number(standard) => standard.apply(value),
            Map::Levels(by_level) => by_level[value as usize],
        }
    }

    /// Its values in `rows` of `table`.
    pub fn values(&self, table: &Table, rows: impl Iterator<Item = usize>) -> Vec<f64> {
        match &table.columns()[self.column].values {
            Values::Continuous(values) => rows.map(|row| self.of(values[row])).collect(),
            Values::Categorical { codes, .. } => {
                rows.map(|row| self.of(codes[row].into())).collect()
            }
        }
    }
}

impl Features {
    /// From the cells that are present.
    pub fn new(table: &Table, prior: &NormalWishart) -> Result<Self, ScoreError> {
        let (mut all, mut spans) = (Vec::new(), Vec::new());
        for (at, column) in table.columns().iter().enumerate() {
            let start = all.len();
            let feature = |map, prior_mean| Feature { column: at, map, prior_mean, ridge: 0.0 };
            match &column.values {
                Values::Continuous(values) => {
                    let (standard, prior_mean) =
                        prior.prepare(&column.name, &reference(column, values))?;
                    all.push(feature(Map::Number(standard), prior_mean));
                }
                Values::Categorical { levels, codes } => {
                    let contrasts = contrasts(levels.len(), codes).into_iter();
                    all.extend(contrasts.map(|contrast| feature(Map::Levels(contrast), 0.0)));
                }
            }
            spans.push(start..all.len());
        }
        Ok(Self { all, spans })
    }

    /// Guards against columns that are nearly all ties. Their few other rows stand so far out that
    /// a chance coincidence of two would pass for strong dependence. So each is given some more such
    /// rows that coincide with nothing, which matter less as its own grow in number.
    pub fn with_guard_against_ties(mut self, table: &Table) -> Self {
        for feature in self.all.iter_mut().filter(|feature| matches!(feature.map, Map::Number(_))) {
            let column = &table.columns()[feature.column];
            let values = reference(column, &feature.values(table, 0..table.rows()));
            let moment =
                |power| values.iter().map(|z| z.powi(power)).sum::<f64>() / values.len() as f64;
            let variance = moment(2);
            if variance > 0.0 {
                feature.ridge = TIE_GUARD * (moment(4) / variance - 3.0 * variance).max(0.0);
            }
        }
        self
    }
}

/// The values that set a column's scale: those that nobody forced, unless they do not vary.
pub(crate) fn reference(column: &Column, values: &[f64]) -> Vec<f64> {
    let present = |value: &f64| !value.is_nan();
    let natural = values.iter().zip(column.observed()).filter(|(_, is_observed)| *is_observed);
    let natural = Vec::from_iter(natural.map(|(&value, _)| value).filter(present));
    if natural.iter().any(|&value| value != natural[0]) {
        return natural;
    }
    values.iter().copied().filter(present).collect()
}

/// Each group of levels against all the groups before it, as Helmert's but weighed by the rows.
fn contrasts(levels: usize, codes: &[u8]) -> Vec<Vec<f64>> {
    let mut counts = vec![0; levels];
    codes
        .iter()
        .filter(|&&code| code != MISSING_CODE)
        .for_each(|&code| counts[usize::from(code)] += 1);
    let rows: usize = counts.iter().sum();
    let mut descending = Vec::from_iter(counts.iter().copied().filter(|&count| count > 0));
    descending.sort_unstable_by(|a, b| b.cmp(a));
    let least = RARE.min(rows / (2 * descending.len()).max(1)).max(1);
    let least = least.max(descending.get(MOST_GROUPS).map_or(0, |count| count + 1));
    let (common, rare): (Vec<_>, Vec<_>) = (0..levels).partition(|&level| counts[level] >= least);

    let (mut earlier, mut earlier_rows, mut contrasts) = (Vec::new(), 0.0, Vec::new());
    for group in common.into_iter().map(|level| vec![level]).chain([rare]) {
        let group_rows = group.iter().map(|&level| counts[level]).sum::<usize>() as f64;
        if earlier_rows > 0.0 && group_rows > 0.0 {
            let scale =
                (rows as f64 / (earlier_rows * group_rows * (earlier_rows + group_rows))).sqrt();
            let mut contrast = vec![0.0; levels];
            earlier.iter().for_each(|&level: &usize| contrast[level] = -scale * group_rows);
            group.iter().for_each(|&level| contrast[level] = scale * earlier_rows);
            contrasts.push(contrast);
        }
        earlier.extend(group);
        earlier_rows += group_rows;
    }
    contrasts
}
