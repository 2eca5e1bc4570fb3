//! Self-contained HTML pages: a general builder, and on it the report of a run.

mod page;
mod run;
mod section;
mod table;

pub use page::{Page, Tone};
pub use run::{
    BeliefCheck, BeliefResult, Estimate, ProbableGraph, QueryResult, RunReport, Sweep, Trace,
    Verdict,
};
pub use section::Section;
pub use table::{Cell, Table};
