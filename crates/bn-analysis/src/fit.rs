//! The strengths that a config leaves to the data.

use bn_mcmc::check::{MAX_AUTO_STRENGTH, Search};
use bn_prior::Strength;

use crate::Config;

/// What became of the beliefs with `strength = "auto"`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// Their places among the config's beliefs.
    pub beliefs: Vec<usize>,
    /// Where the search stands, if time ran out first. No run of such a model counts as finished.
    pub cut_short: Option<Search>,
}

impl Fit {
    /// A line for each strength that was chosen.
    pub fn lines(&self, config: &Config) -> impl Iterator<Item = String> {
        self.beliefs.iter().filter_map(|&index| {
            let belief = &config.beliefs[index];
            let Strength::Fixed(strength) = belief.strength else { return None };
            let remark = match strength {
                _ if self.cut_short.is_some() => "the best found before time ran out",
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
