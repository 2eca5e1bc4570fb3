//! The stored types as they were. Postcard has no names, so their order and sizes must stay.

#![allow(dead_code, reason = "a field must be read to reach the next")]

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Model {
    pub config: String,
    pub table: Table,
    pub description: Description,
    pub scores: Option<Scores>,
    pub networks: Vec<Option<Matched>>,
    pub fitted_beliefs: Vec<usize>,
    pub is_cut_short: bool,
    pub seeds: Vec<u64>,
}

pub type Scores = Vec<Vec<(Vec<usize>, f64)>>;

#[derive(Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub transitions: Option<Vec<(usize, usize)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Values,
    pub forced: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub enum Values {
    Categorical { levels: Vec<String>, codes: Vec<u8> },
    Continuous(Vec<f64>),
}

#[derive(Serialize, Deserialize)]
pub struct Description {
    variables: Vec<Variable>,
    rows_read: usize,
    rows: usize,
    rows_not_chosen: usize,
    rows_incomplete: usize,
    transitions: Option<usize>,
    left_out: Vec<LeftOut>,
    notes: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Variable {
    name: String,
    kind: Kind,
    levels: Vec<String>,
    constant: bool,
    forced_rows: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Categorical,
    Continuous,
}

#[derive(Serialize, Deserialize)]
struct LeftOut {
    column: String,
    reason: String,
}

#[derive(Serialize, Deserialize)]
pub struct Matched {
    edges: Vec<WeightedEdge>,
    weighted: bool,
    divisor: Option<f64>,
    listed: usize,
    matched: usize,
    absent_variables: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct WeightedEdge {
    from: String,
    to: String,
    weight: f64,
}

#[derive(Deserialize)]
pub struct Posterior {
    pub method: Method,
    pub converged: bool,
    pub edges: Edges,
    pub queries: Vec<Estimate>,
    pub draws: Vec<Vec<Draw>>,
    pub log_total: Option<f64>,
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Auto,
    Exact,
    Gibbs,
    Mc3,
}

/// It is written again as its estimates alone.
#[derive(Deserialize)]
pub struct Edges {
    nodes: usize,
    pub estimates: Vec<(usize, usize, f64, f64)>,
}

impl Serialize for Edges {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.estimates.serialize(serializer)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Estimate {
    probability: f64,
    mcse: f64,
}

#[derive(Serialize, Deserialize)]
struct Edge {
    from: usize,
    to: usize,
}

#[derive(Deserialize)]
pub struct Graph {
    timing: u32,
    nodes: usize,
    pub edges: Vec<(usize, usize)>,
}

pub type Draw = (Graph, f64);

#[derive(Serialize, Deserialize)]
pub struct Diagnostics {
    iterations: u64,
    disagreement: f64,
    in_doubt: Vec<Edge>,
    log_weight: Option<Mixing>,
    edge_count: Option<Mixing>,
    tempering: Option<Tempering>,
}

#[derive(Serialize, Deserialize)]
struct Mixing {
    r_hat: f64,
    bulk_ess: f64,
    tail_ess: f64,
}

#[derive(Serialize, Deserialize)]
struct Tempering {
    temperatures: Vec<f64>,
    round_trips: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Checked {
    check: Option<Check>,
    sweeps: Vec<Vec<SweepPoint>>,
    shuffled: Vec<(f64, usize)>,
    is_settled: bool,
}

#[derive(Serialize, Deserialize)]
struct Check {
    beliefs: Vec<BeliefEvidence>,
    prior_edges: Edges,
    overruled: Vec<Overruled>,
    belief_only: Option<Vec<BeliefOnly>>,
}

#[derive(Serialize, Deserialize)]
struct Measured {
    value: f64,
    mcse: f64,
}

#[derive(Serialize, Deserialize)]
struct BeliefEvidence {
    prior_concordance: Measured,
    posterior_concordance: Measured,
    log_bayes_factor: Option<Measured>,
}

#[derive(Serialize, Deserialize)]
struct Overruled {
    edge: Edge,
    belief: usize,
    likely: bool,
    log_bayes_factor: f64,
}

#[derive(Serialize, Deserialize)]
struct BeliefOnly {
    edge: Edge,
    without_beliefs: Estimate,
    belief: Option<usize>,
    direction_only: bool,
}

#[derive(Serialize, Deserialize)]
struct SweepPoint {
    strength: f64,
    log_bayes_factor: Measured,
    edges: Edges,
    queries: Vec<Estimate>,
}

/// The start of a checkpoint. The tuning follows.
#[derive(Deserialize)]
pub struct Sampler {
    generator: Generator,
    pub workers: Vec<Worker>,
}

#[derive(Serialize, Deserialize)]
pub struct Generator {
    s: [u64; 4],
}

#[derive(Deserialize)]
pub struct Worker {
    pub generator: Generator,
    pub rungs: Vec<Replica>,
    odd_turn: bool,
    rejections: Vec<(f64, f64)>,
    round_trips: u64,
    batches: Vec<Batch>,
    surveys: Vec<Survey>,
    earlier_round_trips: u64,
    open: Batch,
    edge_sums: Vec<OpenSums>,
}

#[derive(Deserialize)]
pub struct Replica {
    pub graph: Graph,
    tally: Vec<Vec<i32>>,
    log_global: f64,
    leg: u32,
}

type Batch = (Vec<(f64, Vec<(u16, f32)>)>, Vec<f64>, f64, Vec<Draw>);
type Survey = (Vec<Graph>, [(f64, f64); 17], f64);
type OpenSums = (f64, Vec<f64>, Vec<(u16, f64)>);
