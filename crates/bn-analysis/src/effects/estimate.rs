//! The posterior of an effect: a lump at zero where there is no path, and draws where there is one.

use std::collections::BTreeMap;

use bn_data::list;
use bn_graph::{Dag, Node, Timing};
use bn_mcmc::{Draw, Posterior, mean_and_error};
use bn_score::parameters::{Contrast, Experiment};
use rayon::prelude::*;

use super::{AdjustmentSet, Effect, EffectProblem, EffectSettings, Question, Size};
use crate::findings::Context;
use crate::fitting::{for_each_fitted, spread, thinned};
use crate::{Error, Model};

/// The graphs that are searched for a path.
const MOST_GRAPHS: usize = 4000;
/// The draws of the parameters, all of them under graphs that have a path.
const DRAWS: usize = 1024;
/// If the table has gaps, they are shared out among this many graphs, each with its own filling.
const FILLINGS: usize = 128;
/// Sets to adjust for are read from this many graphs, and this many are listed.
const ADJUSTED_GRAPHS: usize = 500;
const LISTED_SETS: usize = 3;

/// What one graph says of each outcome.
struct Paths {
    forward: Vec<bool>,
    reversed: Vec<bool>,
}

pub(crate) fn estimate(
    context: Context<'_>,
    posterior: &Posterior,
    settings: &EffectSettings,
) -> Result<Vec<Effect>, Error> {
    let (model, rng) = (context.model, &mut context.generator());
    let mut fitting = model.fitting()?;
    let Question { contrast, values: [from, to], levels, notes } = Question::new(model, settings)?;
    let experiment = Experiment::new(&contrast, &model.dataset.table, fitting.units(), rng)
        .ok_or_else(|| EffectProblem::TwoValues(settings.cause.clone()))?;

    let draws = thinned(posterior, MOST_GRAPHS);
    let graphs =
        draws.par_iter().map(|draw| draw.graph.unpack().map(|graph| paths(&contrast, &graph)));
    let paths: Vec<_> = graphs.collect::<Result<_, _>>().map_err(|_| Error::NoResult)?;
    if paths.is_empty() {
        return Err(Error::NoResult);
    }
    let with_path = draws.iter().zip(&paths).filter(|(_, paths)| paths.forward.contains(&true));
    let with_path = Vec::from_iter(with_path.map(|(&draw, _)| draw));

    let repeats = if fitting.has_gaps() { DRAWS / FILLINGS } else { 1 };
    let mut sizes = vec![Vec::new(); contrast.outcomes.len()];
    for_each_fitted(
        &mut fitting,
        &spread(&with_path, DRAWS / repeats),
        rng,
        |place, graph, parameters, rng| {
            let numbers = place * repeats..(place + 1) * repeats;
            Vec::from_iter(numbers.map(|number| experiment.draw(parameters, graph, number, rng)))
        },
        |rows| {
            for row in rows {
                sizes.iter_mut().zip(row).for_each(|(sizes, size)| sizes.extend(size));
            }
        },
    );
    if !sizes.iter().flatten().all(|size: &f64| size.is_finite()) {
        return Err(EffectProblem::Overflow.into());
    }

    let mut effects = Vec::new();
    for (at, (sizes, level)) in sizes.into_iter().zip(levels).enumerate() {
        let outcome = contrast.outcomes[at].node;
        let mixture = Mixture::new(paths.iter().map(|paths| paths.forward[at]), sizes);
        let reversed = paths.iter().filter(|paths| paths.reversed[at]).count();
        let has_sets = settings.outcome.is_some() && model.target.timing() == Timing::Static;
        let graphs = spread(&with_path, if has_sets { ADJUSTED_GRAPHS } else { 0 });
        let logs = logarithm_note(model, [contrast.cause, outcome]);
        effects.push(Effect {
            cause: settings.cause.clone(),
            outcome: model.variables.names()[outcome].clone(),
            from: from.clone(),
            to: to.clone(),
            level,
            steps: Some(contrast.steps).filter(|&steps| steps > 0),
            size: mixture.size(mixture.path.0),
            probability_nonzero: mixture.path.0,
            mcse: mixture.mcse(),
            given_path: (!mixture.sorted.is_empty()).then(|| mixture.size(1.0)),
            probability_reversed: reversed as f64 / paths.len() as f64,
            adjustment_sets: adjustment_sets(model, &graphs, contrast.cause, outcome),
            converged: posterior.converged,
            notes: notes.iter().cloned().chain(logs).chain(context.fitting_notes()).collect(),
        });
    }
    effects.sort_by(|a, b| b.probability_nonzero.total_cmp(&a.probability_nonzero));
    Ok(effects)
}

