//! `summary.json`.

use bn_data::Description;
use bn_graph::Timing;
use bn_mcmc::{Method, Mixing, Posterior, Tempering};
use bn_score::ScoreKind;
use serde::Serialize;

use crate::{FORMAT_VERSION, Model, Provenance};

const MOST_LISTED_DOUBTS: usize = 100;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    format_version: u32,
    program_version: &'static str,
    method: Option<Method>,
    converged: bool,
    has_result: bool,
    unfinished: Option<String>,
    variables: Vec<String>,
    adjusted_for: Vec<&'a str>,
    rows: usize,
    dynamic: bool,
    stamp: Option<&'a str>,
    score: Option<ScoreKind>,
    former_score: bool,
    seeds: &'a [u64],
    fitted_beliefs: Vec<&'a str>,
    data_fingerprint: String,
    precision: f64,
    largest_mcse: Option<f64>,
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
    settled_links: usize,
    links_with_direction_in_doubt: usize,
    links_in_doubt: usize,
    all_sets_up_to: Option<usize>,
    log_score: Option<Mixing>,
    edge_count: Option<Mixing>,
    tempering: Option<&'a Tempering>,
}

impl<'a> Summary<'a> {
    pub fn without_result(model: &'a Model, provenance: &'a Provenance, reason: &str) -> Self {
        let (config, description) = (&model.config, &model.dataset.description);
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION"),
            method: None,
            converged: false,
            has_result: false,
            unfinished: Some(reason.into()),
            variables: model.finding_names(),
            adjusted_for: model.adjusted().iter().map(|&v| &*model.variables.names()[v]).collect(),
            rows: description.rows,
            dynamic: model.target.timing() == Timing::Dynamic,
            stamp: config.report.stamp.as_deref(),
            score: config.score.kind,
            former_score: provenance.has_former_score,
            seeds: &provenance.seeds,
            fitted_beliefs: model.fit.beliefs.iter().map(|&at| config.beliefs[at].name()).collect(),
            data_fingerprint: format!("crc32:{:08x}", provenance.data_fingerprint),
            precision: config.sampler.precision,
            largest_mcse: None,
            draws: 0,
            best_log_score: None,
            log_total: None,
            diagnostics: None,
            data: description,
        }
    }

    pub fn new(
        model: &'a Model,
        provenance: &'a Provenance,
        posterior: &'a Posterior,
        shortfall: Option<String>,
    ) -> Self {
        let names = model.variables.names();
        let diagnostics = posterior.diagnostics.as_ref().map(|diagnostics| {
            let doubts = diagnostics.in_doubt.iter().take(MOST_LISTED_DOUBTS);
            let links = posterior.doubts(model.config.sampler.precision);
            Diagnostics {
                chains: posterior.draws.chains().len(),
                iterations: diagnostics.iterations,
                disagreement: diagnostics.disagreement,
                edges_in_doubt: diagnostics.in_doubt.len(),
                in_doubt: doubts.map(|edge| [&*names[edge.from], &*names[edge.to]]).collect(),
                settled_links: links.settled.len(),
                links_with_direction_in_doubt: links.direction.len(),
                links_in_doubt: links.presence.len(),
                all_sets_up_to: diagnostics.all_sets_up_to,
                log_score: diagnostics.log_weight,
                edge_count: diagnostics.edge_count,
                tempering: diagnostics.tempering.as_ref(),
            }
        });
        Self {
            method: Some(posterior.method),
            converged: posterior.converged,
            has_result: true,
            unfinished: shortfall,
            largest_mcse: Some(posterior.worst_mcse()),
            draws: posterior.draws.iter().count(),
            best_log_score: posterior.draws.iter().map(|draw| draw.log_weight).reduce(f64::max),
            log_total: posterior.log_total,
            diagnostics,
            ..Self::without_result(model, provenance, "")
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the summary has a JSON form") + "\n"
    }
}
