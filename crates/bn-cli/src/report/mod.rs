//! Self-contained HTML pages: a general builder, and on it the report of a run.
//!
//! ```
//! use bn_cli::figure::{Axis, Chart, Reference, Series};
//! use bn_cli::report::{Page, Section};
//!
//! let figure = Chart::new(Axis::log("Seconds"), Axis::log("Largest error"))
//!     .series(Series::line("Gibbs", [(0.01, 0.3), (0.1, 0.08), (1.0, 0.02)]))
//!     .reference(Reference::Horizontal(0.05), "tolerance")
//!     .figure()
//!     .stamp("Simulated data");
//! let section = Section::new("Error").figure(&figure, "Error against time.");
//! let html = Page::new("A race").section(section).html();
//! assert!(html.contains("Simulated data"));
//! ```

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
