//! Jumping between modes through an atlas of graphs.
//!
//! A jump redraws the parents of a region of up to 64 nodes. Each graph of the atlas makes a
//! *chart* of the region: the choices in which no member comes below one that it is above in that
//! graph. Within a chart the members choose independently, so its weight Z is a product of sums
//! over the tables, and a draw from it is exact, though it may have a cycle.
//!
//! A jump takes one of the n charts that hold the current graph, and any chart to draw from. If n′
//! charts hold the draw, it is accepted with probability min(1, Z′ n / (Z n′)). That keeps the
//! posterior invariant whatever the atlas holds.

use std::sync::Arc;

use bn_graph::{Node, NodeSet, PackedDag};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Outcome, ancestor_masks};
use crate::bits::members;
use crate::tables::{Catalogue, Total};
use crate::{Generator, Walker};

/// The most nodes in a region.
pub(crate) const MAX_REGION: usize = 64;
/// Estimated nanoseconds for each member: to find the charts that hold it, that again for each word
/// of charts, and to sum over its table.
const COVER_WORK: f64 = 50.0;
const WORD_WORK: f64 = 0.7;
pub(crate) const SUM_WORK: f64 = 700.0;
/// The words of charts that are tested at once.
const WORDS: usize = 8;

#[derive(Clone)]
pub(crate) struct Atlas {
    pub catalogue: Arc<Catalogue>,
    /// By chart and then by node: the node and its descendants.
    below: Arc<[Vec<NodeSet>]>,
    /// The same by run of charts, by node and by descendant, with a bit for each chart.
    barring: Arc<[[u64; WORDS]]>,
    regions: Arc<[Vec<Node>]>,
}

/// The members of a region that take part in a jump.
struct Region {
    nodes: Vec<Node>,
    /// For each node of the graph, the members that it is or descends from, once the edges into
    /// members are cut.
    masks: Vec<u64>,
}

/// For each member of a region, the members that it may not descend from in one chart, and the
/// weight of the sets that this leaves it.
type Chart = Vec<(u64, Total)>;

impl Atlas {
    /// With a chart for each of `graphs`. A jump redraws one of the `regions`.
    pub fn new(catalogue: Arc<Catalogue>, graphs: &[PackedDag], regions: Vec<Vec<Node>>) -> Self {
        let nodes = catalogue.tables().len();
        let graphs = graphs.iter().flat_map(PackedDag::unpack);
        let below = Vec::from_iter(graphs.map(|graph| graph.all_barred_parents()));
        let mut barring = vec![[0; WORDS]; below.len().div_ceil(64 * WORDS) * nodes * nodes];
        for (chart, below) in below.iter().enumerate() {
            let run = &mut barring[chart / (64 * WORDS) * nodes * nodes..];
            for (to, below) in below.iter().enumerate() {
                below.iter().for_each(|from| {
                    run[to * nodes + from][chart / 64 % WORDS] |= 1 << (chart % 64)
                });
            }
        }
        Self { catalogue, below: below.into(), barring: barring.into(), regions: regions.into() }
    }

    /// One jump, if some chart holds the region as it stands.
    pub fn jump(&self, walker: &mut Walker<'_>) -> Outcome {
        let (graph, tables) = (&walker.state.graph, self.catalogue.tables());
        let chosen = self.regions.choose(walker.rng).expect("an atlas has a region");
        let nodes = chosen.iter().copied().filter(|&node| self.catalogue.lists(graph, node));
        let mut region = Region { nodes: nodes.collect(), masks: Vec::new() };
        ancestor_masks(graph, &region.nodes, &mut region.masks);
        let size = region.nodes.len() as f64;
        let cover_work = size * (COVER_WORK + WORD_WORK * (self.below.len() / 64) as f64);
        let mut outcome = Outcome { size: chosen.len(), work: cover_work, ..Outcome::default() };

        let holding =
            self.holding(&region, |member| graph.parents(region.nodes[member]).iter().copied());
        let Some(from) = draw_bit(&holding, walker.rng) else { return outcome };
        let to = walker.rng.random_range(0..self.below.len());
        let [from, to] = [from, to].map(|chart| self.chart(chart, &region));
        outcome.work += 2.0 * SUM_WORK * size;
        let log_weight = |chart: &Chart| chart.iter().map(|(_, total)| total.log).sum::<f64>();
        let margin =
            log_weight(&to) - log_weight(&from) + count(&holding).ln() - walker.log_uniform();
        // At least one chart will hold the draw. Only a whole-graph belief could make up for this.
        if margin == f64::NEG_INFINITY || (margin < 0.0 && walker.target.prior().is_modular()) {
            return outcome;
        }

        outcome.work += SUM_WORK * size + cover_work;
        let draw = |(&node, &(bars, total)): (&Node, &(u64, Total))| {
            tables[node].draw(|from| region.masks[from] & bars != 0, total, walker.rng.random())
        };
        let drawn = Vec::from_iter(region.nodes.iter().zip(&to).map(draw));
        let holding =
            self.holding(&region, |member| tables[region.nodes[member]].members(drawn[member]));
        let changes = self.catalogue.changes(walker.graph(), &region.nodes, &drawn);
        let margin =
            margin - count(&holding).ln() + self.catalogue.correction(walker.graph(), &changes);
        outcome.accepted = walker.accept_if(&changes, margin, |_, _| true);
        outcome
    }

