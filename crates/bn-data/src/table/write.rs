//! Writing a table as CSV.

use std::fmt::Write as _;
use std::io;

use bn_graph::protect;
use bn_score::{Table, Values};

use super::setting_values::Scalar;
use super::settings::DataSettings;

/// Writes a table as CSV, and returns the settings (all but `path`) that read it back the same.
///
/// A missing cell is empty. Forced rows add a column `intervened`. A time course adds `series` and `time`; each of its
/// transitions must join a row to the next.
pub fn write_table(table: &Table, out: impl io::Write) -> io::Result<DataSettings> {
    let mut settings =
        DataSettings { header_row: Some(1.into()), delimiter: Some(','), ..Default::default() };
    let mut names = table.names();
    let mut add_column = |name: &str| {
        let mut name = name.to_owned();
        while names.contains(&name) {
            name.push('_');
        }
        names.push(name.clone());
        name
    };
    let mut extra = Vec::new();
    if let Some(targets) = targets(table) {
        settings.interventions = Some(add_column("intervened"));
        extra.push(targets);
    }
    if let Some(courses) = courses(table)? {
        settings.series = vec![add_column("series")];
        settings.time = Some(add_column("time"));
        extra.extend(courses);
    }
    settings.keep_summaries = true;
    if table.has_gaps() {
        settings.max_missing = Some(1.0);
    }
    let mut spellings = Vec::new();
    for column in table.columns() {
        spellings.push(match &column.values {
            Values::Categorical { levels, .. } => {
                let declared = levels.iter().cloned().map(Scalar::Text).collect();
                let key = if column.ordered { &mut settings.ordered } else { &mut settings.levels };
                key.insert(column.name.clone(), declared);
                levels.iter().map(|level| protect(level)).collect()
            }
            Values::Continuous(_) => {
                settings.continuous.push(column.name.clone());
                Vec::new()
            }
        });
    }

    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(names.iter().map(|name| protect(name).into_owned()))?;
    let (mut record, mut number) = (csv::ByteRecord::new(), String::new());
    for row in 0..table.rows() {
        record.clear();
        for (column, spellings) in table.columns().iter().zip(&spellings) {
            match &column.values {
                Values::Categorical { codes, .. } => {
                    let level = spellings.get(usize::from(codes[row]));
                    record.push_field(level.map_or(b"", |level| level.as_bytes()));
                }
                Values::Continuous(values) if values[row].is_nan() => record.push_field(b""),
                Values::Continuous(values) => {
                    number.clear();
                    write!(number, "{:?}", values[row]).map_err(io::Error::other)?;
                    record.push_field(number.as_bytes());
                }
            }
        }
        extra.iter().for_each(|cells| record.push_field(protect(&cells[row]).as_bytes()));
        writer.write_byte_record(&record)?;
    }
    writer.flush()?;
    Ok(settings)
}

/// The names forced in each row, if any are.
fn targets(table: &Table) -> Option<Vec<String>> {
    table.columns().iter().find(|column| !column.forced.is_empty())?;
    let mut targets = vec![Vec::new(); table.rows()];
    for column in table.columns() {
        column.forced.iter().for_each(|&row| targets[row].push(column.name.as_str()));
    }
    Some(targets.iter().map(|names| names.join(";")).collect())
}

/// The series and the time of each row, for a time course.
fn courses(table: &Table) -> io::Result<Option<[Vec<String>; 2]>> {
    let Some(transitions) = table.transitions() else { return Ok(None) };
    let mut continues = vec![false; table.rows()];
    for step in transitions {
        if step.after != step.before + 1 {
            return Err(io::Error::other("a transition does not join a row to the next"));
        }
        continues[step.after] = true;
    }
    // Series are read back in the order of their text, so their numbers are padded.
    let digits = table.rows().to_string().len();
    let (mut series, mut time, mut columns) = (0, 0, [Vec::new(), Vec::new()]);
    for continues in continues {
        (series, time) = if continues { (series, time + 1) } else { (series + 1, 0) };
        columns[0].push(format!("s{series:0digits$}"));
        columns[1].push(time.to_string());
    }
    Ok(Some(columns))
}
