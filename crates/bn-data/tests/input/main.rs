//! Users' files, read through the library. All data here is made up.

mod cases;
mod dialects;
mod files;
mod formats;
mod gaps;
mod memory;
mod network_cases;
mod networks;
mod no_panic;
mod situations;

use std::io::Write;

use bn_data::{DataSettings, Dataset, read_table};
use bn_score::Values;
use tempfile::NamedTempFile;

fn file(suffix: &str, content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(suffix).unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

/// Reads a table with the body of a `[data]` table.
fn try_read(content: impl AsRef<[u8]>, config: &str) -> Result<Dataset, String> {
    let file = file(".csv", content);
    let settings =
        toml::from_str::<DataSettings>(config).unwrap().with_path(Some(file.path().into()));
    read_table(&settings).map_err(|error| error.to_string())
}

#[track_caller]
fn read(content: impl AsRef<[u8]>, config: &str) -> Dataset {
    try_read(content, config).unwrap()
}

#[track_caller]
fn mentions(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[track_caller]
fn refuses(content: impl AsRef<[u8]>, config: &str, part: &str) {
    mentions(try_read(content, config).unwrap_err(), part);
}

/// A header and one generated line per row.
fn lines(header: &str, rows: usize, line: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, row| text + &line(row) + "\n")
}

fn values(data: &Dataset, column: usize) -> &Values {
    &data.table.columns()[column].values
}
