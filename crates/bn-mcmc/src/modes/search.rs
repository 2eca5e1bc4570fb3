//! One stretch of searching: annealings, which reach distant modes, and then a flood around them.
//!
//! Breeding from the best modes soon yields only their relatives. So a thorough search begins with
//! *islands*: short searches of the same kind that start from nothing, and refine what they meet.

use bn_graph::{Dag, NodeSet, PackedDag};
use rand::RngExt;

use super::ascent::Ascent;
use super::flood::{self, Flood};
use super::ordering::{self, Ordering};
use super::{Landmarks, Mode, Modes};
use crate::tables::SetWeights;
use crate::{Error, Generator, Stop, Target};

/// The fewest modes that are bred from.
const FEWEST_PARENTS: usize = 8;
/// An annealing moves each node this often while it cools to a power of 1, and then this often at
/// the power that settles it.
const COOLING_SWEEPS: usize = 40;
const SETTLING_SWEEPS: usize = 4;
const SETTLING_POWER: f64 = 4.0;
/// The share of a search for islands, the work of one in annealings, and the modes it hands on.
const ISLAND_SHARE: f64 = 0.5;
const ISLAND_ANNEALINGS: f64 = 30.0;
const ISLAND_MODES: usize = 4;
/// Islands are given up once this many in a row have ended this far below the best log weight.
const MOST_BARREN: usize = 10;
const BARREN: f64 = 12.0;
/// The share of an island, and of the rest of a search, that floods.
const FLOOD_SHARE: f64 = 0.4;
/// A flood ends with this many links, which take about 100 bytes each. It leaves one to the next
/// flood for so many estimated nanoseconds of the search, up to a limit.
const MOST_LINKS: usize = 1_500_000;
const WORK_PER_KEPT_LINK: f64 = 5000.0;
const MOST_KEPT_LINKS: usize = 500_000;
/// A flood has found new mass if its log total has risen by this much. It weighs only the best
/// sets, so the mode may hold ten times as much of the posterior.
const NEW_MASS: f64 = 0.005;
/// A search shows one graph for so many explored prefixes, within bounds. One in so many of those
/// is offered as a mode.
const PREFIXES_PER_GRAPH: usize = 10;
const SHOWN: (usize, usize) = (16, 512);
const SHOWN_PER_MODE: usize = 4;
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
/// Annealing forgets the sets that it has met when they take about this many bytes, and a flood
/// ends at twice that.
const MEMORY: usize = 150 << 20;
const BYTES_PER_SET: usize = 500;

/// What a search has seen beside its modes.
#[derive(Clone, Default)]
pub(crate) struct Sightings {
    /// Graphs that annealings passed. One may have the start of a mode that none reached, and
    /// another its end.
    pub passed: Vec<PackedDag>,
    /// Graphs that have between them the sets that matter most, those first.
    pub cover: Vec<PackedDag>,
    /// Whether the flood found mass that the one before lacked.
    pub has_new_mass: bool,
}

pub(crate) struct Search<'a> {
    weights: &'a SetWeights,
    ascent: Ascent<'a>,
    /// The estimated nanoseconds that it may take, and at which its present part ends.
    work: f64,
    limit: f64,
    rng: Generator,
    stop: Stop<'a>,
}

