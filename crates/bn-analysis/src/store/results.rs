//! `posterior.bin` and `check.bin`.

use bn_graph::{Edge, PackedDag};
use bn_mcmc::check::{BeliefEvidence, BeliefOnly, Check, Measured, Overruled, SweepPoint};
use bn_mcmc::{
    Diagnostics, Draw, Draws, EdgeProbabilities, Estimate, Method, Mixing, Posterior, Target,
    Tempering,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Checked, EdgeCount};

/// Each edge that is not certainly absent, as parent, child, probability and error.
pub type StoredEdges = Vec<(usize, usize, f64, f64)>;

#[derive(Serialize, Deserialize)]
pub struct StoredPosterior {
    pub method: Method,
    pub converged: bool,
    pub edges: StoredEdges,
    /// The error of a possible edge that is not listed.
    pub unseen_mcse: f64,
    pub queries: Vec<Estimate>,
    /// By chain.
    pub draws: Vec<Vec<StoredDraw>>,
    pub log_total: Option<f64>,
    pub best: Option<StoredDraw>,
    pub diagnostics: Option<StoredDiagnostics>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredDraw {
    /// Each edge's parent and child, as little-endian 16-bit numbers.
    edges: ByteBuf,
    log_weight: f64,
}

#[derive(Serialize, Deserialize)]
pub struct StoredDiagnostics {
    iterations: u64,
    disagreement: f64,
    in_doubt: Vec<Edge>,
    log_weight: Option<Mixing>,
    edge_count: Option<Mixing>,
    all_sets_up_to: Option<usize>,
    tempering: Option<Tempering>,
}

impl StoredPosterior {
    pub fn new(posterior: &Posterior) -> Self {
        let draw = |draw: &Draw| StoredDraw::new(draw.graph.edges(), draw.log_weight);
        let chain = |draws: &Vec<Draw>| draws.iter().map(draw).collect();
        let diagnostics = |all: Diagnostics| StoredDiagnostics {
            iterations: all.iterations,
            disagreement: all.disagreement,
            in_doubt: all.in_doubt,
            log_weight: all.log_weight,
            edge_count: all.edge_count,
            all_sets_up_to: all.all_sets_up_to,
            tempering: all.tempering,
        };
        Self {
            method: posterior.method,
            converged: posterior.converged,
            edges: stored_edges(&posterior.edges),
            unseen_mcse: posterior.edges.unseen_mcse(),
            queries: posterior.queries.clone(),
            draws: posterior.draws.chains().iter().map(chain).collect(),
            log_total: posterior.log_total,
            best: posterior.best.as_ref().map(draw),
            diagnostics: posterior.diagnostics.clone().map(diagnostics),
        }
    }

    pub fn restore(self, target: &Target) -> Option<Posterior> {
        if self.diagnostics.as_ref().is_some_and(|diagnostics| diagnostics.iterations == 0) {
            return None;
        }
        let chain = |draws: &Vec<StoredDraw>| draws.iter().map(|d| d.restore(target)).collect();
        let diagnostics = |all: StoredDiagnostics| Diagnostics {
            iterations: all.iterations,
            disagreement: all.disagreement,
            in_doubt: all.in_doubt,
            log_weight: all.log_weight,
            edge_count: all.edge_count,
            all_sets_up_to: all.all_sets_up_to,
            tempering: all.tempering,
        };
        Some(Posterior {
            method: self.method,
            converged: self.converged,
            edges: restored_edges(self.edges, target.nodes())
                .with_unseen_mcse(self.unseen_mcse, target.prior()),
            queries: self.queries,
            draws: Draws::new(self.draws.iter().map(chain).collect()),
            log_total: self.log_total,
            best: self.best.map(|best| best.restore(target)),
            diagnostics: self.diagnostics.map(diagnostics),
        })
    }
}

impl StoredDraw {
    pub fn new(edges: impl ExactSizeIterator<Item = Edge>, log_weight: f64) -> Self {
        let mut bytes = Vec::with_capacity(4 * edges.len());
        for Edge { from, to } in edges {
            bytes.extend((from as u32 | (to as u32) << 16).to_le_bytes());
        }
        Self { edges: bytes.into(), log_weight }
    }

    fn restore(&self, target: &Target) -> Draw {
        let edges = self.edges.as_chunks().0.iter().map(|&bytes| {
            let ends = u32::from_le_bytes(bytes) as usize;
            Edge::new(ends & 0xffff, ends >> 16)
        });
        let graph = PackedDag::new(target.nodes(), target.timing(), edges);
        Draw { graph, log_weight: self.log_weight }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredCheck {
    check: Option<StoredEvidence>,
    sweeps: Vec<Vec<StoredPoint>>,
    /// The expected edges and the links.
    shuffled: Vec<(f64, usize)>,
    stable: Option<StoredEdges>,
    is_settled: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredEvidence {
    beliefs: Vec<BeliefEvidence>,
    prior_edges: StoredEdges,
    overruled: Vec<Overruled>,
    belief_only: Option<Vec<BeliefOnly>>,
}

#[derive(Serialize, Deserialize)]
struct StoredPoint {
    strength: f64,
    log_bayes_factor: Measured,
    edges: StoredEdges,
    queries: Vec<Estimate>,
}

impl StoredCheck {
    pub fn new(checked: &Checked) -> Self {
        let evidence = |check: &Check| StoredEvidence {
            beliefs: check.beliefs.clone(),
            prior_edges: stored_edges(&check.prior_edges),
            overruled: check.overruled.clone(),
            belief_only: check.belief_only.clone(),
        };
        let point = |point: &SweepPoint| StoredPoint {
            strength: point.strength,
            log_bayes_factor: point.log_bayes_factor,
            edges: stored_edges(&point.edges),
            queries: point.queries.clone(),
        };
        Self {
            check: checked.check.as_ref().map(evidence),
            sweeps: checked.sweeps.iter().map(|sweep| sweep.iter().map(point).collect()).collect(),
            shuffled: checked.shuffled.iter().map(|count| (count.expected, count.links)).collect(),
            stable: checked.stable.as_ref().map(stored_edges),
            is_settled: checked.is_settled,
        }
    }

    pub fn restore(self, nodes: usize) -> Checked {
        let check = |StoredEvidence { beliefs, prior_edges, overruled, belief_only }| Check {
            beliefs,
            prior_edges: restored_edges(prior_edges, nodes),
            overruled,
            belief_only,
        };
        let point = |StoredPoint { strength, log_bayes_factor, edges, queries }| SweepPoint {
            strength,
            log_bayes_factor,
            edges: restored_edges(edges, nodes),
            queries,
        };
        let count = |(expected, links)| EdgeCount { expected, links };
        Checked {
            check: self.check.map(check),
            sweeps: self.sweeps.into_iter().map(|s| s.into_iter().map(point).collect()).collect(),
            shuffled: self.shuffled.into_iter().map(count).collect(),
            stable: self.stable.map(|edges| restored_edges(edges, nodes)),
            is_settled: self.is_settled,
        }
    }
}

fn stored_edges(edges: &EdgeProbabilities) -> StoredEdges {
    edges.iter().map(|(edge, found)| (edge.from, edge.to, found.probability, found.mcse)).collect()
}

fn restored_edges(edges: StoredEdges, nodes: usize) -> EdgeProbabilities {
    let entry =
        |(from, to, probability, mcse)| (Edge::new(from, to), Estimate { probability, mcse });
    EdgeProbabilities::new(nodes, edges.into_iter().map(entry).collect())
}
