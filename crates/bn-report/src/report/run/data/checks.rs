//! What the checks of a run found. An edge is given as parent and child.

use crate::estimates::Estimate;

/// What the data say about the beliefs. Each part may be left empty.
#[derive(Clone, Debug, Default)]
pub struct BeliefCheck {
    /// One result for each belief.
    pub beliefs: Vec<BeliefResult>,
    /// The edges on which the data overrule a belief. `None` if not checked.
    pub overruled: Option<Vec<OverruledEdge>>,
    /// The strong findings that rest on belief. `None` if not checked.
    pub belief_only: Option<Vec<BeliefOnlyEdge>>,
    /// How the answer changes with each belief's strength.
    pub sweeps: Vec<Sweep>,
}

/// How one belief fared.
#[derive(Clone, Debug, Default)]
pub struct BeliefResult {
    /// Its name in the config.
    pub name: String,
    /// The strength at which it was held.
    pub strength: f64,
    /// Whether the data chose that strength.
    pub is_fitted: bool,
    /// Its expected concordance under the prior.
    pub prior_concordance: f64,
    /// Its expected concordance under the posterior.
    pub posterior_concordance: f64,
    /// The log Bayes factor for holding it, against a strength of 1.
    pub log_bayes_factor: Estimate,
}

/// The answer at several strengths of one belief.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// The belief's name.
    pub belief: String,
    /// The strengths, from 1 upward.
    pub strengths: Vec<f64>,
    /// The log Bayes factor at each strength. May be empty.
    pub log_bayes_factors: Vec<f64>,
    /// Edges and queries by name, with their probability at each strength. The eight that change
    /// most are drawn.
    pub curves: Vec<(String, Vec<f64>)>,
}

impl BeliefResult {
    /// Whether it had any part in the results. At strength 1 a belief weighs all graphs alike.
    pub fn played_a_part(&self) -> bool {
        self.strength != 1.0
    }

    /// The evidence in words. A factor of 3 counts as some and of 20 as strong, beyond two errors.
    pub fn reading(&self) -> &'static str {
        match (self.played_a_part(), self.is_fitted) {
            (false, true) => return "No weight from the data: played no part",
            (false, false) => return "Switched off: played no part",
            (true, _) => {}
        }
        let Estimate { value, mcse } = self.log_bayes_factor;
        let assured = (value.abs() - 2.0 * mcse).exp();
        match (value > 0.0, assured >= 20.0, assured >= 3.0) {
            (_, _, false) => "Inconclusive",
            (true, true, _) => "Strongly supported",
            (true, false, _) => "Supported",
            (false, true, _) => "Strongly contradicted",
            (false, false, _) => "Contradicted",
        }
    }
}

/// An edge that the data put on the other side from a belief.
#[derive(Clone, Debug, Default)]
pub struct OverruledEdge {
    /// The edge.
    pub edge: (usize, usize),
    /// The belief's name.
    pub belief: String,
    /// Whether the belief calls the edge likely, and not unlikely.
    pub likely: bool,
}

/// A probable edge that is open once all beliefs are off.
#[derive(Clone, Debug, Default)]
pub struct BeliefOnlyEdge {
    /// The edge.
    pub edge: (usize, usize),
    /// Whether the data alone join the two variables, so that only the direction rests on belief.
    pub direction_only: bool,
    /// The belief without which it falls furthest, if that is known.
    pub belief: Option<String>,
    /// Its probability with that belief off and the others on, if that is known.
    pub without_belief: Option<f64>,
    /// Its probability with all beliefs off.
    pub without_any: f64,
}

/// Whether the findings stand out from noise, and hold up on parts of the table.
#[derive(Clone, Debug, Default)]
pub struct Reliability {
    /// `None` if no table was shuffled.
    pub shuffled: Option<Shuffled>,
    /// The sure findings that do not hold up. `None` if no table was resampled.
    pub fragile: Option<Vec<FragileEdge>>,
}

/// What the same analysis finds, on average, in tables whose columns are shuffled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shuffled {
    /// The number of such tables.
    pub tables: usize,
    /// The expected number of edges.
    pub expected_edges: f64,
    /// The number of links with a probability of one half or more.
    pub links: f64,
}

/// A sure link or direction that resampled tables do not bear out.
#[derive(Clone, Copy, Debug, Default)]
pub struct FragileEdge {
    /// The edge, in its more probable direction.
    pub edge: (usize, usize),
    /// Whether the link holds up, so that only its direction does not.
    pub direction_only: bool,
    /// The probability of the link, or of the direction, on the whole table.
    pub probability: f64,
    /// Its mean over resampled tables.
    pub stable: f64,
}
