//! Reading users' files: tables, prior networks, local scores and BIF networks.

mod bif;
mod file;
mod graph;
pub mod jkl;
mod names;
mod network;
mod number;
mod records;
mod scored;
mod table;

pub use bif::{Bif, BifProblem, read_bif};
pub use file::{FileError, ReadProblem, read_text};
pub use graph::{GraphError, GraphFile};
pub use names::{UnknownName, list};
pub use network::{
    Matched, NameMap, Network, NetworkFileError, NetworkFormat, NetworkProblem, NetworkSettings,
    WeightedEdge, read_network,
};
pub use number::DecimalMark;
pub use scored::{ScoresProblem, read_scores};
pub use table::{
    DataSettings, Dataset, Description, Kind, LeftOut, MAX_CELLS, MAX_ROWS, MAX_VARIABLES, Scalar,
    TableFileError, TableProblem, Variable, prepare_table, read_table, write_table,
};
pub use {bn_graph, bn_score};
