//! How far the tables of a rung grow before a round, and under which scenarios.

use std::borrow::Cow;

use bn_graph::{Dag, Node, PackedDag};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::tuning::Tuning;
use crate::tables::{
    Candidates, Growth, Limits, RECENT_SCENARIOS, SetWeights, census_score, census_size,
};
use crate::{Error, Generator};

/// Growing tables gets this share of a round's work, and more for each unit of difference between
/// the chains or of worth in their jumps, up to a limit in estimated nanoseconds. The beam search
/// and the census may each take this share of that again.
const GROWTH_SHARE: f64 = 0.1;
const URGENT_GROWTH_SHARE: f64 = 0.15;
const MOST_GROWTH: f64 = 60e9;
const SEARCH_SHARE: f64 = 0.5;
/// The work of an audit's beam search, and of its census, which goes up to this size.
const AUDIT_BEAM: f64 = 0.3e9;
const AUDIT_CENSUS: f64 = 3e9;
const AUDIT_SIZE: usize = 4;
/// The extensions that one set of scenarios can use, and the most sets of scenarios in a round.
const PASS_BUDGET: usize = 120;
const MOST_PASSES: usize = 16;
/// The extensions for each node in the first round, and the fewest in any other.
const FIRST_BUDGET: usize = 10;
const LEAST_BUDGET: usize = 2;
/// Short runs want small tables and long ones complete ones, so the limits start here and grow:
/// the capacity by a factor in each round, and the slack by a step.
const FIRST_CAPACITY: (f64, f64) = (100.0, 1.3);
const FIRST_SLACK: (f64, f64) = (5.5, 0.35);
/// The graphs from each team's search that a pass of growth takes as scenarios. The rest are the
/// chains'.
const COVER_PER_PASS: usize = 16;
/// Estimated nanoseconds to extend a set, beside the score: in any case, and for each node.
const GROWTH_WORK: f64 = 1000.0;
const NODE_WORK: f64 = 8.0;

/// Grows the tables in passes, each under scenarios of its own.
pub(super) fn grow(
    tuning: &Tuning<'_>,
    old: &[Candidates],
    weights: &SetWeights,
    recent: &[Dag],
    rng: &mut Generator,
) -> Result<Vec<Candidates>, Error> {
    let chains = tuning.workers.iter().map(|worker| &worker.replicas.state(tuning.source).graph);
    let best = tuning.findings.iter().flat_map(|found| found.modes.iter().next());
    let current = Vec::from_iter(chains.chain(best.map(|mode| &mode.graph)));
    let (passes, mut limits) = limits(tuning, old.is_empty());
    let blank = vec![Candidates::default(); tuning.target.nodes()];
    let mut tables = Cow::Borrowed(if old.is_empty() { &blank[..] } else { old });
    let is_census_due = tables.iter().any(|table| table.census < limits.census);
    let quicker =
        if is_census_due { census_score(tuning.target, limits.census, tuning.stop)? } else { None };
    let census_score = quicker.as_ref().map_or(tuning.target.score(), |score| score);
    for pass in 0..passes {
        let mut scenarios = Vec::new();
        for found in tuning.findings {
            let graphs = found.sightings.cover.iter().skip(pass * COVER_PER_PASS);
            scenarios.extend(graphs.take(COVER_PER_PASS).flat_map(PackedDag::unpack));
        }
        scenarios.extend(recent.sample(rng, RECENT_SCENARIOS - scenarios.len()).cloned());
        let growth = Growth::new(weights, &current, &scenarios, limits, census_score, rng);
        let grow = |(node, table): (Node, &Candidates)| growth.grow(node, table, tuning.stop);
        tables = Cow::Owned(tables.par_iter().enumerate().map(grow).collect::<Result<_, _>>()?);
        limits.is_repeat = true;
    }
    Ok(tables.into_owned())
}

/// The number of passes of growth, and the limits of each.
fn limits(tuning: &Tuning<'_>, is_first: bool) -> (usize, Limits) {
    let (target, nodes) = (tuning.target, tuning.target.nodes() as f64);
    let extension_work = target.score().cost().extensions + GROWTH_WORK + NODE_WORK * nodes;
    let extensions = |work: f64| (work / nodes / extension_work) as usize;
    let share = GROWTH_SHARE + URGENT_GROWTH_SHARE * tuning.outlook.apart.max(tuning.outlook.worth);
    let regular = (share * tuning.work).min(MOST_GROWTH);
    let wide = if tuning.audits { AUDIT_BEAM } else { 0.0 };
    let census = if tuning.audits && tuning.takes_census { AUDIT_CENSUS } else { 0.0 };
    let audited = census_size(target, census, AUDIT_SIZE);
    let budget =
        extensions(regular.max(wide)).max(if is_first { FIRST_BUDGET } else { LEAST_BUDGET });
    let passes = (budget / PASS_BUDGET).clamp(1, MOST_PASSES);
    let (care, round) = (tuning.thoroughness(), f64::from(tuning.round.number));
    let limits = Limits {
        budget: budget / passes,
        beam_budget: extensions((SEARCH_SHARE * regular).max(wide)),
        census: census_size(target, SEARCH_SHARE * regular, usize::MAX).max(audited),
        capacity: (FIRST_CAPACITY.0 * FIRST_CAPACITY.1.powf(round)).min(care.capacity) as usize,
        slack: (FIRST_SLACK.0 + FIRST_SLACK.1 * round).min(care.slack),
        is_repeat: false,
    };
    (passes, limits)
}
