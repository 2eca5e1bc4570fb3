//! What is asked of an inference.

use std::sync::Arc;

use bn_graph::Feature;

use crate::{Kernel, SamplerSettings, Target};

/// Draws kept for each unit of 1 / precision², and the fewest and the most.
const DRAWS_PER_PRECISION: f64 = 0.4;
const DRAWS: (usize, usize) = (4000, 64_000);
/// The most nodes in all the draws together, counting this many more for each draw's overhead.
const STORED_NODES: usize = 4_000_000;
const DRAW_OVERHEAD: usize = 20;

#[derive(Clone)]
pub(crate) struct Problem {
    pub target: Target,
    pub queries: Vec<Feature>,
    pub settings: SamplerSettings,
    /// Whether the audit scores every small parent set.
    pub takes_census: bool,
    /// Makers of the caller's own kernels.
    pub extras: Vec<Arc<dyn Fn() -> Box<dyn Kernel> + Send + Sync>>,
}

impl Problem {
    /// How many graphs to keep, so that later questions get about the same precision as far as
    /// a fixed amount of memory allows.
    pub fn draws_wanted(&self) -> usize {
        let wanted = (DRAWS_PER_PRECISION / self.settings.precision.powi(2)) as usize;
        wanted.clamp(DRAWS.0, DRAWS.1).min(STORED_NODES / (self.target.nodes() + DRAW_OVERHEAD))
    }
}
