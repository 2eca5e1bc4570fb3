//! `bn merge`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bn_graph::quote;
use bn_mcmc::{Disagreement, Posterior};

use super::flags::OutFlags;
use super::{Status, conclude, say, warn};
use crate::run::Run;
use crate::{Error, Model};

const MOST_NAMED: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The runs' folders
    #[arg(value_name = "DIR", required = true, num_args = 2..)]
    dirs: Vec<PathBuf>,
    /// The largest Monte Carlo standard error of the pooled result [default: the first run's]
    #[arg(long, value_name = "X")]
    precision: Option<f64>,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let mut model = Run::read(&self.dirs[0])?.model;
        let (posteriors, seeds) = self.read_parts(&model)?;
        let config = &mut model.config;
        config.sampler.precision = self.precision.unwrap_or(config.sampler.precision);
        config.sampler.check()?;
        config.report.skip = self.out.no_report;
        let (mut pooled, disagreements) = Posterior::pool(&posteriors, config.sampler.precision)?;
        pooled.converged &= !model.fit.is_cut_short;

        let run = Run::create(model, self.out.create()?, seeds)?;
        run.save_posterior(&pooled)?;
        say(format_args!("Merged {} runs", self.dirs.len()))?;
        let name = |node: usize| quote(&run.model.variables.names()[node]);
        for Disagreement { edge, lowest, highest } in disagreements.iter().take(MOST_NAMED) {
            let (from, to) = (name(edge.from), name(edge.to));
            warn(format_args!("the runs disagree on {from} -> {to}: {lowest:.3} to {highest:.3}"));
        }
        conclude(&run, &pooled)
    }

    /// Each run's posterior and all their seeds, if they can be pooled.
    fn read_parts(&self, model: &Model) -> Result<(Vec<Posterior>, Vec<u64>), Error> {
        let (mut posteriors, mut seeds) = (Vec::new(), BTreeMap::new());
        let out = self.out.out.as_ref().and_then(|out| out.canonicalize().ok());
        for dir in &self.dirs {
            let refusal = |other: &Path, reason: &str| {
                let (other, dir) = (other.display(), dir.display());
                Err(Error::Usage(format!("cannot merge {other} and {dir}: {reason}")))
            };
            let run = Run::read(dir)?;
            if out.is_some() && dir.canonicalize().ok() == out {
                return Err(Error::Usage(format!("`--out` would replace {}", dir.display())));
            }
            if let Some(part) = difference(model, &run.model) {
                return refusal(&self.dirs[0], &format!("their models differ in the {part}"));
            }
            for &seed in &run.seeds {
                if let Some(other) = seeds.insert(seed, dir) {
                    return refusal(other, &format!("both used seed {seed}; give each its own"));
                }
            }
            posteriors.push(run.posterior()?);
        }
        Ok((posteriors, seeds.into_keys().collect()))
    }
}

/// The first part in which two models differ.
fn difference(first: &Model, second: &Model) -> Option<&'static str> {
    let tables = first.config.model_tables().into_iter().zip(second.config.model_tables());
    let data = (first.dataset.table != second.dataset.table
        || first.dataset.scores != second.dataset.scores)
        .then_some("data");
    data.or(tables.filter(|(a, b)| a != b).map(|((name, _), _)| name).next())
        .or((first.networks != second.networks).then_some("network files"))
}
