//! Choosing the strengths that a config leaves to the data.

use bn_mcmc::SamplerSettings;
use bn_mcmc::check::{Checker, MAX_AUTO_STRENGTH};
use bn_prior::Strength;
use serde::{Deserialize, Serialize};

use crate::run::Clock;
use crate::{Config, Error, Model, check};

/// The search may take this share of the time limit.
const SHARE: f64 = 0.3;

/// What became of the beliefs with `strength = "auto"`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    /// Their places among the config's beliefs.
    pub beliefs: Vec<usize>,
    /// Whether time ran out first. No run of such a model counts as finished.
    pub is_cut_short: bool,
}

impl Fit {
    /// A line for each strength that was chosen.
    pub fn lines(&self, config: &Config) -> impl Iterator<Item = String> {
        self.beliefs.iter().filter_map(|&index| {
            let belief = &config.beliefs[index];
            let Strength::Fixed(strength) = belief.strength else { return None };
            let remark = match strength {
                _ if self.is_cut_short => "the best found before time ran out",
                1.0 => "no greater strength has more evidence",
                MAX_AUTO_STRENGTH => "the cap",
                _ => "the highest evidence",
            };
            Some(format!(
                "belief {:?}: the data chose strength {strength} ({remark})",
                belief.name()
            ))
        })
    }
}

impl Model {
    /// Replaces every `strength = "auto"` by its value. The run's seed plays no part, so that runs
    /// with different seeds share a model and can be merged.
    pub fn choose_strengths(&mut self, clock: &Clock) -> Result<(), Error> {
        let is_auto = |&index: &usize| self.config.beliefs[index].strength == Strength::Auto;
        let beliefs = Vec::from_iter((0..self.config.beliefs.len()).filter(is_auto));
        if beliefs.is_empty() {
            return Ok(());
        }
        let seconds = SHARE * (Clock::deadline(self) - clock.elapsed());
        let settings = SamplerSettings { seed: 0, ..check::settings(self, seconds) };
        let mut checker = Checker::new(&self.target, &[], &settings, &|| false)?;
        let mut prior = self.target.prior().clone();
        for (&index, strength) in beliefs.iter().zip(checker.fit(&beliefs)?) {
            let strength = (strength * 1e4).round() / 1e4;
            self.config.beliefs[index].strength = Strength::Fixed(strength);
            prior = prior.with_log_strength(index, strength.ln());
        }
        self.target = self.target.with_prior(prior)?;
        self.fit = Fit { beliefs, is_cut_short: !checker.is_settled() };
        Ok(())
    }
}
