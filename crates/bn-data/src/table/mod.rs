//! From a user's table to typed columns. `files` and `memory` fill a sheet, and `prepare` does the
//! rest.

mod artefacts;
mod cells;
mod chooser;
mod counts;
mod description;
mod files;
mod finish;
mod gaps;
mod header;
mod integers;
mod interventions;
mod labels;
mod levels;
mod lexicon;
mod memory;
mod new_rows;
mod prepare;
mod problem;
mod redundancy;
mod replicates;
mod roles;
mod rows;
mod setting_values;
mod settings;
mod sheet;
mod statistics;
mod steps;
mod summaries;
mod suspects;
mod time;
mod typing;
mod write;

pub use description::{Dataset, Description, LeftOut, Variable};
pub use files::read_table;
pub use memory::{prepare_table, read_columns};
pub use new_rows::{NewColumn, NewRows};
pub use problem::{TableFileError, TableProblem};
pub use setting_values::{Columns, Kind, MissingCells, OneOrMany, Paths, Scalar};
pub use settings::DataSettings;
pub use write::write_table;
