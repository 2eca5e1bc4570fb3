//! What a run found beyond single edges.

use crate::estimates::Estimate;

/// The answer to one query.
#[derive(Clone, Debug, Default)]
pub struct QueryResult {
    /// Its name in the config.
    pub name: String,
    /// The expression asked.
    pub expression: String,
    /// Its posterior probability.
    pub probability: Estimate,
}

/// One of the most probable graphs.
#[derive(Clone, Debug, Default)]
pub struct ProbableGraph {
    /// Its edges as parent and child.
    pub edges: Vec<(usize, usize)>,
    /// Its posterior probability, if that is known.
    pub probability: Option<f64>,
    /// The log of its unnormalised posterior.
    pub log_score: f64,
}

/// How the listed graphs were found, which decides what the page may claim of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GraphSearch {
    /// The first is the most probable of all graphs. The others are the best that were seen.
    Exact,
    /// They are the best that climbing from the draws reached.
    Climbed,
    /// They are only the best among the draws.
    #[default]
    Drawn,
}

/// The effect of setting one variable on another.
#[derive(Clone, Debug, Default)]
pub struct EffectResult {
    /// Its name, such as "qsmk on wt82_71".
    pub label: String,
    /// What is compared, such as "qsmk set to 1 in place of 0".
    pub contrast: String,
    /// What the numbers measure, such as "Change in the mean of wt82_71".
    pub units: String,
    /// Its size over all graphs, those in which it is zero included.
    pub overall: EffectSize,
    /// The Monte Carlo standard error of that mean.
    pub mcse: f64,
    /// The probability that it is not zero, which is that of a path from cause to outcome.
    pub probability_nonzero: f64,
    /// Its size in the graphs that have such a path. `None` if none was drawn.
    pub given_path: Option<EffectSize>,
}

/// A posterior mean and its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EffectSize {
    /// The mean.
    pub mean: f64,
    /// The lower end of the interval.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
}
