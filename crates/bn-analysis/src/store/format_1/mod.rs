//! The migration from run format 1, whose files are postcard. Nothing else knows of it.

pub(super) mod files;
mod identity;
mod types;

use bn_graph::Edge;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::{Checkpoint, StoredChain};
use super::model::{StoredColumn, StoredModel, StoredSearch, doubles};
use super::results::{StoredCheck, StoredDraw, StoredPosterior};
use super::sealed::Record;

/// The value as another type whose fields have the same names.
fn by_name<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    ciborium::Value::serialized(value).ok()?.deserialized().ok()
}

impl Record for StoredModel {
    fn from_format_1(body: &[u8]) -> Option<Self> {
        let old: types::Model = postcard::from_bytes(body).ok()?;
        let settings: identity::Config = toml::from_str(&old.config).ok()?;
        let (identity, data_fingerprint) = identity::of(&old, &settings)?;
        let is_forced = old.table.columns.iter().any(|column| !column.forced.is_empty());
        // `mixed` has been replaced, and `bge` let forced values into its standardising.
        let has_former_score = match settings.score.kind.as_deref() {
            Some("mixed") => true,
            Some("bge") => is_forced && settings.score.standardise,
            _ => false,
        };
        let column = |types::Column { name, values, forced }| {
            let (levels, cells) = match values {
                types::Values::Categorical { levels, codes } => (Some(levels), codes.into()),
                types::Values::Continuous(values) => (None, doubles(&values)),
            };
            StoredColumn { name, levels, ordered: false, cells, forced }
        };
        Some(Self {
            identity,
            config: old.config,
            columns: old.table.columns.into_iter().map(column).collect(),
            transitions: old.table.transitions,
            listed_scores: old.scores,
            description: by_name(&old.description)?,
            networks: by_name(&old.networks)?,
            fitted_beliefs: old.fitted_beliefs,
            cut_short_search: old.is_cut_short.then(StoredSearch::default),
            seeds: old.seeds,
            data_fingerprint,
            has_former_score,
        })
    }
}

impl Record for StoredPosterior {
    fn from_format_1(body: &[u8]) -> Option<Self> {
        let old: types::Posterior = postcard::from_bytes(body).ok()?;
        let draw = |(graph, log_weight): &types::Draw| {
            StoredDraw::new(graph.edges.iter().map(|&(from, to)| Edge::new(from, to)), *log_weight)
        };
        Some(Self {
            method: by_name(&old.method)?,
            converged: old.converged,
            edges: old.edges.estimates,
            unseen_mcse: 0.0,
            queries: by_name(&old.queries)?,
            draws: old.draws.iter().map(|chain| chain.iter().map(draw).collect()).collect(),
            log_total: old.log_total,
            best: None,
            diagnostics: by_name(&old.diagnostics)?,
        })
    }
}

impl Record for StoredCheck {
    fn from_format_1(body: &[u8]) -> Option<Self> {
        by_name(&postcard::from_bytes::<types::Checked>(body).ok()?)
    }
}

impl Record for Checkpoint {
    fn from_format_1(body: &[u8]) -> Option<Self> {
        let old: Option<types::Sampler> = postcard::from_bytes(body).ok()?;
        let chain = |worker: types::Worker| {
            let coldest = worker.rungs.into_iter().next()?;
            Some(StoredChain { edges: coldest.graph.edges, generator: by_name(&worker.generator)? })
        };
        let chains = old.into_iter().flat_map(|sampler| sampler.workers).map(chain);
        Some(Self { chains: chains.collect::<Option<_>>()?, tuning: None })
    }
}