fn paths(contrast: &Contrast, graph: &Dag) -> Paths {
    let (ancestors, is_static) =
        (graph.ancestors([contrast.cause]), graph.timing() == Timing::Static);
    let reversed = contrast.outcomes.iter().map(|to| is_static && ancestors.contains(to.node));
    Paths { forward: contrast.reaches(graph), reversed: reversed.collect() }
}

/// Each pair is a mean and its Monte Carlo error.
struct Mixture {
    path: (f64, f64),
    given_path: (f64, f64),
    sorted: Vec<f64>,
}

impl Mixture {
    /// Both lists are in the order of the chains.
    fn new(has_path: impl Iterator<Item = bool>, mut sizes: Vec<f64>) -> Self {
        let summary = |values: &[f64]| match values {
            [] => (0.0, 0.0),
            [first, rest @ ..] if rest.iter().all(|value| value == first) => (*first, 0.0),
            _ => mean_and_error(&[values.to_vec()]),
        };
        let path = summary(&Vec::from_iter(has_path.map(f64::from)));
        let given_path = summary(&sizes);
        sizes.sort_unstable_by(f64::total_cmp);
        Self { path, given_path, sorted: sizes }
    }

    fn mcse(&self) -> f64 {
        (self.path.0 * self.given_path.1).hypot(self.path.1 * self.given_path.0)
    }

    /// If a path has this `probability`.
    fn size(&self, probability: f64) -> Size {
        // A tail that the sizes beyond zero do not fill ends in the lump.
        let tail = 0.025 / probability;
        let at =
            |share: f64| self.sorted[(share * (self.sorted.len() - 1) as f64).round() as usize];
        let quantile = |share: f64, shifted: f64| match (share <= 1.0, shifted >= 0.0) {
            (true, _) if at(share) < 0.0 => at(share),
            (_, true) if at(shifted) > 0.0 => at(shifted),
            _ => 0.0,
        };
        if self.sorted.is_empty() {
            return Size::default();
        }
        Size {
            mean: probability * self.given_path.0,
            lower: quantile(tail, 1.0 - 0.975 / probability),
            upper: quantile(0.975 / probability, 1.0 - tail),
        }
    }
}

fn adjustment_sets(
    model: &Model,
    draws: &[&Draw],
    cause: Node,
    outcome: Node,
) -> Vec<AdjustmentSet> {
    let graphs = draws.par_iter().flat_map_iter(|draw| draw.graph.unpack());
    let sets: Vec<_> = graphs.map(|graph| graph.adjustment_set(cause, outcome).to_vec()).collect();
    let mut counts = BTreeMap::<_, usize>::new();
    sets.iter().for_each(|set| *counts.entry(set).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let named = |(set, count): (&Vec<Node>, usize)| AdjustmentSet {
        variables: set.iter().map(|&node| model.variables.names()[node].clone()).collect(),
        probability: count as f64 / sets.len() as f64,
    };
    counts.into_iter().take(LISTED_SETS).map(named).collect()
}

fn logarithm_note(model: &Model, nodes: [Node; 2]) -> Option<String> {
    let columns = nodes.map(|node| &model.dataset.table.columns()[node]).into_iter();
    let logged = columns.filter(|c| c.numbers().is_some() && model.config.data.log.has(&c.name));
    let logged = list(logged.map(|column| &column.name));
    (!logged.is_empty()).then(|| format!("as natural logarithms, which the config takes: {logged}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_counts_the_lump_at_zero() {
        let size = |share: usize, sizes: std::ops::RangeInclusive<i32>| {
            let mixture =
                Mixture::new((0..100).map(|at| at < share), sizes.map(f64::from).collect());
            let Size { mean, lower, upper } = mixture.size(mixture.path.0);
            [mean, lower, upper]
        };
        assert_eq!(size(100, 1000..=2000), [1500.0, 1025.0, 1975.0]);
        assert_eq!(size(50, 1000..=2000), [750.0, 0.0, 1950.0]);
        assert_eq!(size(50, -2000..=-1000), [-750.0, -1950.0, 0.0]);
        assert_eq!(size(50, -500..=500), [0.0, -450.0, 450.0]);
        assert_eq!(size(2, 1000..=2000), [30.0, 0.0, 0.0]);
    }
}
