//! Format 1 did not store a run's identity, but derived it from its settings as they then were.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};

use super::types::Model;

/// The identity, and the fingerprint of the data.
pub fn of(model: &Model, config: &Config) -> Option<(u32, u32)> {
    let fingerprint = checksum(&(&model.table, &model.scores))?;
    let tables = [
        ("score", serde_json::to_string(&config.score).ok()?),
        ("classes", serde_json::to_string(&config.classes).ok()?),
        ("prior", serde_json::to_string(&config.prior).ok()?),
        ("beliefs", serde_json::to_string(&config.belief).ok()?),
        ("queries", serde_json::to_string(&config.queries).ok()?),
    ];
    Some((checksum(&(fingerprint, tables, &model.networks, &model.seeds))?, fingerprint))
}

fn checksum(value: &impl Serialize) -> Option<u32> {
    Some(crc32fast::hash(&postcard::to_vec(value).ok()?))
}

#[derive(Deserialize)]
pub struct Config {
    pub score: Score,
    classes: IndexMap<String, Vec<String>>,
    prior: Prior,
    #[serde(default)]
    belief: Vec<Belief>,
    queries: IndexMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub kind: Option<String>,
    ess: f64,
    pub standardise: bool,
    prior_mean: String,
    alpha_mu: f64,
    alpha_w: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Prior {
    base: String,
    expected_edges: Option<f64>,
    max_parents: Option<usize>,
    require: Vec<String>,
    forbid: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Belief {
    name: Option<String>,
    strength: f64,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Kind {
    Edges {
        likely: Vec<String>,
        unlikely: Vec<String>,
        except: Vec<String>,
        weights: BTreeMap<String, f64>,
        file: Option<File>,
    },
    Network {
        edges: Vec<String>,
        file: Option<File>,
    },
    ClassLinks {
        links: Vec<String>,
    },
    ScaleFree {},
    InDegree {
        limit: usize,
    },
    Feature {
        holds: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum File {
    Path(Blank),
    Table(Box<FileTable>),
}

#[derive(Serialize, Deserialize)]
struct FileTable {
    path: Blank,
    names: BTreeMap<String, Vec<String>>,
    format: Option<String>,
    undirected: Option<bool>,
    from: Option<String>,
    to: Option<String>,
    weight: Option<String>,
    delimiter: Option<String>,
    decimal: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
}

/// A path, which was no part of the identity unless it was standard input.
#[derive(Deserialize)]
struct Blank(String);

impl Serialize for Blank {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(if self.0 == "-" { "-" } else { "" })
    }
}
