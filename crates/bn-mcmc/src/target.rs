//! The distribution to sample.

use std::sync::Arc;

use bn_graph::{Dag, Timing};
use bn_prior::Prior;
use bn_score::{ExtensionCache, Incomplete, LocalScore, NoData, ScoreCache};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::{Error, Generator};

/// What one chain may spend on remembering scores.
pub(crate) const CHAIN_CACHE_BYTES: usize = 64 << 20;
const EXTENSION_CACHE_BYTES: usize = 256 << 20;

/// A posterior over graphs: a score times a prior. Clones are cheap.
#[derive(Clone)]
pub struct Target {
    score: Arc<dyn LocalScore>,
    prior: Arc<Prior>,
    pub(crate) extensions: Arc<ExtensionCache>,
    /// Whether scoring all extensions of a set is much cheaper than scoring each.
    pub(crate) extends_in_one_pass: bool,
    /// If cells are missing. The score is then that of one filling.
    gaps: Option<Arc<Incomplete>>,
}

impl Target {
    /// The posterior under `score` and `prior`.
    pub fn new(score: Arc<dyn LocalScore>, prior: Prior) -> Result<Self, Error> {
        if (score.nodes(), score.timing()) != (prior.nodes(), prior.timing()) {
            return Err(Error::Mismatch);
        }
        for node in 0..prior.nodes() {
            let parents = prior.required().parents(node);
            if !(score.score(node, parents) + prior.log_local(node, parents)).is_finite() {
                return Err(Error::Infeasible(node));
            }
        }
        Ok(Self::unchecked(score, Arc::new(prior), None))
    }

    /// The posterior given the cells of a table that are present. The samplers fill the others.
    pub fn with_gaps(gaps: Arc<Incomplete>, prior: Prior) -> Result<Self, Error> {
        let score = gaps.score(&gaps.first_filling(&mut Generator::seed_from_u64(0)));
        Ok(Self { gaps: Some(gaps), ..Self::new(score, prior)? })
    }

    fn unchecked(
        score: Arc<dyn LocalScore>,
        prior: Arc<Prior>,
        gaps: Option<Arc<Incomplete>>,
    ) -> Self {
        let extensions = Arc::new(ExtensionCache::new(Arc::clone(&score), EXTENSION_CACHE_BYTES));
        let cost = score.cost();
        let extends_in_one_pass = 2.0 * cost.extensions < cost.single * prior.nodes() as f64;
        Self { score, prior, extensions, extends_in_one_pass, gaps }
    }

    /// The posterior if the missing cells were `cells`.
    pub(crate) fn filled(&self, cells: &[f64]) -> Self {
        let Some(gaps) = &self.gaps else { return self.clone() };
        Self::unchecked(gaps.score(cells), Arc::clone(&self.prior), self.gaps.clone())
    }

    /// The table, if cells of it are missing. [`Self::score`] and [`Self::log_weight`] are then
    /// those of one arbitrary filling.
    pub fn gaps(&self) -> Option<&Incomplete> {
        self.gaps.as_deref()
    }

    /// What the prior alone implies: the posterior when there are no data.
    pub fn prior_only(prior: Prior) -> Result<Self, Error> {
        Self::new(Arc::new(NoData { nodes: prior.nodes(), timing: prior.timing() }), prior)
    }

    /// The same data under another prior. Scores computed so far are shared.
    pub fn with_prior(&self, prior: Prior) -> Result<Self, Error> {
        let (extensions, gaps) = (Arc::clone(&self.extensions), self.gaps.clone());
        Ok(Self { extensions, gaps, ..Self::new(Arc::clone(&self.score), prior)? })
    }

    /// The likelihood.
    pub fn score(&self) -> &dyn LocalScore {
        &*self.score
    }

    /// The prior.
    pub fn prior(&self) -> &Prior {
        &self.prior
    }

    /// The number of variables.
    pub fn nodes(&self) -> usize {
        self.prior.nodes()
    }

    /// Whether the graphs are static or dynamic.
    pub fn timing(&self) -> Timing {
        self.prior.timing()
    }

    /// The log of the unnormalised posterior of `graph`.
    pub fn log_weight(&self, graph: &Dag) -> f64 {
        self.score.score_graph(graph) + self.prior.log_weight(graph)
    }

    pub(crate) fn score_cache(&self, bytes: usize) -> ScoreCache {
        ScoreCache::new(Arc::clone(&self.score), bytes)
    }
}

/// The powers, in (0, 1], to which a tempered chain raises the two parts of the posterior.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    /// The power of the likelihood.
    pub likelihood: f64,
    /// The power of the prior.
    pub prior: f64,
}

impl Heat {
    /// The posterior itself.
    pub const COLD: Self = Self { likelihood: 1.0, prior: 1.0 };

    /// The whole posterior at `temperature`.
    pub fn at(temperature: f64) -> Self {
        Self { likelihood: temperature.recip(), prior: temperature.recip() }
    }

    /// The tempered log weight.
    #[inline]
    pub fn apply(self, log_likelihood: f64, log_prior: f64) -> f64 {
        self.likelihood * log_likelihood + self.prior * log_prior
    }
}
