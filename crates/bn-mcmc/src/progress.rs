//! Where an inference and its chains stand.

use bn_graph::Dag;

use crate::Generator;

/// Where one chain stands: the part of a sampler that means the same to every version.
#[derive(Clone, Debug)]
pub struct Position {
    /// Its graph at temperature 1.
    pub graph: Dag,
    /// Its random number generator.
    pub generator: Generator,
}

/// Where an inference stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Iterations of each chain so far.
    pub iterations: u64,
    /// The largest standard error at the last look, once there has been one.
    pub worst_mcse: Option<f64>,
    /// The number of temperatures in use.
    pub temperatures: usize,
    /// Whether it has converged or run out of iterations.
    pub finished: bool,
}
