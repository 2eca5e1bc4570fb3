//! Reading users' files: tables, prior networks, local scores and BIF networks.
//!
//! [`read_table`] reads files and [`read_columns`] columns in memory, by the same rules:
//!
//! ```
//! use bn_data::{DataSettings, InputCells, InputColumn, Kind, read_columns};
//!
//! let columns = [
//!     InputColumn::new("mouse", InputCells::Text(vec![Some("m1"), Some("m2"), Some("m3")])),
//!     InputColumn::new("treated", InputCells::Booleans(vec![Some(true), Some(false), Some(true)])),
//!     InputColumn::new("weight", InputCells::Numbers(vec![21.5, 24.25, f64::NAN])),
//! ];
//! let read = read_columns(&columns, &DataSettings::default())?.description;
//!
//! assert_eq!(read.names(), ["treated", "weight"]); // "mouse" only labels the rows
//! assert_eq!(read.variables[1].kind, Kind::Continuous);
//! assert_eq!((read.rows, read.missing_cells), (3, 1));
//! # Ok::<(), bn_data::TableProblem>(())
//! ```

mod bif;
mod calendar;
mod file;
mod graph;
mod input;
pub mod jkl;
mod limits;
mod names;
mod network;
mod number;
mod place;
mod records;
mod scored;
mod table;
mod workbook;

pub use bif::{Bif, BifProblem, read_bif};
pub use file::{FileError, ReadProblem, read_text};
pub use graph::{GraphError, GraphFile};
pub use input::{InputCells, InputColumn};
pub use limits::{MAX_CELLS, MAX_ROWS, MAX_VARIABLES};
pub use names::{UnknownName, list};
pub use network::{
    Matched, NameMap, Network, NetworkFileError, NetworkFormat, NetworkProblem, NetworkSettings,
    Numbers, WeightedEdge, network_from_columns, read_network,
};
pub use number::DecimalMark;
pub use place::{Place, Position};
pub use scored::{ScoresProblem, read_scores};
pub use table::{
    Columns, DataSettings, Dataset, Description, Kind, LeftOut, MissingCells, NewColumn, NewRows,
    OneOrMany, Paths, Scalar, TableFileError, TableProblem, Variable, prepare_table, read_columns,
    read_table, write_table,
};
pub use {bn_graph, bn_score};
