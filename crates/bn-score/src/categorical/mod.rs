//! Scores of categorical columns.

mod association;
mod cells;
mod counting;
mod dirichlet;
mod evidence;
mod one_hot;
mod rising;
mod rows;

pub(crate) use association::Association;
pub(crate) use dirichlet::{Dirichlet, Pseudocounts};
pub(crate) use evidence::{CellTerms, Margins, Members, Solo};
