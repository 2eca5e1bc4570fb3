//! A search for the modes of the posterior, by annealing and crossing orders of the nodes.
//!
//! An order is scored by each node's best parent set among those before it, so one move can turn
//! many edges. The search is no Markov chain for the posterior, and need not be: what it finds only
//! gives the chains somewhere to jump to.

mod ascent;
mod ordering;

use ascent::Ascent;
pub(crate) use ascent::Landmarks;
use bn_graph::{Dag, Node, NodeSet, PackedDag};
use ordering::Ordering;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::tables::SetWeights;
use crate::{Error, Generator, Stop, Target};

/// The most modes that are kept, and the fewest that are bred from.
const KEPT: usize = 256;
const FEWEST_PARENTS: usize = 8;
/// Two searches are compared by their heaviest modes, at this power of their weights. A heavy mode
/// can be as hard to find as a light one, so light ones tell too whether any may be missing.
const COMPARED: usize = 16;
const COMPARING_POWER: f64 = 0.25;
/// A mode is drawn at this power of a uniform share of the way down the list.
const ELITISM: f64 = 5.0;
/// Two graphs are in one mode if they differ in at most this share of their links.
const SAME_MODE: f64 = 0.05;
/// An annealing moves each node this often while it cools to a power of 1, and then this often at
/// the power that settles it.
const COOLING_SWEEPS: usize = 40;
const SETTLING_SWEEPS: usize = 4;
const SETTLING_POWER: f64 = 4.0;
/// The share of a search that tours the modes. The rest looks for more.
const TOUR_SHARE: f64 = 0.3;
/// The sweeps of one walk around a mode.
const TOUR_SWEEPS: usize = 30;
/// The powers from which annealing starts: a random order, a known mode (give or take a factor of
/// two), and a cross of two modes.
const FRESH_POWER: f64 = 0.25;
const REHEATED_POWER: f64 = 0.4;
const CROSSED_POWER: f64 = 0.7;
/// Graphs that an annealing passes above this power are worth joining to others.
const TELLING_POWER: f64 = 0.4;
/// The chances of starting afresh and of crossing, once there are modes to breed from.
const FRESH_CHANCE: f64 = 0.15;
const CROSSING_CHANCE: f64 = 0.5;
/// The search forgets the sets that it has met when they take about this many bytes.
const MEMORY: usize = 150 << 20;
const BYTES_PER_SET: usize = 250;

/// The best graphs that one search has found, no two alike, heaviest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Modes(Vec<Mode>);

/// A graph that no small change of order improves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mode {
    pub graph: Dag,
    pub log_weight: f64,
    order: Vec<Node>,
}

/// One stretch of searching.
pub(crate) struct Search<'a> {
    weights: &'a SetWeights,
    ascent: Ascent<'a>,
    /// The estimated nanoseconds that it may take.
    work: f64,
    rng: Generator,
    stop: Stop<'a>,
}

impl Modes {
    pub fn iter(&self) -> impl Iterator<Item = &Mode> {
        self.0.iter()
    }

    /// Takes the weights of another filling of the gaps.
    pub fn reweigh(&mut self, target: &Target) {
        self.0.iter_mut().for_each(|mode| mode.log_weight = target.log_weight(&mode.graph));
        self.0.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
    }

    /// The share of the weight of both lists that is in modes that only one has.
    pub fn unshared(&self, other: &Self) -> f64 {
        let top =
            self.iter().chain(other.iter()).map(|mode| mode.log_weight).fold(f64::MIN, f64::max);
        let (mut own, mut total) = (0.0, f64::MIN_POSITIVE);
        for (first, second) in [(self, other), (other, self)] {
            for mode in first.iter().take(COMPARED) {
                let weight = (COMPARING_POWER * (mode.log_weight - top)).exp();
                total += weight;
                if !second.iter().any(|known| known.is_like(mode)) {
                    own += weight;
                }
            }
        }
        own / total
    }

    /// One of the modes, more often a heavy one.
    fn draw(&self, rng: &mut Generator) -> &Mode {
        &self.0[(rng.random::<f64>().powf(ELITISM) * self.0.len() as f64) as usize]
    }

    /// Keeps `mode` unless a heavier one is like it.
    pub fn offer(&mut self, mode: Mode) {
        let place = self.0.partition_point(|known| known.log_weight >= mode.log_weight);
        if self.0[..place].iter().any(|known| known.is_like(&mode)) {
            return;
        }
        self.0.retain(|known| !known.is_like(&mode));
        self.0.insert(place, mode);
        self.0.truncate(KEPT);
    }
}

impl Mode {
    fn is_like(&self, other: &Self) -> bool {
        let is_own = |edge: &_| !other.graph.has(*edge) && !other.graph.has(edge.reversed());
        let allowed = (SAME_MODE * self.graph.edge_count() as f64) as usize;
        self.graph.edges().filter(is_own).nth(allowed).is_none()
    }
}

impl<'a> Search<'a> {
    pub fn new(
        weights: &'a SetWeights,
        landmarks: &'a Landmarks,
        work: f64,
        rng: Generator,
        stop: Stop<'a>,
    ) -> Self {
        Self { weights, ascent: Ascent::new(weights, landmarks), work, rng, stop }
    }

