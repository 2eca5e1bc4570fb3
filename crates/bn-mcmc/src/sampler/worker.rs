//! One of the sampler's chains: its moves, and what it records.

use std::ops::Range;
use std::sync::Arc;

use bn_graph::{Dag, Edge};
use bn_score::ScoreCache;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::filling::Tabulation;
use super::plan::{KEPT_BATCHES, Plan, draws_per_batch};
use super::rung::Kernels;
use super::survey::Survey;
use crate::kernel::EdgeSums;
use crate::problem::Problem;
use crate::tables::Catalogue;
use crate::target::CHAIN_CACHE_BYTES;
use crate::tempering::Replicas;
use crate::{Draw, Generator, Target};

/// The sweeps that a chain makes unrecorded after it has been moved.
const BURN_IN: u64 = 40;

/// The part of a chain that a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Worker {
    pub replicas: Replicas,
    /// The closed batches that are still in use, oldest first.
    pub batches: Vec<Batch>,
    /// What each rung saw in this round.
    pub surveys: Vec<Survey>,
    /// The filling of the missing cells, if there are any.
    pub cells: Vec<f64>,
    open: Batch,
    edge_sums: EdgeSums,
}

/// The part of a chain that only makes it fast.
pub(super) struct Tools {
    /// The posterior given the chain's filling.
    target: Target,
    cache: ScoreCache,
    /// By rung.
    pub kernels: Vec<Kernels>,
    /// If cells are missing.
    tabulation: Option<Arc<Tabulation>>,
}

impl Tools {
    pub fn new(target: &Target) -> Self {
        let cache = target.score_cache(CHAIN_CACHE_BYTES);
        Self { target: target.clone(), cache, kernels: Vec::new(), tabulation: None }
    }

    /// From now on, scores by the filling `cells`.
    fn fill(&mut self, cells: &[f64], plan: &Plan) {
        let Some(tabulation) = &self.tabulation else { return };
        self.target = self.target.filled(cells);
        self.cache = self.target.score_cache(CHAIN_CACHE_BYTES);
        self.kernels[0].set_catalogue(&tabulation.catalogue(&self.target, &plan.rungs[0]));
    }

    /// Gives the tools of each chain the kernels of `plan`.
    pub fn equip(all: &mut [Self], workers: &[Worker], problem: &Problem, plan: &Plan) {
        // The old tables go first, so that memory never holds both.
        all.iter_mut().for_each(|tools| tools.kernels.clear());
        for (kernels, tools) in plan.kernels(problem, all.len()).into_iter().zip(&mut *all) {
            tools.kernels = kernels;
        }
        if plan.fill_interval.is_some() {
            let tabulation = Arc::new(Tabulation::new(&problem.target, &plan.rungs[0]));
            for (tools, worker) in all.iter_mut().zip(workers) {
                tools.tabulation = Some(Arc::clone(&tabulation));
                tools.fill(&worker.cells, plan);
            }
        }
    }
}

impl Worker {
    pub fn new(problem: &Problem, mut rng: Generator) -> Self {
        let (target, start) = (&problem.target, random_start(&problem.target, &mut rng));
        Self {
            cells: target.gaps().map(|gaps| gaps.first_filling(&mut rng)).unwrap_or_default(),
            replicas: Replicas::new(target, start, 1, rng),
            batches: Vec::new(),
            surveys: vec![Survey::default()],
            open: Batch { hits: vec![0.0; problem.queries.len()], ..Batch::default() },
            edge_sums: EdgeSums::new(target.nodes()),
        }
    }

    /// Readies the chain for a round whose rung `i` takes over from `sources[i]`.
    pub fn start_round(&mut self, problem: &Problem, sources: &[usize]) {
        self.replicas.rearrange(&problem.target, sources);
        self.surveys = vec![Survey::default(); sources.len()];
        self.age_batches(draws_per_batch(problem));
    }

    /// Moves the chain to `graph` at the start of a round, and lets it settle there unrecorded.
    pub fn move_to(&mut self, graph: Dag, tools: &mut Tools, problem: &Problem, plan: &Plan) {
        self.replicas.restart(&problem.target, graph);
        self.run(tools, problem, plan, 0..BURN_IN * plan.sweep);
        self.take_batch(tools);
        self.surveys.fill(Survey::default());
    }

    /// Runs these `iterations` of the round.
    pub fn run(
        &mut self,
        tools: &mut Tools,
        problem: &Problem,
        plan: &Plan,
        iterations: Range<u64>,
    ) {
        let heats = plan.heats();
        let counts_edges = tools.kernels[0].catalogue().is_none();
        for iteration in iterations {
            if plan.fill_interval.is_some_and(|interval| iteration.is_multiple_of(interval)) {
                self.refill(tools, plan);
            }
            let target = &tools.target;
            for (rung, kernels) in tools.kernels.iter_mut().enumerate() {
                let mut walker = self.replicas.walker(rung, heats[rung], target, &mut tools.cache);
                let sums = (rung == 0).then_some(&mut self.edge_sums);
                kernels.step(iteration, &mut walker, &mut self.surveys[rung], sums);
            }
            let done = iteration + 1;
            if done.is_multiple_of(plan.swap_interval) {
                self.replicas.swap(plan.swaps, &heats, target, &mut tools.cache);
            }
            if done.is_multiple_of(plan.sweep) {
                self.observe(problem, counts_edges);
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

    /// Draws the missing cells given the graph.
    fn refill(&mut self, tools: &mut Tools, plan: &Plan) {
        let Some(gaps) = tools.target.gaps() else { return };
        let graph = self.replicas.state(0).graph.clone();
        gaps.refill(&mut self.cells, &graph, &mut self.replicas.rng);
        self.sum_edges(tools);
        tools.fill(&self.cells, plan);
        // Kernels must forget what they know of the graph.
        self.replicas.restart(&tools.target, graph);
    }

    /// Moves the sums over the sets of the present tables into the open batch.
    fn sum_edges(&mut self, tools: &Tools) {
        let sums =
            self.edge_sums.close(tools.kernels[0].catalogue().map_or(&[], Catalogue::tables));
        if self.open.nodes.is_empty() {
            self.open.nodes = sums;
        } else {
            self.open.nodes.iter_mut().zip(sums).for_each(|(open, more)| open.absorb(more));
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

    pub fn close_batch(&mut self, tools: &Tools) {
        let batch = self.take_batch(tools);
        self.batches.push(batch);
    }

    fn take_batch(&mut self, tools: &Tools) -> Batch {
        self.sum_edges(tools);
        let fresh = Batch { hits: vec![0.0; self.open.hits.len()], ..Batch::default() };
        std::mem::replace(&mut self.open, fresh)
    }

    /// Before a round with batches twice as long, joins the batches in pairs, from the newest, and
    /// keeps those of the last two rounds.
    fn age_batches(&mut self, most_draws: usize) {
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
