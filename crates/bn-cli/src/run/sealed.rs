//! Binary run files: a line with the versions, a postcard body and a CRC-32 of both.

use std::io::ErrorKind;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT_VERSION, Folder, FolderError};
use crate::Error;

/// Postcard does not describe itself, so any change to a stored type needs a new format version,
/// and a migration from the old one.
fn format_mark() -> String {
    format!("format {FORMAT_VERSION}, ")
}

pub(super) fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("every stored type has a postcard form")
}

/// The checksum also covers what kind of file this is and which run owns it.
fn checksum(name: &str, owner: u32, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(owner);
    hasher.update(name.split('.').next().unwrap_or(name).as_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

pub(super) fn seal(name: &str, owner: u32, value: &impl Serialize) -> Vec<u8> {
    let heading = format!("{}bn {}\n", format_mark(), env!("CARGO_PKG_VERSION"));
    let mut bytes = encode(value, heading.into_bytes());
    bytes.extend(checksum(name, owner, &bytes));
    bytes
}

/// The value in a file, or `None` if there is no such file.
pub(super) fn read<T: DeserializeOwned>(
    folder: &Folder,
    name: &str,
    owner: u32,
) -> Result<Option<T>, Error> {
    let path = folder.path().join(name);
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(Error::reading(&path))?,
    };
    let content = match bytes.split_last_chunk() {
        Some((content, &sum)) if sum == checksum(name, owner, content) => content,
        _ => return Err(FolderError::Damaged(path).into()),
    };
    let marked = content.strip_prefix(format_mark().as_bytes());
    let body = marked.and_then(|rest| rest.splitn(2, |&byte| byte == b'\n').nth(1));
    let value = body.and_then(|body| postcard::from_bytes(body).ok());
    Ok(Some(value.ok_or(FolderError::OtherVersion(path))?))
}
