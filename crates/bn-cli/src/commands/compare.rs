//! `bn compare`.

use std::path::PathBuf;

use bn_analysis::{Folder, Measure, Run};
use bn_data::GraphFile;

use crate::error::Error;
use crate::terminal::{Status, done, table, warn};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The true network: an edge list, SIF, an adjacency matrix or BIF
    truth: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let run = Run::open(Folder::reopen(&self.dir)?)?;
        let truth = GraphFile::among(&self.truth, &run.model.dataset.description.names())?;
        let comparison = run.compare(&truth)?;
        truth.note().inspect(|note| warn(note));
        if !truth.absent.is_empty() {
            let names = bn_data::list(&truth.absent);
            warn(format_args!(
                "note: left out the variables that the network does not name: {names}"
            ));
        }
        run.context().former_score_warning().inspect(|warning| warn(warning));
        if !run.posterior()?.converged {
            warn("warning: the run is unfinished, so these figures may change");
        }
        let row = |(_, words, value): Measure| (words.into(), value.unwrap_or("undefined".into()));
        let lines =
            table("Against the truth", "value", comparison.measures.into_iter().map(row).collect());
        done(format!("{}\n\nSee {}", lines[1..].join("\n"), self.dir.join("roc.svg").display()))
    }
}
