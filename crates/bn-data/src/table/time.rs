//! Time courses: ordering rows, averaging replicates and finding transitions.

use std::collections::BTreeMap;

use bn_score::{Column, Transition, Values};

use super::finish::is_constant;
use super::lexicon::{Lexicon, Meaning};
use super::sheet::{Places, Sheet};
use super::{DataSettings, Description, TableProblem};
use crate::names::{count, fold, shorten};

/// The time points of every series, including those whose rows will prove incomplete.
pub(super) struct Timeline {
    /// In order of series, then time.
    points: Vec<Point>,
}

struct Point {
    series: usize,
    time: f64,
    rows: Vec<usize>,
}

impl Timeline {
    pub fn read(
        sheet: &Sheet,
        settings: &DataSettings,
        lexicon: &Lexicon,
    ) -> Result<Option<Self>, TableProblem> {
        let Some(name) = &settings.time else {
            return if settings.series.is_empty() {
                Ok(None)
            } else {
                Err(TableProblem::SeriesWithoutTime)
            };
        };
        let times = &sheet.column("time", name)?.cells;
        let mut keys = vec![Vec::new(); sheet.rows()];
        for name in &settings.series {
            let mut spellings = BTreeMap::new();
            for (row, cell) in sheet.column("series", name)?.cells.iter().enumerate() {
                keys[row].push(match lexicon.meaning(cell) {
                    Meaning::Missing => {
                        return Err(TableProblem::NoTime(sheet.places.cell(row, name)));
                    }
                    Meaning::Number(number) if cell.contains(['.', ',']) => {
                        // 1.10 may be a dose of 1.1, or the tenth course of the first batch.
                        let first = *spellings.entry(number.to_bits()).or_insert(cell);
                        if first != cell && number.fract() != 0.0 {
                            let (first, second) = (first.into(), cell.into());
                            return Err(TableProblem::SameSeries {
                                place: sheet.places.cell(row, name),
                                first,
                                second,
                            });
                        }
                        number.to_string()
                    }
                    _ => fold(cell),
                });
            }
        }
        let mut courses = BTreeMap::<_, Vec<_>>::new();
        for (row, (key, cell)) in keys.into_iter().zip(times.iter()).enumerate() {
            let place = || sheet.places.cell(row, name);
            match lexicon.meaning(cell) {
                Meaning::Number(time) => courses.entry(key).or_default().push((time, row)),
                Meaning::Missing => return Err(TableProblem::NoTime(place())),
                Meaning::Text => {
                    return Err(TableProblem::NotATime { place: place(), cell: shorten(cell) });
                }
            }
        }
        let mut points = Vec::new();
        for (series, mut course) in courses.into_values().enumerate() {
            course.sort_by(|a, b| a.0.total_cmp(&b.0));
            points.extend(course.chunk_by(|a, b| a.0 == b.0).map(|replicates| Point {
                series,
                time: replicates[0].0,
                rows: replicates.iter().map(|&(_, row)| row).collect(),
            }));
        }
        Ok(Some(Self { points }))
    }

    /// Leaves one row per time point in columns that hold only the `complete` rows.
    pub fn arrange(
        mut self,
        columns: &mut [Column],
        complete: &[usize],
        places: &mut Places,
        description: &mut Description,
    ) -> Result<Vec<Transition>, TableProblem> {
        for point in &mut self.points {
            point.rows =
                point.rows.iter().filter_map(|row| complete.binary_search(row).ok()).collect();
        }
        let transitions = self.transitions(description);
        if transitions.is_empty() {
            return Err(TableProblem::NoTransitions);
        }
        let groups: Vec<_> = self
            .points
            .into_iter()
            .map(|point| point.rows)
            .filter(|rows| !rows.is_empty())
            .collect();
        columns.iter_mut().try_for_each(|column| average(column, &groups, places))?;
        if groups.len() < complete.len() {
            let points = count(groups.len(), "time point");
            description
                .notes
                .push(format!("replicates averaged: {} rows give {points}", complete.len()));
        }
        places.keep(&groups.iter().map(|rows| rows[0]).collect::<Vec<_>>());
        Ok(transitions)
    }

    /// Joins successive time points that both have rows, numbering only those that do.
    fn transitions(&self, description: &mut Description) -> Vec<Transition> {
        let mut times: Vec<_> = self.points.iter().map(|point| point.time).collect();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        let rank = |point: &Point| times.partition_point(|&time| time < point.time);
        let (mut transitions, mut row, mut lost, mut jumps) = (Vec::new(), 0, 0, 0);
        for (before, after) in self.points.iter().zip(self.points.iter().skip(1)) {
            if before.series == after.series {
                if before.rows.is_empty() || after.rows.is_empty() {
                    lost += 1;
                } else {
                    transitions.push(Transition { before: row, after: row + 1 });
                    jumps += usize::from(rank(after) > rank(before) + 1);
                }
            }
            row += usize::from(!before.rows.is_empty());
        }
        if lost > 0 {
            let lost = count(lost, "transition");
            description
                .notes
                .push(format!("{lost} left out, to or from a time point with missing values"));
        }
        let courses = self.points.chunk_by(|a, b| a.series == b.series);
        let lone: usize =
            courses.filter(|course| course.len() == 1).map(|course| course[0].rows.len()).sum();
        if lone > 0 {
            let lone = count(lone, "row");
            description.warnings.push(format!(
                "{lone} in a series with one time point, so in no transition; copy a shared baseline into each series"
            ));
        }
        if jumps > 0 {
            let jumps = count(jumps, "transition");
            description.warnings.push(format!(
                "the series differ in their times: {jumps} over a time that another series has"
            ));
        }
        transitions
    }
}

fn average(
    column: &mut Column,
    groups: &[Vec<usize>],
    places: &Places,
) -> Result<(), TableProblem> {
    let name = &column.name;
    let refuse = |first: usize, second: usize, reason| TableProblem::Replicates {
        first: places.row(first),
        second: places.row(second),
        reason,
    };
    let forced = |row: usize| column.forced.binary_search(&row).is_ok();
    for rows in groups.iter().filter(|rows| rows.len() > 1) {
        if matches!(column.values, Values::Categorical { .. }) && !is_constant(&column.values) {
            return Err(refuse(
                rows[0],
                rows[1],
                format!("the categories of {name:?} cannot be averaged"),
            ));
        }
        if let Some(&other) = rows.iter().find(|&&row| forced(row) != forced(rows[0])) {
            return Err(refuse(rows[0], other, format!("{name:?} was forced in only one of them")));
        }
    }
    column.forced = (0..groups.len()).filter(|&group| forced(groups[group][0])).collect();
    column.values = match &column.values {
        Values::Continuous(values) => {
            // Averaging the differences from one replicate leaves a constant exactly constant.
            let mean = |rows: &Vec<usize>| {
                let base = values[rows[0]];
                base + rows.iter().map(|&row| values[row] - base).sum::<f64>() / rows.len() as f64
            };
            Values::Continuous(groups.iter().map(mean).collect())
        }
        categories => categories.select(groups.iter().map(|rows| rows[0])),
    };
    Ok(())
}
