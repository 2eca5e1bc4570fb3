//! Binary run files: a line with the versions, a body and a CRC-32 of both.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FolderError;
use super::disk::unless_absent;

/// The version of the run folder's layout and of `summary.json`.
pub const FORMAT_VERSION: u32 = 2;

/// What a file holds. Its body is CBOR, whose named fields let a later version add some.
pub trait Record: Serialize + DeserializeOwned {
    /// The same from the body of a file of format 1.
    fn from_format_1(body: &[u8]) -> Option<Self>;
}

/// The checksum also covers what kind of file this is and which run owns it.
fn checksum(name: &str, owner: u32, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(owner);
    hasher.update(name.split('.').next().unwrap_or(name).as_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

pub fn seal(name: &str, owner: u32, value: &impl Serialize) -> Vec<u8> {
    let heading = format!("format {FORMAT_VERSION}, bn {}\n", env!("CARGO_PKG_VERSION"));
    let mut bytes = heading.into_bytes();
    ciborium::into_writer(value, &mut bytes).expect("every stored type has a CBOR form");
    bytes.extend(checksum(name, owner, &bytes));
    bytes
}

/// The value in the file `name` at `path`, or `None` if there is no such file.
pub fn read<T: Record>(path: &Path, name: &str, owner: u32) -> Result<Option<T>, FolderError> {
    let bytes = unless_absent(std::fs::read(path)).map_err(FolderError::reading(path))?;
    let Some(bytes) = bytes else { return Ok(None) };
    let content = match bytes.split_last_chunk() {
        Some((content, &sum)) if sum == checksum(name, owner, content) => content,
        _ => return Err(FolderError::Damaged(path.into())),
    };
    let body = content.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
    let value = if content.starts_with(b"format 2, ") {
        ciborium::from_reader(body).ok()
    } else if content.starts_with(b"format 1, ") {
        T::from_format_1(body)
    } else {
        None
    };
    value.map(Some).ok_or_else(|| FolderError::OtherVersion(path.into()))
}
