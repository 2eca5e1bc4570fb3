//! A network with a probability on each link, drawn in layers.

mod detour;
mod draw;
mod geometry;
mod layers;
mod layout;
mod links;
mod marks;
mod order;
mod ranking;
mod route;

pub use draw::NetworkStyle;
pub use links::{Link, Network, Sign};
