//! `summary.json`.

use bn_mcmc::{Method, Mixing, Tempering};
use bn_score::ScoreKind;
use serde::Serialize;

use super::Findings;
use crate::input::Description;
use crate::run::{FORMAT_VERSION, has_result};

const MOST_LISTED_DOUBTS: usize = 100;

#[derive(Serialize)]
struct Summary<'a> {
    format_version: u32,
    program_version: &'static str,
    method: Method,
    converged: bool,
    has_result: bool,
    unfinished: Option<String>,
    variables: &'a [String],
    rows: usize,
    dynamic: bool,
    stamp: Option<&'a str>,
    score: Option<ScoreKind>,
    seeds: &'a [u64],
    fitted_beliefs: Vec<&'a str>,
    data_fingerprint: String,
    precision: f64,
    largest_mcse: f64,
    draws: usize,
    best_log_score: Option<f64>,
    log_total: Option<f64>,
    diagnostics: Option<Diagnostics<'a>>,
    data: &'a Description,
}

#[derive(Serialize)]
struct Diagnostics<'a> {
    chains: usize,
    iterations: u64,
    disagreement: f64,
    edges_in_doubt: usize,
    in_doubt: Vec<[&'a str; 2]>,
    log_score: Option<Mixing>,
    edge_count: Option<Mixing>,
    tempering: Option<&'a Tempering>,
}

impl Findings<'_> {
    pub(super) fn summary_json(&self) -> String {
        let (run, posterior, config) = (self.run, self.posterior, &self.run.model.config);
        let names = run.model.variables.names();
        let doubts = self.in_doubt().iter().take(MOST_LISTED_DOUBTS);
        let summary = Summary {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION"),
            method: posterior.method,
            converged: posterior.converged,
            has_result: has_result(posterior),
            unfinished: self.shortfall(),
            variables: &self.names,
            rows: run.model.dataset.description.rows,
            dynamic: self.edges().dynamic,
            stamp: config.report.stamp.as_deref(),
            score: config.score.kind,
            seeds: &run.seeds,
            fitted_beliefs: run
                .model
                .fit
                .beliefs
                .iter()
                .map(|&index| config.beliefs[index].name())
                .collect(),
            data_fingerprint: format!("crc32:{:08x}", run.data_fingerprint),
            precision: config.sampler.precision,
            largest_mcse: if has_result(posterior) { posterior.worst_mcse() } else { 0.5 },
            draws: posterior.draws.iter().count(),
            best_log_score: posterior.draws.iter().map(|draw| draw.log_weight).reduce(f64::max),
            log_total: posterior.log_total,
            diagnostics: posterior.diagnostics.as_ref().map(|diagnostics| Diagnostics {
                chains: posterior.draws.chains().len(),
                iterations: diagnostics.iterations,
                disagreement: diagnostics.disagreement,
                edges_in_doubt: diagnostics.in_doubt.len(),
                in_doubt: doubts.map(|edge| [&*names[edge.from], &*names[edge.to]]).collect(),
                log_score: diagnostics.log_weight,
                edge_count: diagnostics.edge_count,
                tempering: diagnostics.tempering.as_ref(),
            }),
            data: &run.model.dataset.description,
        };
        serde_json::to_string_pretty(&summary).expect("the summary has a JSON form") + "\n"
    }
}
