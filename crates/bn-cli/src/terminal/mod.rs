//! What the terminal says.

mod check;
mod findings;
mod print;

pub use findings::conclude;
pub use print::{Status, done, say, table, warn};
