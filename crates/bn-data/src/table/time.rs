//! Time courses: ordering rows and finding transitions.

use std::collections::{BTreeMap, BTreeSet};

use bn_score::Transition;

use super::cells::Meaning;
use super::description::Description;
use super::problem::TableProblem;
use super::setting_values::Scalar;
use super::settings::DataSettings;
use super::sheet::Sheet;
use super::steps::longest_step;
use crate::calendar;
use crate::names::{count, fold, shorten};

/// The time points of every series, including those whose rows will be left out.
pub(super) struct Timeline {
    /// Each in order of time.
    courses: Vec<Vec<Point>>,
    max_step: Option<f64>,
}

struct Point {
    time: f64,
    rows: Vec<usize>,
}

/// The time and the row of each member of each series, by the series' cells.
type Courses = BTreeMap<Vec<String>, Vec<(f64, usize)>>;

impl Timeline {
    pub fn read(sheet: &Sheet, settings: &DataSettings) -> Result<Option<Self>, TableProblem> {
        let Some(name) = &settings.time else { return Ok(None) };
        let (times, are_seconds) = times(sheet, name, settings)?;
        let earliest = times.iter().copied().fold(f64::INFINITY, f64::min);
        let mut keys = vec![Vec::new(); sheet.rows()];
        for name in &settings.series {
            let may_lack =
                |row: usize| settings.shared_baseline.contains(name) && times[row] == earliest;
            let parts = series_names(sheet, name, may_lack)?;
            keys.iter_mut().zip(parts).for_each(|(key, part)| key.push(part));
        }
        let mut courses = Courses::new();
        for (row, key) in keys.into_iter().enumerate() {
            courses.entry(key).or_default().push((times[row], row));
        }
        if !settings.shared_baseline.is_empty() {
            share_baseline(&mut courses, earliest, settings);
        }
        let points = |mut course: Vec<(f64, usize)>| {
            course.sort_by(|a, b| a.0.total_cmp(&b.0));
            Vec::from_iter(course.chunk_by(|a, b| a.0 == b.0).map(|replicates| Point {
                time: replicates[0].0,
                rows: replicates.iter().map(|&(_, row)| row).collect(),
            }))
        };
        let max_step = settings.max_step.as_ref().map(|step| max_step(step, are_seconds));
        let courses = courses.into_values().map(points).collect();
        Ok(Some(Self { courses, max_step: max_step.transpose()? }))
    }

    /// The time points that have rows among those `kept`, each as its indices into `kept`, and the
    /// transitions among these points.
    pub fn arrange(
        mut self,
        kept: &[usize],
        description: &mut Description,
    ) -> Result<(Vec<Vec<usize>>, Vec<Transition>), TableProblem> {
        for point in self.courses.iter_mut().flatten() {
            point.rows = point.rows.iter().filter_map(|row| kept.binary_search(row).ok()).collect();
        }
        let transitions = self.transitions(description);
        if transitions.is_empty() {
            return Err(TableProblem::NoTransitions);
        }
        let points = self.courses.into_iter().flatten().map(|point| point.rows);
        Ok((points.filter(|rows| !rows.is_empty()).collect(), transitions))
    }

    /// Joins successive time points that both have rows, numbering only those that do.
    fn transitions(&self, description: &mut Description) -> Vec<Transition> {
        let times = |course: &Vec<Point>| Vec::from_iter(course.iter().map(|point| point.time));
        let times = Vec::from_iter(self.courses.iter().map(times));
        let longest = self.max_step.unwrap_or_else(|| longest_step(&times));
        let mut times = times.concat();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        let rank = |point: &Point| times.partition_point(|&time| time < point.time);
        let (mut transitions, mut row) = (Vec::new(), 0);
        let [mut lost, mut holes, mut jumps, mut lone] = [0; 4];
        for course in &self.courses {
            for (at, before) in course.iter().enumerate() {
                match course.get(at + 1) {
                    None if at == 0 => lone += before.rows.len(),
                    None => {}
                    Some(after) if before.rows.is_empty() || after.rows.is_empty() => lost += 1,
                    Some(after) if after.time - before.time > longest * (1.0 + 1e-9) => holes += 1,
                    Some(after) => {
                        transitions.push(Transition { before: row, after: row + 1 });
                        jumps += usize::from(rank(after) > rank(before) + 1);
                    }
                }
                row += usize::from(!before.rows.is_empty());
            }
        }
        let Description { notes, warnings, .. } = description;
        let say = |to: &mut Vec<String>, number: usize, noun, rest: &str| {
            to.extend((number > 0).then(|| format!("{} {rest}", count(number, noun))));
        };
        say(notes, lost, "transition", "left out, to or from a time point with missing values");
        say(
            notes,
            holes,
            "transition",
            "left out for spanning more than one step (`max_step` overrides)",
        );
        say(
            warnings,
            lone,
            "row",
            "in a series with one time point, so in no transition; see `shared_baseline`",
        );
        say(
            warnings,
            jumps,
            "transition",
            "over a time that another series has: the series differ in their times",
        );
        transitions
    }
}

