//! Paths in the commands that we suggest.

use std::path::Path;

/// `path` as one word of a POSIX shell command, which no program takes for a flag.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shlex::try_quote(&text).map_or_else(|_| "DIR".into(), String::from)
}
