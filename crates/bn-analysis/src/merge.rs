//! Pooling runs of one model.

use std::collections::BTreeMap;

use bn_mcmc::{Disagreement, Posterior};

use crate::{Error, MergeProblem, Provenance, Run};

impl Run {
    /// Pools runs of one model with different seeds, and lists the edges on which they disagree,
    /// worst first. The precision is by default the first run's.
    pub fn merge(
        runs: &[Self],
        precision: Option<f64>,
    ) -> Result<(Self, Vec<Disagreement>), Error> {
        let first = runs.first().ok_or(Error::NoResult)?;
        let (mut posteriors, mut seeds) = (Vec::new(), BTreeMap::new());
        for (place, run) in runs.iter().enumerate() {
            if let Some(part) = difference(first, run) {
                return Err(Error::Merge { runs: [0, place], problem: MergeProblem::Differ(part) });
            }
            for &seed in &run.provenance().seeds {
                if let Some(other) = seeds.insert(seed, place) {
                    let problem = MergeProblem::SameSeed(seed);
                    return Err(Error::Merge { runs: [other, place], problem });
                }
            }
            posteriors.push(match run.posterior() {
                Err(Error::NoResult) => {
                    let runs = [usize::from(place == 0), place];
                    return Err(Error::Merge { runs, problem: MergeProblem::NoResult });
                }
                posterior => posterior?.clone(),
            });
        }
        let mut model = first.model.clone();
        let settings = &mut model.config.sampler;
        settings.precision = precision.unwrap_or(settings.precision);
        settings.check()?;
        let (mut pooled, disagreements) = Posterior::pool(&posteriors, settings.precision)?;
        model.fit.cut_short = runs.iter().find_map(|run| run.model.fit.cut_short.clone());
        pooled.converged &= model.fit.cut_short.is_none();
        let seeds = seeds.into_keys().collect();
        let provenance = Provenance { seeds, ..first.provenance().clone() };
        Ok((Self::with_result(model, provenance, Some(pooled)), disagreements))
    }
}

/// The first part in which the models of two runs differ.
fn difference(first: &Run, second: &Run) -> Option<&'static str> {
    let (ours, theirs) = (&first.model, &second.model);
    if ours.dataset.table != theirs.dataset.table || ours.dataset.scores != theirs.dataset.scores {
        return Some("data");
    }
    if first.provenance().has_former_score != second.provenance().has_former_score {
        return Some("version of the score");
    }
    let mut tables = ours.config.model_tables().into_iter().zip(theirs.config.model_tables());
    let table = tables.find(|(a, b)| a != b).map(|((name, _), _)| name);
    let edges =
        |run: &Run| Vec::from_iter(run.model.networks.iter().flatten().map(|n| n.edges.clone()));
    table.or((edges(first) != edges(second)).then_some("network files"))
}
