//! Dates, clock times and durations.

use jiff::civil::{DateTime, date};
use jiff::fmt::strtime;
use jiff::tz::Offset;
use jiff::{Span, Timestamp};

/// The seconds that a cell stands for: since 1970 for a date, and since midnight for a clock time.
/// Without a `format`, a date must be ISO 8601, since 01/02/2024 can be two days.
pub(crate) fn seconds(cell: &str, format: Option<&str>) -> Option<f64> {
    let formatted = |format| since_1970(strtime::parse(format, cell).ok()?.to_datetime().ok()?);
    format
        .and_then(formatted)
        .or_else(|| iso_date(cell))
        .or_else(|| clock_time(cell))
        .or_else(|| duration(cell))
}

/// Whether a cell is a date or a clock time, even one whose day and month cannot be told apart.
pub(crate) fn is_date_or_time(cell: &str) -> bool {
    let day = cell.split(' ').next().unwrap_or(cell);
    let fits = |format: &&str| strtime::parse(format, day).is_ok();
    cell.starts_with(|c: char| c.is_ascii_digit())
        && (iso_date(cell).or_else(|| clock_time(cell)).is_some()
            || ["%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y"].iter().any(fits))
}

fn iso_date(cell: &str) -> Option<f64> {
    match cell.parse::<Timestamp>() {
        Ok(instant) => Some(instant.as_duration().as_secs_f64()),
        Err(_) => since_1970(cell.parse().ok()?),
    }
}

fn since_1970(moment: DateTime) -> Option<f64> {
    Some(Offset::UTC.to_timestamp(moment).ok()?.as_duration().as_secs_f64())
}

/// 9:20 or 9:20:30. The hours may run past 24.
fn clock_time(cell: &str) -> Option<f64> {
    match cell.matches(':').count() {
        1 => duration(&format!("{cell}:00")),
        2 => duration(cell),
        _ => None,
    }
}

/// 5min, 2 hr or PT30S. Months and years have no fixed length, so they count from one day.
fn duration(cell: &str) -> Option<f64> {
    Some(cell.parse::<Span>().ok()?.to_duration(date(2001, 1, 1)).ok()?.as_secs_f64())
}
