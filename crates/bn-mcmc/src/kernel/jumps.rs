//! Jumping between modes through a [lattice](crate::lattice).
//!
//! A jump draws a new path, which has the chance q′ and the weight Z′, and takes it in place of the
//! graph's own with probability min(1, Z′ q / (Z q′)). It then draws the parents that follow that
//! path. Each graph has one path, so this keeps the posterior invariant whatever the lattice holds.

use std::sync::Arc;

use bn_graph::Dag;
use hashbrown::HashSet;
use rand::RngExt;

use super::Outcome;
use crate::Walker;
use crate::lattice::{Lattice, PREFIX_WORK, Region, Window, prefixes};
use crate::tables::Catalogue;

/// Estimated nanoseconds for each member: to find or draw its place, to weigh its sets on both
/// paths, and to change its parents.
const PLACE_WORK: f64 = 40.0;
pub(crate) const WEIGHING_WORK: f64 = 1200.0;
const CHANGE_WORK: f64 = 700.0;
/// The most prefixes that a chain notes in a round.
const MOST_STRAYS: usize = 100_000;

/// The prefixes of paths that a chain took and its lattices lacked, each with the lattice's index.
pub(crate) type Strays = HashSet<(usize, u64)>;

#[derive(Clone)]
pub(crate) struct Jumps {
    pub catalogue: Arc<Catalogue>,
    pub lattices: Arc<[Lattice]>,
}

/// A member whose window a jump changes, with the log weight of the sets in the new one.
type Moved = (usize, Window, f64);

impl Jumps {
    /// One jump through a random lattice, if that holds the graph's path.
    pub fn jump(&self, walker: &mut Walker<'_>, strays: &mut Strays) -> Outcome {
        let index = walker.rng.random_range(0..self.lattices.len());
        let (lattice, graph) = (&self.lattices[index], &walker.state.graph);
        let region = Region::new(lattice.nodes(), graph);
        let (path, size) = (region.path(graph), lattice.nodes().len());
        let work = PLACE_WORK * (size + graph.nodes() / 8) as f64;
        let mut outcome = Outcome { size, work, ..Outcome::default() };
        let Some(log_chance) = lattice.log_chance(&path) else {
            let known = strays.len();
            if known < MOST_STRAYS {
                strays.extend(prefixes(&path).map(|prefix| (index, prefix)));
            }
            outcome.work += PREFIX_WORK * (strays.len() - known) as f64;
            outcome.left_out = size;
            return outcome;
        };

        let drawn = lattice.draw(walker.rng);
        let Some(log_chance_drawn) = lattice.log_chance(&drawn) else { return outcome };
        let windows = Window::along(&path).into_iter().zip(Window::along(&drawn));
        let (moved, log_ratio) = self.weigh(&region, graph, windows);
        outcome.work += PLACE_WORK * size as f64 + WEIGHING_WORK * moved.len() as f64;
        let margin = log_ratio + log_chance - log_chance_drawn - walker.log_uniform();
        // Only a whole-graph belief could make up for a negative margin.
        if !margin.is_finite() || (margin < 0.0 && walker.target.prior().is_modular()) {
            return outcome;
        }

        outcome.work += CHANGE_WORK * moved.len() as f64;
        let nodes = Vec::from_iter(moved.iter().map(|&(member, ..)| region.nodes()[member]));
        let draw = |(&node, &(_, window, log_weight)): (&usize, &Moved)| {
            let table = &self.catalogue.tables()[node];
            region.locate(table, window, log_weight + walker.log_uniform())
        };
        let sets: Option<Vec<_>> = nodes.iter().zip(&moved).map(draw).collect();
        let Some(sets) = sets else { return outcome };
        let changes = self.catalogue.changes(walker.graph(), &nodes, &sets);
        let margin = margin + self.catalogue.correction(walker.graph(), &changes);
        outcome.accepted = !changes.is_empty() && walker.accept_if(&changes, margin, |_, _| true);
        outcome
    }

    /// The members to redraw and log Z′/Z, given the old and the new window of each. A member whose
    /// set is not in its table keeps it, so the new path must allow that.
    fn weigh(
        &self,
        region: &Region<'_>,
        graph: &Dag,
        windows: impl Iterator<Item = (Window, Window)>,
    ) -> (Vec<Moved>, f64) {
        let (mut moved, mut log_ratio) = (Vec::new(), 0.0);
        for (member, (old, new)) in windows.enumerate().filter(|(_, (old, new))| old != new) {
            let node = region.nodes()[member];
            if self.catalogue.lists(graph, node) {
                let table = &self.catalogue.tables()[node];
                let weigh =
                    |window: Window| window.log_weight(|within| region.log_total(table, within));
                let log_weight = weigh(new);
                log_ratio += log_weight - weigh(old);
                moved.push((member, new, log_weight));
            } else if !new.admits(region.mask(graph.parents(node).iter().copied())) {
                return (moved, f64::NEG_INFINITY);
            }
        }
        (moved, log_ratio)
    }
}

#[cfg(test)]
mod tests {
    use bn_graph::{ParentSet, Timing};
    use bn_prior::{Base, Belief, InDegree, Prior};

    use super::*;
    use crate::tables::{SetWeights, for_each_superset, optional_parents};
    use crate::testing::{chain_distance, enumerate};
    use crate::{Chain, EdgeMoves, Heat, Kernel, Target};

    /// Far more jumps than other moves, so that any bias in them shows.
    struct Jumping(Jumps);

    impl Kernel for Jumping {
        fn step(&mut self, walker: &mut Walker<'_>) -> bool {
            (0..4).filter(|_| self.0.jump(walker, &mut Strays::new()).accepted).count() > 0
        }
    }

    /// With lattices that lack some paths and are weighed for one graph, tables that lack some
    /// sets, and regions of every size.
    #[test]
    fn jumps_keep_the_posterior_whatever_the_lattices_hold() {
        let plain = Prior::new(4, Timing::Static, Base::Sparse);
        let few = Belief::new("few", InDegree { limit: 1 }, 4.0).unwrap();
        for prior in [plain.clone(), plain.with_belief(few)] {
            let target = Target::prior_only(prior).unwrap();
            let graphs =
                Vec::from_iter(enumerate(&target).into_iter().step_by(60).map(|(graph, _)| graph));
            let sets = Vec::from_iter((0..4).map(|node| {
                let mut sets = Vec::new();
                for_each_superset(
                    &ParentSet::new(),
                    &optional_parents(target.prior(), node),
                    3,
                    &mut |set| {
                        sets.push(set.clone());
                        true
                    },
                );
                sets.remove(2 * node);
                sets
            }));
            let scored = sets.iter().map(|sets| sets.iter().map(|set| (set, 0.0)));
            let catalogue = Catalogue::new(SetWeights::new(&target, Heat::COLD, &graphs), scored);
            let lattice = |nodes: &[usize]| {
                let known = (1..1 << nodes.len()).filter(|&prefix| prefix != 0b110).collect();
                let region = Region::new(nodes, &graphs[3]);
                Lattice::new(&region, catalogue.tables(), known, &HashSet::new(), 100, &|| false)
                    .unwrap()
            };
            let lattices = [&[2, 0, 1, 3][..], &[3, 0, 2], &[1, 2]].map(lattice).into();
            let jumps = Jumping(Jumps { catalogue: Arc::new(catalogue), lattices });
            let mut chain = Chain::new(&target, (EdgeMoves::default(), jumps), 1);
            let distance = chain_distance(&mut chain, &target, 300_000);
            assert!(distance < 0.025, "{distance}");
        }
    }
}
