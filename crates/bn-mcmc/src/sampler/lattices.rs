//! Each team's lattices: which regions they cover, and which prefixes they hold.

use bn_graph::{Dag, Node, PackedDag};
use hashbrown::HashSet;
use rand::seq::IndexedRandom;

use super::teams::{Findings, members};
use super::tuning::Tuning;
use super::worker::Worker;
use crate::kernel::BlockChoice;
use crate::lattice::{Lattice, MAX_REGION, PREFIX_WORK, Region, prefixes};
use crate::modes::Sightings;
use crate::tables::SetTable;
use crate::{Error, Generator};

/// A graph that is too large for one lattice has regions of this size, enough to hold each node
/// this often.
const REGION: usize = 28;
const OVERLAP: usize = 2;
/// The fewest states that a lattice may keep, and the most that a team's may keep together.
const FEWEST_STATES: usize = 500;
const MOST_STATES: usize = 500_000;
/// The graphs that settle which members a path prefers.
const TYPICAL: usize = 32;
/// Estimated nanoseconds for each node, to find the path of a stored graph.
const PATH_WORK: f64 = 100.0;
/// The most nodes of such graphs that are in memory at once.
const MOST_UNPACKED: usize = 1_000_000;

/// What the lattices of every team are made from.
pub(super) struct Surveyor<'a> {
    pub tuning: &'a Tuning<'a>,
    pub tables: &'a [SetTable],
    pub choice: &'a BlockChoice,
    /// Estimated nanoseconds for each team.
    pub work: f64,
}

impl Surveyor<'_> {
    /// Adds to the `old` lattices of `team` the paths that its search and its chains have met.
    pub fn lattices(
        &self,
        team: usize,
        old: &[Lattice],
        found: &Findings,
        mut rng: Generator,
    ) -> Result<Vec<Lattice>, Error> {
        let nodes = self.tables.len();
        // Paths through a far better mode may want other members first.
        let old = if found.rescue.is_some() { &[] } else { old };
        let affordable = (self.work / PREFIX_WORK) as usize;
        let (size, wanted) = if nodes <= MAX_REGION {
            (nodes, 1)
        } else {
            (REGION, (OVERLAP * nodes).div_ceil(REGION))
        };
        let count = wanted.min(affordable / FEWEST_STATES).max(old.len()).max(1);
        let most = (affordable.min(MOST_STATES) / count).max(FEWEST_STATES);

        let paths = (self.work / (PATH_WORK * (count * nodes) as f64)) as usize;
        let paths = TYPICAL + paths.min(MOST_UNPACKED / nodes);
        let graphs = graphs(team, found, self.tuning.workers, paths, &mut rng);
        let workers = || members(self.tuning.workers, team).map(|(_, worker)| worker);
        let lattice = |index: usize| {
            let (mut known, mut visited) = (Vec::new(), HashSet::new());
            let members = if let Some(old) = old.get(index) {
                known.extend(old.prefixes());
                let strays = workers().flat_map(|worker| &worker.surveys[0].strays);
                visited.extend(strays.filter(|stray| stray.0 == index).map(|stray| stray.1));
                old.nodes().to_vec()
            } else {
                ancestors_first(self.choice.gather(size, &mut rng).to_vec(), &graphs)
            };
            for graph in &graphs {
                known.extend(prefixes(&Region::new(&members, graph).path(graph)));
            }
            let flooded = found.modes.tidemark.explored.iter().take(most);
            known.extend(flooded.map(|&nodes| by_member(nodes, &members)));
            let region = Region::new(&members, &graphs[0]);
            Lattice::new(&region, self.tables, known, &visited, most, self.tuning.stop)
        };
        (0..count).map(lattice).collect()
    }
}

/// Turns the bit of each of `members` in `nodes` into the bit of its index.
fn by_member(nodes: u64, members: &[Node]) -> u64 {
    (0..).zip(members).fold(0, |bits, (index, node)| bits | (nodes >> node & 1) << index)
}

/// The best mode of `team`, then up to `count` of its other modes, of the graphs around them and
/// of its chains' draws.
pub(super) fn graphs(
    team: usize,
    found: &Findings,
    workers: &[Worker],
    count: usize,
    rng: &mut Generator,
) -> Vec<Dag> {
    let modes = Vec::from_iter(found.modes.iter().map(|mode| PackedDag::from(&mode.graph)));
    let Sightings { passed, cover, .. } = &found.sightings;
    let mut all = Vec::from_iter(modes.iter().chain(cover).chain(passed));
    for (_, worker) in members(workers, team) {
        all.extend(worker.batches.iter().flat_map(|batch| &batch.draws).map(|draw| &draw.graph));
    }
    let chosen = all.first().into_iter().chain(all.sample(rng, count));
    chosen.flat_map(|graph| graph.unpack()).collect()
}

/// Sorts `nodes` by how many descendants they may have. A node that comes too early only waits for
/// its parents, whereas one that comes too late holds up all its descendants, and paths then share
/// few prefixes.
fn ancestors_first(mut nodes: Vec<Node>, graphs: &[Dag]) -> Vec<Node> {
    let mut squares = vec![0; graphs[0].nodes()];
    for graph in graphs.iter().take(TYPICAL) {
        let below = graph.all_barred_parents();
        nodes.iter().for_each(|&node| squares[node] += below[node].len().pow(2));
    }
    nodes.sort_by_key(|&node| std::cmp::Reverse(squares[node]));
    nodes
}
