//! How to read a network file.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::number::DecimalMark;

/// What a network file does not say of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(prefix = "with_")]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSettings {
    /// The layout. Default: guessed.
    pub format: Option<NetworkFormat>,
    /// Whether every edge counts both ways. Default: those that the source marks as undirected.
    pub undirected: Option<bool>,
    /// An edge list's column of parents.
    pub from: Option<String>,
    /// An edge list's column of children.
    pub to: Option<String>,
    /// An edge list's column of numbers, which are weights unless `numbers` or `scale` is set.
    pub weight: Option<String>,
    /// What the file's numbers mean.
    pub numbers: Option<Numbers>,
    /// For scores: the one that is no evidence for an edge, and the one that is the strongest.
    pub scale: Option<[f64; 2]>,
    /// The mark between cells. Default: guessed.
    pub delimiter: Option<char>,
    /// The decimal mark. Default: guessed.
    pub decimal: Option<DecimalMark>,
    /// The encoding of the text. Default: UTF-8, or the byte-order mark's.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

/// The layout of a network file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NetworkFormat {
    /// One edge a line; STRING and OmniPath exports are of this kind.
    Edges,
    /// A source, a relation and targets on each line.
    Sif,
    /// An adjacency matrix whose rows are parents.
    Matrix,
    /// Edge scores, on lines such as `A (1) B = 0.95`.
    Eda,
    /// Tetrad's text form of a graph.
    Tetrad,
}

/// What the numbers of a network file mean, and so what weight each edge gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Numbers {
    /// Nothing: each listed edge has weight 1.
    Ignore,
    /// 0 is no edge, and any other number an edge of weight 1.
    Presence,
    /// Activation or inhibition: each listed edge has weight 1.
    Sign,
    /// The weight is the probability.
    Probability,
    /// Smaller is stronger: the weight rises from 0 at 0.37 to 1 at 0.
    PValue,
    /// The weight rises from 0 to 1 along `scale`.
    Score,
    /// The number is the weight, and a negative one speaks against the edge.
    Weight,
    /// gCastle's prior knowledge: 1 is an edge, 0 speaks against one, and -1 is unknown.
    Gcastle,
}

impl NetworkSettings {
    /// The meaning that the settings give to the numbers.
    pub(super) fn declared(&self) -> Option<Numbers> {
        self.numbers.or(self.scale.map(|_| Numbers::Score))
    }
}
