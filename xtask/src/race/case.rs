//! A table with its model and its right answer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// A row of cases.csv.
#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub score: String,
    pub max_parents: usize,
    #[serde(deserialize_with = "zero_if_empty")]
    pub tolerance: f64,
    race: String,
    #[serde(skip)]
    pub table: PathBuf,
    /// Row by row, with a row for each parent.
    #[serde(skip)]
    reference: Vec<f64>,
    #[serde(skip)]
    pub names: Vec<String>,
}

fn zero_if_empty<'de, D: serde::Deserializer<'de>>(field: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or_default())
}

impl Case {
    /// The cases that are marked for the race and, unless `only` is empty, are named in it.
    pub fn read_all(folder: &Path, only: &[String]) -> Result<Vec<Self>> {
        let open = |path: PathBuf| {
            csv::Reader::from_path(&path).with_context(|| format!("reading {}", path.display()))
        };
        let mut cases =
            open(folder.join("cases.csv"))?.deserialize().collect::<Result<Vec<Self>, _>>()?;
        cases.retain(|case| case.race == "yes" && (only.is_empty() || only.contains(&case.name)));
        ensure!(!cases.is_empty(), "no case in {} is selected", folder.display());
        for case in &mut cases {
            case.table = folder.join(format!("{}.csv", case.name));
            let mut reference = open(folder.join(format!("{}.reference.csv", case.name)))?;
            for row in reference.deserialize() {
                let (name, probabilities): (String, Vec<f64>) = row?;
                case.names.push(name);
                case.reference.extend(probabilities);
            }
        }
        Ok(cases)
    }

    pub fn variables(&self) -> usize {
        self.names.len()
    }

    /// The largest error of a matrix laid out like the reference.
    pub fn error(&self, probabilities: impl IntoIterator<Item = f64>) -> f64 {
        probabilities
            .into_iter()
            .zip(&self.reference)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f64::max)
    }
}
