//! Random problems that are small enough to solve exactly.

use anyhow::Result;
use bn_graph::{Dag, Edge, Timing};
use bn_mcmc::{Generator, Target};
use bn_prior::{Base, Belief, EdgeWeights, Prior};
use bn_score::ScoreSettings;
use bn_score::simulate::{Gaussian, Model, NoisyOr, ProbabilityTable};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub const DATA_KINDS: [&str; 3] = ["noisy-OR", "tables", "Gaussian"];
pub const BELIEFS: [(&str, f64); 3] =
    [("no belief", 1.0), ("weak belief", std::f64::consts::E), ("strong belief", 100.0)];

/// A simulated table with a prior.
pub struct Problem {
    pub rows: usize,
    pub data: &'static str,
    pub belief: &'static str,
    pub base: Base,
    pub target: Target,
}

impl Problem {
    /// 8 to 18 variables, 18 to 10,000 rows on a log scale, and no limit on parents.
    pub fn new(seed: u64) -> Result<Self> {
        let rng = &mut Generator::seed_from_u64(seed);
        let nodes = rng.random_range(8..=18);
        let rows = (18.0 * (10_000.0_f64 / 18.0).powf(rng.random())).round() as usize;
        let graph = random_graph(nodes, rng)?;
        let kind = rng.random_range(0..DATA_KINDS.len());
        let model = match kind {
            0 => Model::NoisyOr(NoisyOr::default()),
            1 => Model::Tables(random_tables(&graph, rng)),
            _ => Model::Gaussian(Gaussian {
                slope: rng.random_range(0.2..1.0),
                gamma: 0.0,
                sigma: 1.0,
            }),
        };
        let names = Vec::from_iter((0..nodes).map(|node| format!("X{node}")));
        let score = ScoreSettings::default().build(&model.simulate(&graph, &names, rows, rng)?)?;

        let base =
            *[Base::Sparse, Base::Sparse, Base::Fair, Base::Flat].choose(rng).expect("not empty");
        let (belief, strength) = BELIEFS[rng.random_range(0..BELIEFS.len())];
        // The belief has half of the true edges and some false ones, and doubts a few true ones.
        let (likely, rest): (Vec<_>, Vec<_>) = graph.edges().partition(|_| rng.random());
        let mistaken =
            Vec::from_iter(random_graph(nodes, rng)?.edges().filter(|_| rng.random_bool(0.2)));
        let weights = EdgeWeights::uniform(nodes, 0.0).plus(&likely, 1.0).plus(&mistaken, 1.0);
        let weights = weights.plus(&rest[..rest.len() / 4], -1.0);
        let prior = Prior::new(nodes, Timing::Static, base)
            .with_belief(Belief::new(belief, weights, strength)?);
        Ok(Self { rows, data: DATA_KINDS[kind], belief, base, target: Target::new(score, prior)? })
    }
}

/// Each node takes up to three parents from those before it in a random order.
fn random_graph(nodes: usize, rng: &mut Generator) -> Result<Dag> {
    let mut order = Vec::from_iter(0..nodes);
    order.shuffle(rng);
    let mut edges = Vec::new();
    for place in 1..nodes {
        let count = rng.random_range(0..=3);
        edges.extend(order[..place].sample(rng, count).map(|&from| Edge::new(from, order[place])));
    }
    Ok(Dag::from_edges(nodes, Timing::Static, edges)?)
}

/// Two to four levels, and distributions that are often lopsided.
fn random_tables(graph: &Dag, rng: &mut Generator) -> Vec<ProbabilityTable> {
    let levels = Vec::from_iter((0..graph.nodes()).map(|_| rng.random_range(2..=4_usize)));
    let table = |node: usize| {
        let cells = graph.parents(node).iter().map(|&parent| levels[parent]).product::<usize>()
            * levels[node];
        ProbabilityTable {
            levels: (0..levels[node]).map(|level| level.to_string()).collect(),
            probabilities: (0..cells).map(|_| 0.01 + rng.random::<f64>().powi(3)).collect(),
        }
    };
    (0..graph.nodes()).map(table).collect()
}
