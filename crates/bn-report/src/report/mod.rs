//! Self-contained HTML pages: a general builder, and on it the report of a run.

mod cell_values;
mod page;
mod run;
mod section;
mod table;

pub use crate::estimates::Estimate;
pub use page::{Page, Tone};
pub use run::{
    BeliefCheck, BeliefOnlyEdge, BeliefResult, EffectResult, EffectSize, FragileEdge, GraphSearch,
    OverruledEdge, ProbableGraph, QueryResult, Reliability, RunReport, Shuffled, Sweep, Trace,
    Verdict,
};
pub use section::Section;
pub use table::{Cell, Table};
