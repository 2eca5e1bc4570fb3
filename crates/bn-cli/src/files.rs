//! Files outside a run folder.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::error::Error;

/// Writes a file that must not exist yet. A failure leaves none.
pub fn write_new<T>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<T>,
) -> Result<T, Error> {
    let mut file = File::create_new(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => in_the_way(path),
        _ => Error::writing(path)(cause),
    })?;
    fill(&mut file).inspect_err(|_| _ = fs::remove_file(path)).map_err(Error::writing(path))
}

pub fn in_the_way(path: &Path) -> Error {
    Error::Usage(format!("{} exists already; move it, or choose another name", path.display()))
}
