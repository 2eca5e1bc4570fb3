//! Random problems that are small enough to solve exactly.

use anyhow::Result;
use bn_graph::{Dag, Edge, ParentSet, Timing};
use bn_mcmc::{Generator, Target};
use bn_prior::{Base, Belief, EdgeWeights, Prior};
use bn_score::simulate::{Gaussian, Model, NoisyOr, ProbabilityTable};
use bn_score::{ScoreSettings, Table};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub const DATA_KINDS: [&str; 3] = ["noisy-OR", "tables", "Gaussian"];
pub const REAL: &str = "real";
/// The variables in a part of a real table, and its fewest rows.
const PART: usize = 18;
const FEWEST_ROWS: f64 = 100.0;
pub const BELIEFS: [(&str, f64); 3] =
    [("no belief", 1.0), ("weak belief", std::f64::consts::E), ("strong belief", 100.0)];

/// A table with a prior.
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

    /// Some rows of a random column of `table` and of those most tied to it, which make a denser
    /// and harder problem than columns taken at random. The model is the default one.
    pub fn part_of(table: &Table, seed: u64) -> Result<Self> {
        let rng = &mut Generator::seed_from_u64(seed);
        let whole = ScoreSettings::default().build(table)?;
        let centre = rng.random_range(0..whole.nodes());
        let tie = |&other: &usize| whole.score(centre, &ParentSet::new().with(other));
        let mut others = Vec::from_iter((0..whole.nodes()).filter(|&other| other != centre));
        others.sort_by(|a, b| tie(b).total_cmp(&tie(a)));

        let share = (FEWEST_ROWS / table.rows() as f64).min(1.0).powf(rng.random());
        let rows = Vec::from_iter((0..table.rows()).filter(|_| rng.random_bool(share)));
        let columns = [centre].into_iter().chain(others).take(PART);
        let part =
            Table::new(columns.map(|column| table.columns()[column].select(&rows)).collect())?;
        let (score, base) = (ScoreSettings::default().build(&part)?, Base::default());
        let prior = Prior::new(score.nodes(), Timing::Static, base);
        let target = Target::new(score, prior)?;
        Ok(Self { rows: rows.len(), data: REAL, belief: BELIEFS[0].0, base, target })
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
