//! Scoring the sets of a table again, under another filling of the gaps.

use bn_graph::{Node, ParentSet};
use bn_score::{Cost, LocalScore};
use hashbrown::HashMap;

/// One node's sets, in groups that one pass of extension scores together.
pub(crate) struct Rescoring {
    sets: Vec<ParentSet>,
    /// A set, and for each of its extensions the added node and the place in `sets`.
    groups: Vec<(ParentSet, Vec<(Node, usize)>)>,
    /// The places of the sets that are cheaper to score alone.
    alone: Vec<usize>,
    /// Estimated nanoseconds.
    pub work: f64,
}

impl Rescoring {
    pub fn new(sets: Vec<ParentSet>, cost: Cost) -> Self {
        let mut by_subset = HashMap::<_, Vec<_>>::new();
        for (place, set) in sets.iter().enumerate() {
            set.iter().for_each(|&extra| {
                by_subset.entry(set.without(extra)).or_default().push((extra, place))
            });
        }
        let mut candidates = Vec::from_iter(by_subset);
        let pays = |members: &Vec<_>| members.len() as f64 * cost.single > cost.extensions;
        candidates.retain(|(_, members)| pays(members));
        candidates.sort_unstable_by(|a, b| b.1.len().cmp(&a.1.len()).then_with(|| a.0.cmp(&b.0)));

        let (mut is_grouped, mut groups) = (vec![false; sets.len()], Vec::new());
        for (subset, mut members) in candidates {
            members.retain(|&(_, place)| !is_grouped[place]);
            if pays(&members) {
                members.iter().for_each(|&(_, place)| is_grouped[place] = true);
                groups.push((subset, members));
            }
        }
        let alone = Vec::from_iter((0..sets.len()).filter(|&place| !is_grouped[place]));
        let work = groups.len() as f64 * cost.extensions + alone.len() as f64 * cost.single;
        Self { sets, groups, alone, work }
    }

    /// The sets, in their order, with their log likelihoods as parents of `node`.
    pub fn scored(
        &self,
        node: Node,
        score: &dyn LocalScore,
    ) -> impl Iterator<Item = (&ParentSet, f64)> + use<'_> {
        let (mut likelihoods, mut extended) =
            (vec![0.0; self.sets.len()], vec![0.0; score.nodes()]);
        for (subset, members) in &self.groups {
            score.score_extensions(node, subset, &mut extended);
            members.iter().for_each(|&(extra, place)| likelihoods[place] = extended[extra]);
        }
        self.alone
            .iter()
            .for_each(|&place| likelihoods[place] = score.score(node, &self.sets[place]));
        self.sets.iter().zip(likelihoods)
    }
}
