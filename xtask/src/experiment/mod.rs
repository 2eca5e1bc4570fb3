//! `cargo xtask experiment`: analyses that are regenerated from `configs/`.
//!
//! An experiment's config is a config of `bn` with one more table, `[experiment]`, whose `kind`
//! picks the code.

mod accuracy;
mod chains;
mod dynamic;
mod equal_cost;
mod interventions;
mod networks;
mod proteomic;
mod report;
mod simulation;
mod statistics;
mod study;
mod synthetic;
mod tempering;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use report::{Files, Report};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use study::Study;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::workspace;

/// Which experiment to run, and on what.
#[derive(clap::Args)]
pub struct Arguments {
    /// Reads configs/NAME.toml and writes results/NAME/. Without it, lists the experiments
    name: Option<String>,
    /// A table of measurements to analyse
    #[arg(long, value_name = "FILE", requires = "name")]
    data: Option<PathBuf>,
}

/// One kind of experiment, as the keys that it adds to `[experiment]`.
trait Experiment: DeserializeOwned {
    fn run(&self, study: &Study) -> Result<Report>;
}

/// The keys of `[experiment]` that every kind has.
#[derive(Deserialize)]
struct Header {
    kind: Kind,
    title: String,
    /// Where to get the file for `--data`.
    download: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Synthetic,
    Proteomic,
    Tempering,
    Dynamic,
    Interventions,
}

impl Header {
    const KEYS: [&str; 3] = ["kind", "title", "download"];

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Document {
            experiment: Header,
        }
        Ok(toml::from_str::<Document>(text)?.experiment)
    }
}

/// Runs the named experiment, or lists them all.
pub fn run(Arguments { name, data }: Arguments) -> Result<()> {
    let configs = configs()?;
    let Some(name) = name else { return list(&configs) };
    let Some(path) = configs.get(&name) else {
        let known = Vec::from_iter(configs.into_keys()).join(", ");
        bail!("there is no configs/{name}.toml; the experiments are {known}")
    };
    let files = results(&fs::read_to_string(path)?, path, data)
        .with_context(|| format!("cannot run configs/{name}.toml"))?;
    let folder = workspace::root().join("results").join(name);
    files.write(&folder)?;
    println!("{}", folder.join("report.html").display());
    Ok(())
}

/// Each experiment's name and config file.
fn configs() -> Result<BTreeMap<String, PathBuf>> {
    let mut configs = BTreeMap::new();
    for entry in fs::read_dir(workspace::root().join("configs"))? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".toml") {
            configs.insert(name.to_owned(), entry.path());
        }
    }
    Ok(configs)
}

fn list(configs: &BTreeMap<String, PathBuf>) -> Result<()> {
    let width = configs.keys().map(String::len).max().unwrap_or(0);
    for (name, path) in configs {
        let header = Header::parse(&fs::read_to_string(path)?)
            .with_context(|| format!("cannot read configs/{name}.toml"))?;
        let needs = if header.download.is_some() { " (needs --data FILE)" } else { "" };
        println!("{name:width$}  {}{needs}", header.title);
    }
    Ok(())
}

/// Runs the experiment whose config, at `path`, is `text`.
fn results(text: &str, path: &Path, data: Option<PathBuf>) -> Result<Files> {
    let Header { kind, title, download } = Header::parse(text)?;
    // Taking the parsed document apart keeps each key's place for messages.
    let mut document = DeTable::parse(text)?;
    let mut own = document.get_mut().remove("experiment").context("no [experiment] table")?;
    if let DeValue::Table(table) = own.get_mut() {
        Header::KEYS.iter().for_each(|&key| drop(table.remove(key)));
    }
    let rest = Spanned::new(document.span(), DeValue::Table(document.into_inner()));
    let study = Study::new(&typed(rest, text)?, (text, path), data, download)?;
    let report = match kind {
        Kind::Synthetic => typed::<synthetic::Synthetic>(own, text)?.run(&study),
        Kind::Proteomic => typed::<proteomic::Proteomic>(own, text)?.run(&study),
        Kind::Tempering => typed::<tempering::Tempering>(own, text)?.run(&study),
        Kind::Dynamic => typed::<dynamic::Dynamic>(own, text)?.run(&study),
        Kind::Interventions => typed::<interventions::Interventions>(own, text)?.run(&study),
    }?;
    report.files(&title, text)
}

fn typed<T: DeserializeOwned>(value: Spanned<DeValue>, text: &str) -> Result<T> {
    T::deserialize(ValueDeserializer::from(value)).map_err(|mut error| {
        error.set_input(Some(text));
        error.into()
    })
}

#[cfg(test)]
mod tests;
