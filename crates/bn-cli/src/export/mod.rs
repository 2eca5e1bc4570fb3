//! Results in the formats of other programs: CSV, DOT and GraphML.

mod edges;
mod graph;
mod table;

pub(crate) use edges::encoded;
pub use edges::{EdgeEstimates, write_edges, write_matrix};
pub use graph::{dot, graphml};
pub use table::{CsvWriter, protect, unprotect};