/// Each row's time, and whether it is in seconds.
fn times(
    sheet: &Sheet,
    name: &str,
    settings: &DataSettings,
) -> Result<(Vec<f64>, bool), TableProblem> {
    let cells = &sheet.column("time", name)?.cells;
    let are_seconds = cells.words().next().is_some();
    let time = |(entry, meaning)| {
        let place = || sheet.places.cell(cells.row_of(entry), name);
        let time = match meaning {
            Meaning::Missing => return Err(TableProblem::NoTime { place: place() }),
            // Only zero is the same in every unit.
            Meaning::Number(time) => Some(time).filter(|&time| !are_seconds || time == 0.0),
            Meaning::Text => calendar::seconds(&cells.text(entry), settings.time_format.as_deref()),
        };
        let cell = || shorten(&cells.text(entry));
        time.ok_or_else(|| TableProblem::NotATime { place: place(), cell: cell() })
    };
    let times = cells.meanings().enumerate().map(time).collect::<Result<Vec<_>, _>>()?;
    Ok((cells.spread(&times), are_seconds))
}

fn max_step(setting: &Scalar, are_seconds: bool) -> Result<f64, TableProblem> {
    let step = match setting {
        &Scalar::Number(step) => Some(step).filter(|step| !are_seconds || step.is_infinite()),
        Scalar::Text(text) => calendar::seconds(text, None).filter(|_| are_seconds),
    };
    let expected =
        if are_seconds { "a duration such as \"7d\", or inf" } else { "a positive number" };
    step.filter(|&step| step > 0.0).ok_or(TableProblem::BadSetting { key: "max_step", expected })
}

/// What one of the columns of `series` says in each row, in one spelling.
fn series_names(
    sheet: &Sheet,
    name: &str,
    may_lack: impl Fn(usize) -> bool,
) -> Result<Vec<String>, TableProblem> {
    let (cells, mut spellings) = (&sheet.column("series", name)?.cells, BTreeMap::new());
    let part = |row: usize| {
        let (cell, place) = (cells.text_at(row), || sheet.places.cell(row, name));
        match cells.meaning_at(row) {
            Meaning::Missing if may_lack(row) => Ok(String::new()),
            Meaning::Missing => Err(TableProblem::NoTime { place: place() }),
            Meaning::Number(number) if cell.contains(['.', ',']) => {
                // 1.10 may be a dose of 1.1, or the tenth course of the first batch.
                let first = spellings.entry(number.to_bits()).or_insert_with(|| cell.to_string());
                if *first != cell && number.fract() != 0.0 {
                    let (first, second) = (first.clone(), cell.into());
                    return Err(TableProblem::SameSeries { place: place(), first, second });
                }
                Ok(number.to_string())
            }
            _ => Ok(fold(&cell)),
        }
    };
    (0..sheet.rows()).map(part).collect()
}

/// Starts each series that lacks the earliest time with the rows of those that have it, and that
/// differ from it only in the columns of `shared_baseline`.
fn share_baseline(courses: &mut Courses, earliest: f64, settings: &DataSettings) {
    let family = |key: &[String]| {
        let parts = key.iter().zip(&settings.series);
        let parts = parts.filter(|(_, name)| !settings.shared_baseline.contains(name));
        Vec::from_iter(parts.map(|(part, _)| part.clone()))
    };
    let is_baseline = |member: &(f64, usize)| member.0 == earliest;
    let (mut baselines, mut shared) = (Courses::new(), BTreeSet::new());
    for (key, course) in courses.iter() {
        let rows = course.iter().copied().filter(is_baseline);
        baselines.entry(family(key)).or_default().extend(rows);
    }
    for (key, course) in courses.iter_mut().filter(|(_, course)| !course.iter().any(is_baseline)) {
        course.extend(&baselines[&family(key)]);
        shared.insert(family(key));
    }
    courses
        .retain(|key, course| !(course.iter().all(is_baseline) && shared.contains(&family(key))));
}
