//! The cells of a workbook's sheet, as text.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetVisible, Sheets};

use crate::file::ReadProblem;
use crate::limits::MAX_VARIED_CELLS;
use crate::names::Index;

/// A row that is not blank.
#[derive(Default)]
pub(crate) struct SheetRow {
    /// Its cells that are not blank, each with its column from 0, in order.
    pub cells: Vec<(u32, Box<str>)>,
    /// How many of them only repeat a merged cell to their left.
    pub merged: usize,
}

/// The rows by their number from 0. Only cells that hold something take room.
pub(crate) type SheetRows = BTreeMap<u32, SheetRow>;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The sheet of the `wanted` name, or else the only one that holds a table.
pub(crate) fn read(mut bytes: impl Read, wanted: Option<&str>) -> Result<SheetRows, ReadProblem> {
    let mut file = Vec::new();
    bytes.read_to_end(&mut file)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(file.as_slice()))?;
    let sheets = workbook.sheets_metadata().to_vec();
    if let Some(name) = wanted {
        let names = Index::new(sheets.iter().map(|sheet| sheet.name.as_str()));
        names.position(name).map_err(ReadProblem::Sheet)?;
        return sheet(&mut workbook, name);
    }
    let (mut names, mut table) = (Vec::new(), SheetRows::new());
    for name in sheets.iter().filter(|s| s.visible == SheetVisible::Visible).map(|s| &s.name) {
        let rows = sheet(&mut workbook, name)?;
        if sheets.len() == 1 || (rows.len() > 1 && rows.values().any(|row| row.cells.len() > 1)) {
            names.push(name.clone());
            table = rows;
        }
    }
    if names.len() > 1 { Err(ReadProblem::SeveralSheets(names)) } else { Ok(table) }
}

fn sheet(workbook: &mut Workbook, name: &str) -> Result<SheetRows, ReadProblem> {
    let (mut rows, mut room) = (SheetRows::new(), Room(MAX_VARIED_CELLS));
    let mut add = |(row, column): (u32, u32), cell: &Data| {
        let text = text(cell);
        if !text.trim().is_empty() {
            room.take(1)?;
            rows.entry(row).or_default().cells.push((column, text.into()));
        }
        Ok::<_, ReadProblem>(())
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // A range would take room for every cell up to the furthest stray one.
        match xlsx.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(rows),
            reader => {
                let mut reader = reader.map_err(calamine::Error::Xlsx)?;
                while let Some(cell) = reader.next_cell().map_err(calamine::Error::Xlsx)? {
                    add(cell.get_position(), &cell.get_value().clone().into())?;
                }
            }
        }
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            add((top + row as u32, left + column as u32), cell)?;
        }
    }
    let merged = match workbook {
        Sheets::Xlsx(xlsx) => {
            xlsx.merge_cells_by_sheet_name(name).map_err(calamine::Error::Xlsx)?
        }
        Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(name).map_err(calamine::Error::Xls)?,
        _ => Vec::new(),
    };
    fill_merged(&mut rows, &merged, &mut room)?;
    Ok(rows)
}

/// The cells that a sheet may yet hold.
struct Room(usize);

impl Room {
    fn take(&mut self, cells: usize) -> Result<(), ReadProblem> {
        self.0 = self.0.checked_sub(cells).ok_or(ReadProblem::SheetTooLarge)?;
        Ok(())
    }
}

/// Copies each merged cell over its range, unless it has its row to itself as a title does.
fn fill_merged(
    rows: &mut SheetRows,
    merged: &[Dimensions],
    room: &mut Room,
) -> Result<(), ReadProblem> {
    let mut copies = Vec::new();
    for range @ Dimensions { start: (top, left), end: (bottom, right) } in merged {
        let Some(row) = rows.get(top).filter(|row| row.cells.len() > 1 && top <= bottom) else {
            continue;
        };
        if let Ok(at) = row.cells.binary_search_by_key(left, |cell| cell.0) {
            room.take(rows.range(top..=bottom).count().saturating_mul((*left..=*right).count()))?;
            copies.push((range, row.cells[at].1.clone()));
        }
    }
    for (Dimensions { start: (top, left), end: (bottom, right) }, text) in copies {
        for row in rows.range_mut(top..=bottom).map(|(_, row)| row) {
            row.cells.extend((*left..=*right).map(|column| (column, text.clone())));
            row.merged += (*left..*right).count();
        }
    }
    for row in rows.values_mut() {
        row.cells.sort_by_key(|cell| cell.0);
        row.cells.dedup_by_key(|cell| cell.0);
    }
    Ok(())
}

fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) => date_or_time(moment),
        Data::Error(_) => "#N/A".into(),
        cell => cell.to_string(),
    }
}

/// A sheet counts days, so that a time of day is a number below 1.
fn date_or_time(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let (sign, all) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 864e5).round() as u64);
        let (hours, minutes, seconds) = (all / 3_600_000, all / 60_000 % 60, all / 1000 % 60);
        return format!("{sign}{hours:02}:{minutes:02}:{seconds:02}{}", fraction(all % 1000));
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}{}", fraction(milli.into())),
    }
}

fn fraction(milliseconds: u64) -> String {
    if milliseconds == 0 { String::new() } else { format!(".{milliseconds:03}") }
}
