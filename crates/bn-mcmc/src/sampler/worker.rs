//! One of the sampler's chains: its moves, and what it records.

use bn_graph::{Dag, Edge};
use bn_score::ScoreCache;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Problem;
use super::batch::{Batch, EdgeSums};
use super::plan::{KEPT_BATCHES, Plan};
use crate::kernel::{BlockOutcome, MAX_BLOCK};
use crate::target::CHAIN_CACHE_BYTES;
use crate::tempering::Replicas;
use crate::{
    BlockGibbs, CoveredEdges, Draw, EdgeMoves, Generator, Kernel, Mc3, Method, Target, Toggles,
};

/// The part of a chain that a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Worker {
    pub replicas: Replicas,
    /// The closed batches that are still in use, oldest first.
    pub batches: Vec<Batch>,
    /// What each rung saw in this round.
    pub surveys: Vec<Survey>,
    /// The round trips made before this round.
    pub earlier_round_trips: u64,
    open: Batch,
    edge_sums: EdgeSums,
}

/// What tuning needs to know of one rung.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Survey {
    /// Graphs from throughout the round.
    pub graphs: Vec<Dag>,
    /// For each size of block, the moves and their work.
    pub blocks: [(f64, f64); MAX_BLOCK + 1],
    /// The nodes that sat a block move out.
    pub left_out: f64,
}

impl Survey {
    /// The share of the nodes chosen for blocks that were outside their tables.
    pub fn outside(surveys: &[&Self]) -> f64 {
        let blocks = surveys.iter().flat_map(|survey| survey.blocks.iter().enumerate());
        let chosen: f64 = blocks.map(|(size, (moves, _))| size as f64 * moves).sum();
        surveys.iter().map(|survey| survey.left_out).sum::<f64>() / chosen.max(1.0)
    }

    fn record(&mut self, outcome: &BlockOutcome) {
        self.blocks[outcome.size].0 += 1.0;
        self.blocks[outcome.size].1 += outcome.work;
        self.left_out += outcome.left_out as f64;
    }
}

/// The part of a chain that only makes it fast.
pub(super) struct Tools {
    cache: ScoreCache,
    edge_moves: EdgeMoves,
    /// For each rung, the kernels that step once an iteration.
    kernels: Vec<Vec<Box<dyn Kernel>>>,
}

impl Tools {
    pub fn new(target: &Target) -> Self {
        Self {
            cache: target.score_cache(CHAIN_CACHE_BYTES),
            edge_moves: EdgeMoves::default(),
            kernels: Vec::new(),
        }
    }
}

impl Worker {
    pub fn new(problem: &Problem, mut rng: Generator) -> Self {
        let (target, start) = (&problem.target, random_start(&problem.target, &mut rng));
        Self {
            replicas: Replicas::new(target, start, 1, rng),
            batches: Vec::new(),
            surveys: vec![Survey::default()],
            earlier_round_trips: 0,
            open: Batch { hits: vec![0.0; problem.queries.len()], ..Batch::default() },
            edge_sums: EdgeSums::new(target.nodes()),
        }
    }

