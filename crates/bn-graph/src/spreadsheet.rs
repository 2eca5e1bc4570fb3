//! Names that stay text when a spreadsheet opens them.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would take for a formula. Numbers pass as they are.
pub fn protect(field: &str) -> Cow<'_, str> {
    if needs_protection(field) { format!("'{field}").into() } else { field.into() }
}

/// The inverse of [`protect`], for a field read from a table that `bn` wrote.
pub fn unprotect(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| needs_protection(rest)).unwrap_or(field)
}

fn needs_protection(field: &str) -> bool {
    // Looking past apostrophes keeps `=x` and `'=x` distinct once both are protected.
    let start = field.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    let is_number = || start == "-inf" || start.parse().is_ok_and(f64::is_finite);
    start.starts_with(['=', '+', '-', '@']) && !is_number()
}
