//! Scoring every parent set up to a size, so that none of them can be missed however poor its
//! subsets are.

use bn_graph::ParentSet;

use super::search::Search;
use super::{count_supersets, optional_parents};
use crate::{Error, Stop, Target};

/// Estimated nanoseconds, beside the score, to extend a set and to judge one of the results.
const EXTENSION_WORK: f64 = 200.0;
const SET_WORK: f64 = 5.0;

/// The most optional parents, up to `limit`, for which a census of every node takes at most `work`
/// estimated nanoseconds.
pub(crate) fn census_size(target: &Target, work: f64, limit: usize) -> usize {
    let (prior, cost) = (target.prior(), target.score().cost());
    let candidates =
        Vec::from_iter((0..target.nodes()).map(|node| optional_parents(prior, node).len()));
    let is_affordable = |&size: &usize| {
        let node_work = |&candidates: &usize| {
            let bases = count_supersets(candidates.saturating_sub(1), size - 1);
            let sets = count_supersets(candidates, size);
            (bases * cost.extensions).min(sets * cost.single)
                + bases * EXTENSION_WORK
                + sets * SET_WORK
        };
        candidates.iter().map(node_work).sum::<f64>() <= work
    };
    (1..=limit.min(prior.max_parents())).take_while(is_affordable).count()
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
