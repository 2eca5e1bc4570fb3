//! The record of what we wrote in a folder, so that nothing else is ever replaced or deleted.
//!
//! Each line is a CRC-32 and a name. A line is added before its file appears, so a name may have
//! several, and the file is ours if it matches any. An edited file is the user's.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::disk::{self, unless_absent};
use super::format_1::files;
use super::names::{LEDGER, STATE};

/// The files of a run's state are recorded without a checksum: nobody edits them, and a damaged
/// one must be replaceable.
const ANY_CONTENT: u32 = 0;

pub struct Ledger {
    folder: PathBuf,
    entries: Vec<(u32, String)>,
}

/// Passes bytes on, and keeps their CRC-32.
pub struct Summing<W>(pub W, pub crc32fast::Hasher);

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Ledger {
    /// Reads the ledger of `folder`, and writes nothing.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let bytes = unless_absent(fs::read(folder.join(LEDGER)))?.unwrap_or_default();
        let entry = |line: &str| {
            let (sum, name) = line.split_once(' ')?;
            Some((u32::from_str_radix(sum, 16).ok()?, name.to_owned()))
        };
        let entries = String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect();
        Ok(Self { folder: folder.into(), entries })
    }

    /// Records the files of a run that was written without a ledger, or copied without it.
    pub fn adopt_unrecorded_run(&mut self) -> io::Result<()> {
        let start = |name: &str| {
            let mut start = Vec::new();
            // What cannot be read as a file is none of ours.
            _ = File::open(self.folder.join(name))
                .and_then(|f| f.take(512).read_to_end(&mut start));
            String::from_utf8_lossy(&start).into_owned()
        };
        let is_state = |name: &str| STATE.contains(&name) && start(name).starts_with("format ");
        if !self.entries.is_empty() || !STATE.into_iter().any(is_state) {
            return Ok(());
        }
        let mut names = disk::names(&self.folder)?;
        names.retain(|name| is_state(name) || files::wrote(name, &start(name)));
        names.iter().try_for_each(|name| self.record(name, self.checksum(name)?))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn record(&mut self, name: &str, checksum: u32) -> io::Result<()> {
        let entry = (if STATE.contains(&name) { ANY_CONTENT } else { checksum }, name.to_owned());
        if !self.entries.contains(&entry) {
            let mut file =
                File::options().append(true).create(true).open(self.folder.join(LEDGER))?;
            file.write_all(format!("{:08x} {name}\n", entry.0).as_bytes())?;
            self.entries.push(entry);
        }
        Ok(())
    }

    pub fn lists(&self, name: &str) -> bool {
        self.entries.iter().any(|(_, listed)| listed == name)
    }

    /// Whether the file exists and is as we left it. A power cut may have left it empty.
    pub fn owns(&self, name: &str) -> bool {
        let is_recorded = |sum| sum == 0 || self.entries.contains(&(sum, name.to_owned()));
        self.lists(name) && self.checksum(name).is_ok_and(is_recorded)
    }

    /// Whether something that is not ours has this name.
    pub fn is_foreign(&self, name: &str) -> bool {
        self.folder.join(name).symlink_metadata().is_ok() && !self.owns(name)
    }

    /// Deletes those of our files that `is_stale` picks.
    pub fn remove(&self, is_stale: impl Fn(&str) -> bool) -> io::Result<()> {
        let mut names = disk::names(&self.folder)?;
        names.retain(|name| is_stale(name) && self.owns(name));
        names.iter().try_for_each(|name| fs::remove_file(self.folder.join(name)))
    }

    fn checksum(&self, name: &str) -> io::Result<u32> {
        let mut file = File::open(self.folder.join(name))?;
        if STATE.contains(&name) {
            return Ok(ANY_CONTENT);
        }
        let mut summing = Summing(io::sink(), crc32fast::Hasher::new());
        io::copy(&mut file, &mut summing)?;
        Ok(summing.1.finalize())
    }
}