    /// Roughly the estimated nanoseconds of one annealing.
    pub fn annealing_work(target: &Target) -> f64 {
        let (nodes, cost) = (target.nodes() as f64, target.score().cost());
        let each_move = ordering::PLACE_WORK * nodes + 2.0 * (cost.single + cost.extensions);
        (COOLING_SWEEPS + SETTLING_SWEEPS) as f64 * nodes * each_move
    }

    /// The mode that `graph` is in.
    pub fn settle(&mut self, graph: &Dag) -> Result<Mode, Error> {
        // A graph's own order depends on its history, which a checkpoint does not hold.
        let graph = PackedDag::from(graph).unpack().expect("it was a graph");
        let ordering = Ordering::new(&mut self.ascent, graph.order().to_vec(), &graph);
        self.finish(ordering)
    }

    /// Adds to `modes`, until only the work of the tour is left. Returns graphs from the way: one
    /// may have the start of a mode that no annealing reached, and another its end.
    pub fn breed(&mut self, modes: &mut Modes) -> Result<Vec<PackedDag>, Error> {
        let mut passed = Vec::new();
        while self.ascent.work < (1.0 - TOUR_SHARE) * self.work {
            self.make_room();
            let (mut ordering, hottest) = self.start(modes);
            for sweep in 0..COOLING_SWEEPS {
                let power = hottest.powf(1.0 - sweep as f64 / COOLING_SWEEPS as f64);
                self.sweep(&mut ordering, power)?;
                if power > TELLING_POWER && !self.is_spent() {
                    passed.push(ordering.graph(&self.ascent).into());
                }
            }
            modes.offer(self.finish(ordering)?);
        }
        Ok(passed)
    }

    /// Graphs from walks around `modes` at a power of 1, for the rest of the work. A mode's
    /// mass is spread over many orders, of which that of its best graph holds too little for jumps
    /// to find it.
    pub fn tour(&mut self, modes: &mut Modes) -> Result<Vec<PackedDag>, Error> {
        let mut graphs = Vec::new();
        while !self.is_spent() {
            self.make_room();
            let mode = modes.draw(&mut self.rng);
            let mut ordering = Ordering::new(&mut self.ascent, mode.order.clone(), &mode.graph);
            for _ in 0..TOUR_SWEEPS {
                self.sweep(&mut ordering, 1.0)?;
                graphs.push(ordering.graph(&self.ascent).into());
                if self.is_spent() {
                    return Ok(graphs);
                }
            }
            modes.offer(self.finish(ordering)?);
        }
        Ok(graphs)
    }

    fn is_spent(&self) -> bool {
        self.ascent.work >= self.work
    }

    fn make_room(&mut self) {
        if self.ascent.len() * (BYTES_PER_SET + self.weights.target().nodes() / 4) > MEMORY {
            self.ascent.forget();
        }
    }

    /// An order to anneal, and the power to start from.
    fn start(&mut self, modes: &Modes) -> (Ordering, f64) {
        let Self { ascent, rng, .. } = self;
        let choice = rng.random::<f64>();
        if choice < FRESH_CHANCE || modes.0.len() < FEWEST_PARENTS {
            return (Ordering::random(ascent, rng), FRESH_POWER);
        }
        let (first, second) = (modes.draw(rng), modes.draw(rng));
        if choice < FRESH_CHANCE + CROSSING_CHANCE {
            let head = &first.order[..rng.random_range(0..first.order.len())];
            let placed = NodeSet::of(first.order.len(), head.iter().copied());
            let tail = second.order.iter().filter(|&&node| !placed.contains(node));
            let order = head.iter().chain(tail).copied().collect();
            return (Ordering::new(ascent, order, &second.graph), CROSSED_POWER);
        }
        let power = REHEATED_POWER * rng.random_range(-1.0..1.0_f64).exp2();
        (Ordering::new(ascent, first.order.clone(), &first.graph), power)
    }

    fn sweep(&mut self, ordering: &mut Ordering, power: f64) -> Result<(), Error> {
        for _ in 0..ordering.order().len() {
            Error::unless_stopped(self.stop)?;
            if self.is_spent() {
                break;
            }
            ordering.relocate(&mut self.ascent, power, &mut self.rng);
        }
        Ok(())
    }

    fn finish(&mut self, mut ordering: Ordering) -> Result<Mode, Error> {
        for _ in 0..SETTLING_SWEEPS {
            self.sweep(&mut ordering, SETTLING_POWER)?;
        }
        let (graph, target) = (ordering.graph(&self.ascent), self.weights.target());
        self.ascent.work += target.nodes() as f64 * target.score().cost().single;
        Ok(Mode { log_weight: target.log_weight(&graph), graph, order: ordering.order().to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use bn_graph::Timing;
    use bn_prior::{Base, Prior};
    use rand::SeedableRng;

    use super::*;
    use crate::Heat;

    #[test]
    fn a_search_ends_with_its_work_even_within_an_annealing() {
        let target = Target::prior_only(Prior::new(60, Timing::Static, Base::Sparse)).unwrap();
        let (weights, landmarks) =
            (SetWeights::new(&target, Heat::COLD, &[]), vec![Vec::new(); 60]);
        let work = Search::annealing_work(&target) / 10.0;
        let rng = Generator::seed_from_u64(1);
        let (mut search, mut modes) =
            (Search::new(&weights, &landmarks, work, rng, &|| false), Modes::default());
        search.breed(&mut modes).unwrap();
        search.tour(&mut modes).unwrap();
        assert!(!modes.0.is_empty() && (work..1.2 * work).contains(&search.ascent.work));
    }
}
