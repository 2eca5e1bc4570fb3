//! `bn compare`.

use std::path::{Path, PathBuf};

use bn_analysis::{EdgeDifference, Folder, Measure, Run};
use bn_data::GraphFile;
use bn_graph::quote;

use super::answer::conclude;
use crate::error::Error;
use crate::terminal::{Status, done, say, table, warn};

/// The terminal lists this many edges that differ.
const LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// Another run's folder, or the true network: an edge list, SIF, an adjacency matrix or BIF
    other: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let other = run_folder(&self.other).map(Run::read).transpose()?;
        let run = Run::open(Folder::reopen(&self.dir)?)?;
        match other {
            Some(other) => self.with_run(&run, &other),
            None => self.with_truth(&run),
        }
    }

    fn with_run(&self, run: &Run, other: &Run) -> Result<Status, Error> {
        let differences = run.compare_with(other)?;
        let clear = Vec::from_iter(differences.edges.iter().filter(|edge| edge.clear));
        let row = |edge: &&EdgeDifference| {
            let EdgeDifference { first, second, difference, mcse, adjacent_difference, .. } = edge;
            let numbers = format!(
                "{first:.3}   {second:.3}  {difference:+.3} ± {mcse:.3}  {adjacent_difference:+.3}"
            );
            (format!("{} -> {}", quote(&edge.from), quote(&edge.to)), numbers)
        };
        let mut lines = vec![format!(
            "Edges that differ by 0.05 or more, and beyond their errors: {}",
            clear.len()
        )];
        let rows = clear.iter().take(LISTED).map(row).collect();
        lines.extend(table("Edge", "first  second  difference      in either direction", rows));
        say(format_args!(
            "{}\n\nThe errors are those of sampling graphs. Two tables from one population differ by chance too.\nSee {} and differences.svg",
            lines.join("\n"),
            self.dir.join("differences.csv").display()
        ))?;
        let unmatched = bn_data::list(&differences.unmatched);
        let note = (!unmatched.is_empty())
            .then(|| format!("left out, as only one run has them: {unmatched}"));
        let statuses = [conclude(run, note)?, conclude(other, None::<&str>)?];
        Ok(if statuses.contains(&Status::Unfinished) { Status::Unfinished } else { Status::Done })
    }

    fn with_truth(&self, run: &Run) -> Result<Status, Error> {
        if is_edges_of_a_run(&self.other) {
            return Err(Error::Usage(format!(
                "{} lists every pair with its probability, and is no true network; give its run's folder",
                self.other.display()
            )));
        }
        let truth = GraphFile::among(&self.other, &run.model.finding_names())?;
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

/// The folder that `path` is, or whose `edges.csv` it is.
fn run_folder(path: &Path) -> Option<&Path> {
    let parent = path.parent().filter(|_| path.ends_with("edges.csv"));
    let parent = parent.map(|parent| if parent.is_empty() { Path::new(".") } else { parent });
    path.is_dir().then_some(path).or(parent.filter(|parent| Run::read(parent).is_ok()))
}

fn is_edges_of_a_run(path: &Path) -> bool {
    // A pipe can be read only once.
    path.is_file()
        && bn_data::read_text(path).is_ok_and(|text| text.starts_with("from,to,probability,mcse,"))
}
