//! What a report is made from.

mod answers;
mod checks;
mod run;

pub use answers::{EffectResult, EffectSize, GraphSearch, ProbableGraph, QueryResult};
pub use checks::{
    BeliefCheck, BeliefOnlyEdge, BeliefResult, FragileEdge, OverruledEdge, Reliability, Shuffled,
    Sweep,
};
pub use run::{RunReport, Trace, Verdict};
