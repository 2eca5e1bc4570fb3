//! Tables of likely parent sets: finding them, weighing them and laying them out for scanning.

mod beam;
mod candidates;
mod catalogue;
mod census;
mod growth;
mod rescoring;
mod scenarios;
mod search;
mod set_scores;
mod set_table;
mod sieve;
mod weights;

use bn_graph::Node;
pub(crate) use candidates::Candidates;
pub(crate) use catalogue::Catalogue;
pub(crate) use census::{census_score, census_size};
pub(crate) use growth::{Growth, Limits};
pub(crate) use rescoring::Rescoring;
pub(crate) use scenarios::RECENT_SCENARIOS;
pub(crate) use set_table::{Open, SetTable};
pub(crate) use weights::SetWeights;

/// A 64-bit name for a set, which one addition extends by a member.
#[inline]
pub(crate) fn digest(set: &[Node]) -> u64 {
    set.iter().fold(0, |digest, &member| digest.wrapping_add(member_digest(member)))
}

/// The SplitMix64 output function.
#[inline]
fn member_digest(member: Node) -> u64 {
    let bits = (member as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Calls `visit` with `base` and with each way to add up to `extra` of `candidates` to it, depth
/// first, until it returns false.
pub(crate) fn for_each_superset(
    base: &bn_graph::ParentSet,
    candidates: &[Node],
    extra: usize,
    visit: &mut impl FnMut(&bn_graph::ParentSet) -> bool,
) -> bool {
    visit(base)
        && (extra == 0
            || candidates.iter().enumerate().all(|(index, &added)| {
                for_each_superset(&base.with(added), &candidates[index + 1..], extra - 1, visit)
            }))
}

/// The number of ways to take up to `extra` of `candidates` things.
pub(crate) fn count_supersets(candidates: usize, extra: usize) -> f64 {
    let sizes = (0..=extra.min(candidates)).scan(1.0, |ways, size| {
        Some(std::mem::replace(ways, *ways * (candidates - size) as f64 / (size + 1) as f64))
    });
    sizes.sum()
}

/// The nodes that the prior lets `node` add to its required parents.
pub(crate) fn optional_parents(prior: &bn_prior::Prior, node: Node) -> Vec<Node> {
    let edges = (0..prior.nodes()).map(|from| bn_graph::Edge::new(from, node));
    edges
        .filter(|&edge| prior.allows(edge) && !prior.required().has(edge))
        .map(|e| e.from)
        .collect()
}
