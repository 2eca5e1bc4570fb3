//! Prior networks, as databases and other programs export them.

mod edge_list;
mod layout;
mod links;
mod matching;
mod matrix;
mod meaning;
mod name_map;
mod problem;
mod read;
mod relations;
mod sentences;
mod settings;
mod sif;

pub use links::Network;
pub use matching::{Matched, NameMap, WeightedEdge};
pub use problem::{NetworkFileError, NetworkProblem};
pub(crate) use read::read_graph;
pub use read::{network_from_columns, read_network};
pub use settings::{NetworkFormat, NetworkSettings, Numbers};
