//! Choosing the strengths that a config leaves to the data.

use bn_mcmc::check::Checker;
use bn_prior::Strength;

use crate::check::rough_settings;
use crate::{Control, Error, Fit, Model, Phase};

/// The search may take this share of the time limit.
const SHARE: f64 = 0.3;

/// Replaces every `strength = "auto"` by its value, going on from any earlier search. The run's
/// seed plays no part, so that runs with different seeds share a model and can be merged.
pub(crate) fn choose(model: &mut Model, control: &Control<'_>) -> Result<(), Error> {
    let (beliefs, deadline) = (model.unfitted_beliefs(), model.deadline());
    let settings = rough_settings(0, SHARE * (deadline - control.elapsed()));
    let watch = |_| control.report(Phase::Strengths, deadline, None);
    let checker = Checker::new(&model.target, &[], &settings, control.cancel)?;
    let mut checker = checker.with_watch(&watch);
    let mut search = model.fit.cut_short.take().unwrap_or_default();
    let strengths = checker.continue_fit(&beliefs, &mut search)?;

    let prior = model.target.prior();
    let mut log_strengths = Vec::from_iter(prior.beliefs().iter().map(|b| b.log_strength()));
    for (&index, strength) in beliefs.iter().zip(strengths) {
        let strength = (strength * 1e4).round() / 1e4;
        model.config.beliefs[index].strength = Strength::Fixed(strength);
        log_strengths[index] = strength.ln();
    }
    model.target = model.target.with_prior(prior.clone().with_log_strengths(&log_strengths))?;
    model.fit = Fit { beliefs, cut_short: (!checker.is_settled()).then_some(search) };
    Ok(())
}
