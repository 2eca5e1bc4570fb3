//! `bn merge`.

use std::path::PathBuf;

use bn_analysis::Run;
use bn_graph::quote;
use bn_mcmc::Disagreement;

use super::flags::OutFlags;
use crate::error::Error;
use crate::terminal::{Status, conclude, say, warn};

const MOST_NAMED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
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
        let out = self.out.out.as_ref().and_then(|out| out.canonicalize().ok());
        if let Some(dir) =
            self.dirs.iter().find(|dir| out.is_some() && dir.canonicalize().ok() == out)
        {
            return Err(Error::Usage(format!("`--out` would replace {}", dir.display())));
        }
        let parts = self.dirs.iter().map(|dir| Run::read(dir)).collect::<Result<Vec<_>, _>>()?;
        let (mut run, disagreements) =
            Run::merge(&parts, self.precision).map_err(|error| self.with_folders(error))?;
        run.model.config.report.skip = self.out.no_report;
        self.out.keep(&mut run)?;
        say(format_args!("Merged {} runs", self.dirs.len()))?;
        let name = |node: usize| quote(&run.model.variables.names()[node]);
        for Disagreement { edge, lowest, highest } in disagreements.iter().take(MOST_NAMED) {
            let (from, to) = (name(edge.from), name(edge.to));
            warn(format_args!("the runs disagree on {from} -> {to}: {lowest:.3} to {highest:.3}"));
        }
        conclude(&run)
    }

    /// Names the runs by their folders.
    fn with_folders(&self, error: bn_analysis::Error) -> Error {
        let bn_analysis::Error::Merge { runs, problem } = error else { return error.into() };
        let [first, second] = runs.map(|run| self.dirs[run].display());
        Error::Usage(format!("cannot merge {first} and {second}: {problem}"))
    }
}
