//! Asking a finished run for the probability of an expression.

use bn_graph::Feature;
use bn_mcmc::{Estimate, Exact, Method, Odds};

use crate::{Error, Run};

/// The probability of an expression.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The probability and its error.
    pub estimate: Estimate,
    /// Its logarithm, accurate however small, where the answer is exact.
    pub log_probability: Option<f64>,
    feature: Feature,
}

impl Run {
    /// The probability of an expression such as `RAF -> MEK and not EGFR ~> ERK`.
    pub fn query(&self, expression: &str) -> Result<Answer, Error> {
        Ok(self.query_all(&[expression])?.remove(0))
    }

    /// [`Self::query`] for several expressions, which share one exact sum.
    pub fn query_all(&self, expressions: &[&str]) -> Result<Vec<Answer>, Error> {
        let (model, posterior) = (&self.model, self.posterior()?);
        let features = expressions.iter().map(|text| Feature::parse(text, &model.variables));
        let features = features.collect::<Result<Vec<_>, _>>()?;
        // A sum under the present score would contradict results under a former one.
        let is_summed = posterior.method == Method::Exact
            && !self.provenance().has_former_score
            && features.iter().any(|feature| Exact::can_sum(model.target.prior(), feature));
        let exact = is_summed.then(|| Exact::new(&model.target, &|| false)).transpose()?;

        let mut answers = Vec::new();
        for (expression, feature) in expressions.iter().zip(features) {
            let log_probability = match &exact {
                Some(exact) => exact.log_probability(&feature, &|| false)?,
                None => None,
            };
            // The run followed the config's queries at every step, and not only in the stored draws.
            let followed = model.config.queries.values().position(|query| query == expression);
            let estimate = match (log_probability, followed) {
                (Some(log), _) => Estimate::exact(log.exp()),
                (None, Some(index)) => posterior.queries[index],
                (None, None) => posterior.draws.probability(&feature),
            };
            answers.push(Answer { estimate, log_probability, feature });
        }
        Ok(answers)
    }

    /// The posterior odds of one answer's expression over another's.
    pub fn odds(&self, first: &Answer, second: &Answer) -> Result<Odds, Error> {
        Ok(match (first.log_probability, second.log_probability) {
            (Some(first), Some(second)) => Odds::exact(first, second),
            _ => self.posterior()?.draws.odds(&first.feature, &second.feature),
        })
    }
}