    fn chart(&self, chart: usize, region: &Region) -> Chart {
        let member = |&node: &Node| {
            let below = &self.below[chart][node];
            let bars = region
                .nodes
                .iter()
                .rev()
                .fold(0, |bars, &other| bars << 1 | u64::from(below.contains(other)));
            (bars, self.catalogue.tables()[node].total(|from| region.masks[from] & bars != 0))
        };
        region.nodes.iter().map(member).collect()
    }

    /// A bit for each chart that allows every member its `parents`.
    fn holding<P: Iterator<Item = Node>>(
        &self,
        region: &Region,
        parents: impl Fn(usize) -> P,
    ) -> Vec<u64> {
        let nodes = self.catalogue.tables().len();
        let mut pairs = Vec::with_capacity(8 * region.nodes.len());
        for (member, &to) in region.nodes.iter().enumerate() {
            let above = parents(member).fold(0, |mask, from| mask | region.masks[from]);
            pairs.extend(members(above).map(|from| to * nodes + region.nodes[from]));
        }
        let mut holding = Vec::with_capacity(self.barring.len() / nodes.pow(2) * WORDS);
        for run in self.barring.chunks_exact(nodes * nodes) {
            let mut holds = [u64::MAX; WORDS];
            // Most runs are ruled out by the first few pairs.
            for pairs in pairs.chunks(8) {
                pairs.iter().for_each(|&pair| {
                    holds = std::array::from_fn(|word| holds[word] & !run[pair][word])
                });
                if holds == [0; WORDS] {
                    break;
                }
            }
            holding.extend(holds);
        }
        let words = self.below.len().div_ceil(64);
        holding.truncate(words);
        holding[words - 1] &= u64::MAX >> (64 * words - self.below.len());
        holding
    }
}

fn count(bits: &[u64]) -> f64 {
    bits.iter().map(|word| word.count_ones()).sum::<u32>().into()
}

/// The place of a random one of the `bits` that are set.
fn draw_bit(bits: &[u64], rng: &mut Generator) -> Option<usize> {
    let words = bits.iter().enumerate();
    let mut all = words.flat_map(|(word, &bits)| members(bits).map(move |bit| 64 * word + bit));
    all.nth((rng.random::<f64>() * count(bits)) as usize)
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
    struct Jumps(Atlas);

    impl Kernel for Jumps {
        fn step(&mut self, walker: &mut Walker<'_>) -> bool {
            (0..4).filter(|_| self.0.jump(walker).accepted).count() > 0
        }
    }

    /// With a lopsided atlas, tables that lack some sets, and regions of every size.
    #[test]
    fn jumps_keep_the_posterior_whatever_the_atlas_holds() {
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
            let graphs = Vec::from_iter(graphs.iter().map(PackedDag::from));
            let regions = vec![vec![0, 1, 2, 3], vec![3, 0, 2], vec![1, 2]];
            let jumps = Jumps(Atlas::new(Arc::new(catalogue), &graphs, regions));
            let mut chain = Chain::new(&target, (EdgeMoves::default(), jumps), 1);
            let distance = chain_distance(&mut chain, &target, 300_000);
            assert!(distance < 0.025, "{distance}");
        }
    }
}
