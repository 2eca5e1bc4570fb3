//! Lines and tables on standard output and standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::error::Error;

/// How a command that did not fail ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Unfinished = 3,
}

/// Prints a command's last words.
pub fn done(text: impl Display) -> Result<Status, Error> {
    say(text).map(|()| Status::Done)
}

/// Prints to standard output, whose reader is free to stop reading.
pub fn say(text: impl Display) -> Result<(), Error> {
    match io::stdout().write_all(harmless(text).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::writing("standard output".as_ref())),
    }
}

/// Prints to standard error. There is nowhere to report a failure of that.
pub fn warn(text: impl Display) {
    _ = io::stderr().write_all(harmless(text).as_bytes());
}

/// A line in which no name can steer the terminal.
fn harmless(text: impl Display) -> String {
    format!("{text}\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// Two columns under an empty line and their headings, or nothing if there are no rows.
pub fn table(left: &str, right: &str, rows: Vec<(String, String)>) -> Vec<String> {
    let Some(width) = rows.iter().map(|(left, _)| left.chars().count()).max() else {
        return Vec::new();
    };
    let width = width.max(left.len());
    let line = |left: &str, right: &str| format!("{left:0$}  {1}", width.min(60), right.trim_end());
    let rows = rows.iter().map(|(left, right)| line(left, right));
    [String::new(), line(left, right)].into_iter().chain(rows).collect()
}
