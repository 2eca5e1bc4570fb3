//! Results in the formats of other programs: CSV, DOT and GraphML.

mod edges;
mod graph;
mod table;

pub use crate::estimates::EdgeEstimates;
pub use edges::{encoded, write_edges, write_matrix};
pub use graph::{dot, graphml};
pub use table::CsvWriter;
