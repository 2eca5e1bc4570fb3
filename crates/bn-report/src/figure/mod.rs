//! Figures as SVG: charts, the edge heat map, the network and a comparison of two runs.
//!
//! Each kind is described by plain data and drawn into a [`Figure`], which adds the title, the
//! legend and the stamp. The SVG holds no ids, scripts or style sheets, so the same text is a
//! valid file and can be placed in a page any number of times.

mod chart;
mod comparison;
mod frame;
mod heat_map;
mod labels;
mod legend;
mod network;
mod palette;
mod svg;

pub use chart::{Axis, Chart, Interval, Reference, Series};
pub use comparison::{Difference, compare_runs, differences};
pub use frame::Figure;
pub use heat_map::heat_map;
pub use network::{Link, Network, NetworkStyle, Sign};
pub(crate) use svg::printable;
