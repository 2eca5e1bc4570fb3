//! `model.bin`: all that a run needs of the files that it first read.

use std::path::Path;

use bn_data::{Dataset, Description, Matched};
use bn_graph::ParentSet;
use bn_mcmc::check::Search;
use bn_score::{Column, LocalScore, Table, Tabulated, Transition, Values};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::FolderError;
use super::names::{CONFIG, MODEL};
use crate::{Config, Error, Fit, Model, Provenance};

/// For each node, its parent sets with their scores.
pub type Lists = Vec<Vec<(Vec<usize>, f64)>>;

#[derive(Serialize, Deserialize)]
pub struct StoredModel {
    pub identity: u32,
    /// As TOML, with every default spelled out, so that a later default does not change it.
    pub config: String,
    pub columns: Vec<StoredColumn>,
    /// As the earlier row and the later.
    pub transitions: Option<Vec<(usize, usize)>>,
    pub listed_scores: Option<Lists>,
    pub description: Description,
    pub networks: Vec<Option<Matched>>,
    pub fitted_beliefs: Vec<usize>,
    pub cut_short_search: Option<StoredSearch>,
    pub seeds: Vec<u64>,
    pub data_fingerprint: u32,
    pub has_former_score: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredColumn {
    pub name: String,
    /// `None` for measurements.
    pub levels: Option<Vec<String>>,
    pub ordered: bool,
    /// A byte for each category, or a little-endian double for each measurement.
    pub cells: ByteBuf,
    pub forced: Vec<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredSearch {
    turns: usize,
    unmoved: usize,
    log_strengths: Vec<f64>,
}

impl StoredModel {
    pub fn new(model: &Model, provenance: &Provenance, identity: u32) -> Self {
        let Dataset { table, description, scores } = &model.dataset;
        let pair = |step: &Transition| (step.before, step.after);
        let search = |Search { turns, unmoved, log_strengths }| StoredSearch {
            turns,
            unmoved,
            log_strengths,
        };
        Self {
            identity,
            config: model.config.to_toml(),
            columns: table.columns().iter().map(StoredColumn::new).collect(),
            transitions: table.transitions().map(|steps| steps.iter().map(pair).collect()),
            listed_scores: scores.as_ref().map(lists),
            description: description.clone(),
            networks: model.networks.clone(),
            fitted_beliefs: model.fit.beliefs.clone(),
            cut_short_search: model.fit.cut_short.clone().map(search),
            seeds: provenance.seeds.clone(),
            data_fingerprint: provenance.data_fingerprint,
            has_former_score: provenance.has_former_score,
        }
    }

    pub fn restore(self, folder: &Path) -> Result<(Model, Provenance), Error> {
        let damaged = || FolderError::Damaged(folder.join(MODEL));
        let mut table = Table::new(self.columns.into_iter().map(StoredColumn::restore).collect());
        if let Some(steps) = self.transitions {
            let steps = steps.into_iter().map(|(before, after)| Transition { before, after });
            table = table.and_then(|table| table.with_transitions(steps.collect()));
        }
        let dataset = Dataset {
            table: table.map_err(|_| damaged())?,
            description: self.description,
            scores: self
                .listed_scores
                .map(|lists| tabulated(lists).ok_or_else(damaged))
                .transpose()?,
        };
        let config = Config::parse(&self.config, &folder.join(CONFIG))?;
        let mut model = Model::new(config, dataset, self.networks)?;
        let search = |StoredSearch { turns, unmoved, log_strengths }| Search {
            turns,
            unmoved,
            log_strengths,
        };
        model.fit =
            Fit { beliefs: self.fitted_beliefs, cut_short: self.cut_short_search.map(search) };
        let Self { seeds, data_fingerprint, has_former_score, .. } = self;
        Ok((model, Provenance { seeds, data_fingerprint, has_former_score }))
    }
}

impl StoredColumn {
    fn new(Column { name, values, forced, ordered }: &Column) -> Self {
        let (levels, cells) = match values {
            Values::Categorical { levels, codes } => (Some(levels.clone()), codes.clone().into()),
            Values::Continuous(values) => (None, doubles(values)),
        };
        Self { name: name.clone(), levels, ordered: *ordered, cells, forced: forced.clone() }
    }

    fn restore(self) -> Column {
        let Self { name, levels, ordered, cells, forced } = self;
        let values = match levels {
            Some(levels) => Values::Categorical { levels, codes: cells.into_vec() },
            None => Values::Continuous(
                cells.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
            ),
        };
        Column { name, values, forced, ordered }
    }
}

pub fn doubles(values: &[f64]) -> ByteBuf {
    Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())).into()
}

fn lists(scores: &Tabulated) -> Lists {
    let list = |node| {
        let sets = scores.listed_sets(node).into_iter().flatten();
        sets.map(|set| (set.to_vec(), scores.score(node, &set))).collect()
    };
    (0..scores.nodes()).map(list).collect()
}

fn tabulated(lists: Lists) -> Option<Tabulated> {
    let list =
        |sets: Vec<_>| sets.into_iter().map(|(set, score)| (ParentSet::from(set), score)).collect();
    Tabulated::new(lists.into_iter().map(list).collect()).ok()
}