    /// Runs the `iterations` of this round. `blocks` has each rung's block kernel, if any.
    pub fn run(
        &mut self,
        tools: &mut Tools,
        problem: &Problem,
        (plan, blocks): (&Plan, &[BlockGibbs]),
        iterations: std::ops::Range<u64>,
    ) {
        let (target, heats) = (&problem.target, plan.heats());
        tools.kernels.resize_with(heats.len(), || {
            let strength = problem.settings.proposal_strength.unwrap_or(1.0);
            let mc3 = (problem.settings.method == Method::Mc3)
                .then(|| Box::new(Mc3::prior_based(strength)) as _);
            mc3.into_iter().chain(problem.extras.iter().map(|kernel| kernel())).collect()
        });
        for iteration in iterations {
            for (index, rung) in plan.rungs.iter().enumerate() {
                let mut walker = self.replicas.walker(index, rung.heat, target, &mut tools.cache);
                if let Some(block) = blocks.get(index) {
                    let sums = (index == 0).then_some(&mut self.edge_sums);
                    self.surveys[index].record(&block.redraw(&mut walker, sums));
                    for _ in 0..due(iteration, rung.edge_moves) {
                        tools.edge_moves.step(&mut walker);
                    }
                    for _ in 0..due(iteration, rung.toggles) {
                        Toggles.step(&mut walker);
                    }
                    for _ in 0..due(iteration, rung.covered_edges) {
                        CoveredEdges.step(&mut walker);
                    }
                }
                for kernel in &mut tools.kernels[index] {
                    kernel.step(&mut walker);
                }
            }
            let done = iteration + 1;
            if done.is_multiple_of(plan.swap_interval) {
                self.replicas.swap(plan.swaps, &heats, target, &mut tools.cache);
            }
            if done.is_multiple_of(plan.observation_interval) {
                self.observe(problem, blocks.is_empty());
            }
            if done.is_multiple_of(plan.draw_interval) {
                self.open.draws.push(self.draw(target, &mut tools.cache));
            }
            if done.is_multiple_of(plan.survey_interval) {
                for (rung, survey) in self.surveys.iter_mut().enumerate() {
                    survey.graphs.push(self.replicas.state(rung).graph.clone());
                }
            }
        }
    }

    fn draw(&self, target: &Target, cache: &mut ScoreCache) -> Draw {
        let state = self.replicas.state(0);
        let (likelihood, prior) = state.log_parts(target.prior(), cache);
        Draw { graph: (&state.graph).into(), log_weight: likelihood + prior }
    }

    /// Asks the queries and, unless block moves see to them, counts the edges.
    fn observe(&mut self, problem: &Problem, with_edges: bool) {
        let graph = &self.replicas.state(0).graph;
        self.open.asked += 1.0;
        for (query, hits) in problem.queries.iter().zip(&mut self.open.hits) {
            *hits += f64::from(query.holds(graph));
        }
        if with_edges {
            (0..graph.nodes()).for_each(|node| self.edge_sums.observe(node, graph.parents(node)));
        }
    }

    pub fn close_batch(&mut self, cold: Option<&BlockGibbs>) {
        let fresh = Batch { hits: vec![0.0; self.open.hits.len()], ..Batch::default() };
        let batch =
            Batch { nodes: self.edge_sums.close(cold), ..std::mem::replace(&mut self.open, fresh) };
        self.batches.push(batch);
    }

    /// Before a round with batches twice as long, joins the batches in pairs, from the newest, and
    /// keeps those of the last two rounds.
    pub fn age_batches(&mut self, most_draws: usize) {
        let mut aged = Vec::new();
        while aged.len() < KEPT_BATCHES
            && let Some((later, mut earlier)) = self.batches.pop().zip(self.batches.pop())
        {
            earlier.absorb(later, most_draws);
            aged.insert(0, earlier);
        }
        self.batches = aged;
    }

    /// Whether this chain could have come from `problem`.
    pub fn belongs_to(&self, problem: &Problem) -> bool {
        let graph = &self.replicas.state(0).graph;
        (graph.nodes(), graph.timing(), self.open.hits.len())
            == (problem.target.nodes(), problem.target.timing(), problem.queries.len())
            && self.replicas.state(0).follows(problem.target.prior())
    }
}

/// How many events fall in `iteration` if they come at `rate` an iteration.
fn due(iteration: u64, rate: f64) -> u64 {
    ((iteration + 1) as f64 * rate) as u64 - (iteration as f64 * rate) as u64
}

/// A random tree, as far as the prior and the score allow, so that chains start far apart.
fn random_start(target: &Target, rng: &mut Generator) -> Dag {
    let mut graph = target.prior().required().clone();
    let mut order = Vec::from_iter(0..target.nodes());
    order.shuffle(rng);
    for place in 1..order.len() {
        let edge = Edge::new(order[rng.random_range(0..place)], order[place]);
        let parents = graph.parents(edge.to).with(edge.from);
        if (target.prior().log_local(edge.to, &parents) + target.score().score(edge.to, &parents))
            .is_finite()
        {
            // The edge may be required already, or close a cycle with required ones.
            let _ = graph.add(edge);
        }
    }
    graph
}
