//! The sizes past which a file is refused.

/// The most variables, after choosing columns.
pub const MAX_VARIABLES: usize = 2_000;
/// The most rows of a table.
pub const MAX_ROWS: usize = 10_000_000;
/// The most cells in the chosen columns.
pub const MAX_CELLS: usize = 400_000_000;
/// The most cells in columns of many different values, which take some 30 bytes each to read.
pub(crate) const MAX_VARIED_CELLS: usize = 60_000_000;
/// The most bytes of one file, after decompression.
pub(crate) const MAX_BYTES: u64 = 4_000_000_000;
/// The most bytes of one line.
pub(crate) const MAX_LINE_BYTES: usize = 100_000_000;
/// The most edges in one file. All of STRING's human network has about 14 million.
pub(crate) const MAX_EDGES: usize = 50_000_000;
