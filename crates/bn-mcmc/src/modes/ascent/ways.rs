//! The ways from a parent set to heavier ones.

use bn_graph::{Edge, Node, NodeSet, ParentSet};

use super::{Ascent, PointId, Step};

/// A step must gain this much log weight, so that round-off cannot lead in a circle.
const LEAST_GAIN: f64 = 1e-6;
/// Estimated nanoseconds to judge one further node, or one landmark.
const CANDIDATE_WORK: f64 = 8.0;
/// A pair that replaces a parent holds one of this many best single replacements.
const REPLACEMENTS: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Way {
    Edit { added: [Option<u16>; 2], dropped: Option<u16> },
    Leap { landmark: u32 },
}

impl Way {
    fn edit(added: [Option<Node>; 2], dropped: Option<Node>) -> Self {
        let narrow = |node: Option<Node>| node.map(|node| node as u16);
        Self::Edit { added: added.map(narrow), dropped: narrow(dropped) }
    }
}

impl<'a> Ascent<'a> {
    /// Whether `test` holds for every node that `way` may add to a set of `node`.
    #[inline]
    pub(super) fn all_added(
        &self,
        node: Node,
        way: Way,
        mut test: impl FnMut(Node) -> bool,
    ) -> bool {
        match way {
            Way::Edit { added, .. } => added.into_iter().flatten().all(|from| test(from.into())),
            Way::Leap { landmark } => {
                self.landmarks[node][landmark as usize].0.iter().all(|&from| test(from))
            }
        }
    }

    pub(super) fn follow(&self, node: Node, at: PointId, way: Way) -> ParentSet {
        match way {
            Way::Edit { added, dropped } => {
                let kept = self.set(at).iter().filter(|&&from| Some(from as u16) != dropped);
                kept.copied().chain(added.into_iter().flatten().map(Node::from)).collect()
            }
            Way::Leap { landmark } => self.landmarks[node][landmark as usize].0.clone(),
        }
    }

    /// The steps from a set: its best edits, and leaps that need none of the nodes that those do.
    pub(super) fn expand(&mut self, node: Node, at: PointId) -> Box<[Step]> {
        let (set, floor) = (self.set(at).clone(), self.weight(at) + LEAST_GAIN);
        let mut ways = self.best_edits(node, &set, floor);
        let helpful = self.helpful(ways.iter().map(|&(_, way)| way));
        let heavier = self.landmarks[node].iter().take_while(|&&(_, weight)| weight > floor);
        for (landmark, (other, weight)) in (0..).zip(heavier) {
            self.work += CANDIDATE_WORK;
            if !helpful.contains_any(other) {
                ways.push((*weight, Way::Leap { landmark }));
            }
        }
        self.steps_by(node, at, ways).collect()
    }

    /// The steps from a set that add two parents, neither of which helps alone. Nearly collinear
    /// measurements have many such pairs, whose difference matters.
    pub(super) fn expand_by_pairs(&mut self, node: Node, at: PointId, steps: &[Step]) -> Vec<Step> {
        let (set, floor) = (self.set(at).clone(), self.weight(at) + LEAST_GAIN);
        let helpful = self.helpful(steps.iter().map(|step| step.way));
        let is_spare =
            |&(added, _): &(Node, f64)| !helpful.contains(added) && !set.contains(&added);
        let mut ways = Vec::new();
        for (dropped, base) in bases(&set) {
            let mut firsts = Vec::from_iter(self.extensions(node, &base).filter(is_spare));
            if dropped.is_some() {
                firsts.sort_by(|a, b| b.1.total_cmp(&a.1));
                firsts.truncate(REPLACEMENTS);
            }
            for (first, _) in firsts {
                let base = base.with(first);
                let gains = self.extensions(node, &base).filter(|&(_, weight)| weight > floor);
                for (second, weight) in gains.filter(is_spare) {
                    let weight = weight + self.weights.stand_in(node, &base.with(second));
                    if weight > floor && second != first {
                        ways.push((weight, Way::edit([Some(first), Some(second)], dropped)));
                    }
                }
            }
        }
        self.steps_by(node, at, ways).collect()
    }

    /// The nodes that the edits among `ways` add.
    fn helpful(&self, ways: impl Iterator<Item = Way>) -> NodeSet {
        let added = ways.filter_map(|way| match way {
            Way::Edit { added: [added, _], .. } => added,
            Way::Leap { .. } => None,
        });
        NodeSet::of(self.landmarks.len(), added.map(Node::from))
    }

    /// Sorts `ways` by the weights that they lead to, and notes the further nodes that they need.
    fn steps_by(
        &mut self,
        node: Node,
        at: PointId,
        mut ways: Vec<(f64, Way)>,
    ) -> impl Iterator<Item = Step> + use<> {
        let mut wants = self.points[at as usize].wants.clone();
        for &(_, way) in &ways {
            self.all_added(node, way, |from| {
                wants.insert(from);
                true
            });
        }
        self.points[at as usize].wants = wants;
        ways.sort_by(|a, b| b.0.total_cmp(&a.0));
        ways.into_iter().map(|(_, way)| Step { way, end: None })
    }

    /// The removals from `set` that weigh more than `floor`, and for each further node the best
    /// addition or exchange that does.
    fn best_edits(&mut self, node: Node, set: &ParentSet, floor: f64) -> Vec<(f64, Way)> {
        let (mut ways, mut best) = (Vec::new(), vec![(floor, None); self.landmarks.len()]);
        for (dropped, base) in bases(set) {
            let weight = self.weigh(node, &base);
            if weight > floor {
                ways.push((weight, Way::edit([None; 2], dropped)));
            }
            for (added, weight) in self.extensions(node, &base) {
                if weight > best[added].0 && !set.contains(&added) {
                    // Stand-ins only take weight away, so most sets never need theirs.
                    let weight = weight + self.weights.stand_in(node, &base.with(added));
                    if weight > best[added].0 {
                        best[added] = (weight, Some(Way::edit([Some(added), None], dropped)));
                    }
                }
            }
        }
        ways.extend(best.into_iter().filter_map(|(weight, way)| Some((weight, way?))));
        ways
    }

    /// Each other node, with the log weight of `base` and it before any stand-in. That of a node in
    /// `base` means nothing.
    fn extensions(
        &mut self,
        node: Node,
        base: &ParentSet,
    ) -> impl Iterator<Item = (Node, f64)> + use<'a> {
        let (target, size) = (self.weights.target(), base.len());
        let (prior, nodes) = (target.prior(), target.nodes());
        let base_prior = prior.log_local(node, base);
        let has_room = base_prior.is_finite() && size < prior.max_parents();
        let likelihoods = has_room.then(|| {
            self.work += target.score().cost().extensions + CANDIDATE_WORK * nodes as f64;
            target.extensions.get(node, base)
        });
        (0..nodes).filter(move |&added| added != node).map_while(move |added| {
            let gain = prior.log_gain(Edge::new(added, node), size);
            Some((added, likelihoods.as_ref()?[added] + base_prior + gain))
        })
    }
}

/// `set` without each of its members, and then whole.
fn bases(set: &ParentSet) -> impl Iterator<Item = (Option<Node>, ParentSet)> {
    set.iter().map(|&from| (Some(from), set.without(from))).chain([(None, set.clone())])
}
