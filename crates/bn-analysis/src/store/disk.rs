//! File operations that not every file system offers, or that may find nothing to do.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Many cluster file systems have no locks, or cannot sync. A run is still worth having there.
pub fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    let codes = [libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP, libc::EINVAL, libc::ENOLCK];
    match result {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(()),
        Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => Ok(()),
        result => result,
    }
}

pub fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// The names in a folder, which need not exist.
pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = unless_absent(fs::read_dir(folder))?.into_iter().flatten();
    entries.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_support_is_passed_over() {
        let passes = |code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok();
        assert!([libc::ENOSYS, libc::ENOTSUP, libc::EINVAL].into_iter().all(passes));
        assert!(![libc::ENOSPC, libc::EIO, libc::EACCES].into_iter().any(passes));
    }
}
