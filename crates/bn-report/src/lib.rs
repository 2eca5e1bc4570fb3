//! Figures, self-contained HTML pages and exports, from plain data.
//!
//! ```
//! use bn_report::figure::{Axis, Chart, Reference, Series};
//! use bn_report::report::{Page, Section};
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

mod estimates;
pub mod export;
pub mod figure;
pub mod report;
