//! Scoring every parent set up to a size, so that none of them can be missed however poor its
//! subsets are.

use bn_graph::ParentSet;

use super::search::Search;
use super::set_scores::SetScores;
use super::{count_supersets, optional_parents};
use crate::{Error, Stop, Target};

/// Estimated nanoseconds, beside the score, to extend a set and to judge one of the results.
const EXTENSION_WORK: f64 = 200.0;
const SET_WORK: f64 = 5.0;
/// The same to look a family up among the scores of sets, and the most sets that may be stored.
const LOOKUP_WORK: f64 = 50.0;
const MOST_SETS: f64 = 16e6;

/// The most optional parents, up to `limit`, for which a census of every node takes at most `work`
/// estimated nanoseconds.
pub(crate) fn census_size(target: &Target, work: f64, limit: usize) -> usize {
    let sizes = 1..=limit.min(target.prior().max_parents());
    sizes.take_while(|&size| census_work(target, size) <= work).count()
}

fn census_work(target: &Target, size: usize) -> f64 {
    let cost = target.score().cost();
    let node_work = |node| {
        let candidates = optional_parents(target.prior(), node).len();
        let bases = count_supersets(candidates.saturating_sub(1), size - 1);
        let sets = count_supersets(candidates, size);
        (bases * cost.extensions).min(sets * cost.single) + bases * EXTENSION_WORK + sets * SET_WORK
    };
    (0..target.nodes()).map(node_work).sum()
}

/// A score for a census of `size`, if there is a quicker one than the target's own.
pub(crate) fn census_score(
    target: &Target,
    size: usize,
    stop: Stop<'_>,
) -> Result<Option<SetScores>, Error> {
    let (score, nodes) = (target.score(), target.nodes());
    let sets = count_supersets(nodes, size + 1);
    let work = count_supersets(nodes, size) * score.cost().extensions
        + sets * (size + 1) as f64 * LOOKUP_WORK;
    let is_possible = sets <= MOST_SETS
        && target.prior().required().edge_count() == 0
        && (0..nodes).all(|node| score.shared_set_score(node).is_some());
    if !is_possible || work >= census_work(target, size) {
        return Ok(None);
    }
    SetScores::new(score, size, stop).map(Some)
}

/// Scores, once each, the sets that add up to `size` candidates to `required`.
pub(super) fn take_census(
    search: &mut Search<'_>,
    required: &ParentSet,
    size: usize,
    stop: Stop<'_>,
) -> Result<(), Error> {
    extend_downwards(search, required, search.candidates.len(), size, stop)
}

/// The same for the sets that add up to `size` of the first `count` candidates to `base`.
fn extend_downwards(
    search: &mut Search<'_>,
    base: &ParentSet,
    count: usize,
    size: usize,
    stop: Stop<'_>,
) -> Result<(), Error> {
    if size == 0 || count == 0 {
        return Ok(());
    }
    search.extend_by_first(base, count);
    if size > 1 {
        Error::unless_stopped(stop)?;
        for index in 1..count {
            extend_downwards(search, &base.with(search.candidates[index]), index, size - 1, stop)?;
        }
    }
    Ok(())
}
