//! A table with its model and its right answer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

/// A row of cases.csv. Real tables list only a name and a tolerance.
#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    #[serde(default = "bge")]
    score: String,
    /// With a limit, the base prior is `fair`, which is the one that Gibby has.
    #[serde(default)]
    pub max_parents: Option<usize>,
    /// `None` if there is no reference.
    tolerance: Option<f64>,
    #[serde(default)]
    race: String,
    #[serde(skip)]
    pub table: PathBuf,
    /// Row by row, with a row for each parent.
    #[serde(skip)]
    reference: Vec<f64>,
    #[serde(skip)]
    pub names: Vec<String>,
}

fn bge() -> String {
    "bge".into()
}

impl Case {
    /// The cases that have a reference and, unless `only` is empty, are named in it.
    pub fn read_all(folder: &Path, only: &[String]) -> Result<Vec<Self>> {
        let open = |path: PathBuf| {
            csv::Reader::from_path(&path).with_context(|| format!("reading {}", path.display()))
        };
        let mut cases =
            open(folder.join("cases.csv"))?.deserialize().collect::<Result<Vec<Self>, _>>()?;
        cases.retain(|case| {
            case.tolerance.is_some() && (only.is_empty() || only.contains(&case.name))
        });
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

    pub fn is_raced(&self) -> bool {
        self.race == "yes"
    }

    pub fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or_default()
    }

    /// The flags of `bn infer` that set the model.
    pub fn model(&self) -> String {
        let limit =
            self.max_parents.map(|limit| format!(" --base-prior fair --max-parents {limit}"));
        format!("--score {}{}", self.score, limit.unwrap_or_default())
    }

    pub fn variables(&self) -> usize {
        self.names.len()
    }

    /// The largest error of a matrix laid out like the reference.
    pub fn error(&self, probabilities: impl IntoIterator<Item = f64>) -> f64 {
        largest_difference(probabilities, &self.reference)
    }
}

pub fn largest_difference(first: impl IntoIterator<Item = f64>, second: &[f64]) -> f64 {
    first.into_iter().zip(second).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}