impl<'a> Search<'a> {
    pub fn new(
        weights: &'a SetWeights,
        landmarks: &'a Landmarks,
        work: f64,
        rng: Generator,
        stop: Stop<'a>,
    ) -> Self {
        Self { weights, ascent: Ascent::new(weights, landmarks), work, limit: work, rng, stop }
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

    /// Adds to `modes` what islands find, with a share of the work.
    pub fn try_islands(&mut self, modes: &mut Modes) -> Result<(), Error> {
        let target = self.weights.target();
        let (island, mut barren) = (ISLAND_ANNEALINGS * Self::annealing_work(target), 0);
        while target.nodes() <= flood::MOST_NODES
            && barren < MOST_BARREN
            && self.work_done() + island < ISLAND_SHARE * self.work
        {
            let (_, flood) = self.explore(&mut Modes::default(), self.work_done() + island)?;
            barren += 1;
            for order in flood.cover(ISLAND_MODES) {
                let mode = self.mode(&order);
                if modes.iter().all(|known| known.log_weight < mode.log_weight + BARREN) {
                    barren = 0;
                }
                modes.offer(mode);
            }
        }
        Ok(())
    }

    /// Adds to `modes`, for the rest of the work.
    pub fn run(&mut self, modes: &mut Modes) -> Result<Sightings, Error> {
        if self.weights.target().nodes() > flood::MOST_NODES {
            let passed = self.breed(modes, self.work)?;
            let cover = modes.iter().take(SHOWN.0).map(|mode| (&mode.graph).into()).collect();
            return Ok(Sightings { passed, cover, has_new_mass: false });
        }
        let (passed, flood) = self.explore(modes, self.work)?;
        tracing::debug!(log_total = flood.log_total(), links = flood.len(), "flood");
        let has_new_mass =
            modes.tidemark.log_total.is_some_and(|old| flood.log_total() > old + NEW_MASS);
        let affordable = ((self.work / WORK_PER_KEPT_LINK) as usize).min(MOST_KEPT_LINKS);
        modes.tidemark = flood.tidemark(affordable.max(modes.tidemark.links.len()), &self.ascent);
        let count = (modes.tidemark.explored.len() / PREFIXES_PER_GRAPH).clamp(SHOWN.0, SHOWN.1);
        let orders = flood.cover(count);
        orders.iter().step_by(SHOWN_PER_MODE).for_each(|order| modes.offer(self.mode(order)));
        let cover = orders.iter().map(|order| order.graph(&self.ascent).into()).collect();
        Ok(Sightings { passed, cover, has_new_mass })
    }

    /// Anneals and then floods, until the work done reaches `limit`.
    fn explore(&mut self, modes: &mut Modes, limit: f64) -> Result<(Vec<PackedDag>, Flood), Error> {
        self.limit = limit;
        let passed = self.breed(modes, limit - FLOOD_SHARE * (limit - self.work_done()))?;
        let flood = self.flood(modes, &passed)?;
        Ok((passed, flood))
    }

    /// Anneals until it has done `work`, and returns graphs from the way.
    fn breed(&mut self, modes: &mut Modes, work: f64) -> Result<Vec<PackedDag>, Error> {
        let mut passed = Vec::new();
        while self.work_done() < work {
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

    /// Floods outwards from `modes` and `graphs`, until the work or the mass runs out.
    fn flood(&mut self, modes: &Modes, graphs: &[PackedDag]) -> Result<Flood, Error> {
        self.make_room();
        let mut flood = Flood::new(self.weights.target().nodes());
        flood.restore(&modes.tidemark, &mut self.ascent, self.stop)?;
        let graphs = graphs.iter().flat_map(PackedDag::unpack);
        let modes = modes.iter().map(|mode| (mode.order.clone(), mode.graph.clone()));
        for (order, graph) in modes.chain(graphs.map(|graph| (graph.order().to_vec(), graph))) {
            Error::unless_stopped(self.stop)?;
            let placings = Ordering::new(&mut self.ascent, order, &graph).placings();
            placings.into_iter().for_each(|placing| flood.note(placing, &mut self.ascent));
            if self.is_spent() {
                break;
            }
        }
        loop {
            flood.weigh(&mut self.ascent);
            let frontier = flood.frontier(&self.ascent);
            let is_full = flood.len() > MOST_LINKS || self.bytes() > 2 * MEMORY;
            if frontier.is_empty() || is_full || self.is_spent() {
                return Ok(flood);
            }
            for prefix in frontier {
                Error::unless_stopped(self.stop)?;
                if !self.is_spent() {
                    flood.explore(prefix, &mut self.ascent);
                }
            }
        }
    }

    /// Estimated nanoseconds so far.
    pub(super) fn work_done(&self) -> f64 {
        self.ascent.work
    }

    fn is_spent(&self) -> bool {
        self.work_done() >= self.limit
    }

    fn bytes(&self) -> usize {
        self.ascent.len() * (BYTES_PER_SET + self.weights.target().nodes() / 4)
    }

    fn make_room(&mut self) {
        if self.bytes() > MEMORY {
            self.ascent.forget();
        }
    }

    /// An order to anneal, and the power to start from.
    fn start(&mut self, modes: &Modes) -> (Ordering, f64) {
        let Self { ascent, rng, .. } = self;
        let choice = rng.random::<f64>();
        if choice < FRESH_CHANCE || modes.list.len() < FEWEST_PARENTS {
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
        Ok(self.mode(&ordering))
    }

    fn mode(&mut self, ordering: &Ordering) -> Mode {
        let (graph, target) = (ordering.graph(&self.ascent), self.weights.target());
        self.ascent.work += target.nodes() as f64 * target.score().cost().single;
        Mode { log_weight: target.log_weight(&graph), graph, order: ordering.order().to_vec() }
    }
}
