//! The edges that differ between two runs.

use std::io::{self, Write};

use bn_report::export::{CsvWriter, EdgeEstimates};
use bn_report::figure::{self, Figure};
use serde::Serialize;

use crate::{Error, Run};

const FILES: [&str; 2] = ["differences.csv", "differences.svg"];

/// How a second run differs from a first, among the variables that both have.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Differences {
    /// The edges that either run finds, the largest change first.
    pub edges: Vec<EdgeDifference>,
    /// The variables that only one of the runs has.
    pub unmatched: Vec<String>,
    /// Whether both runs are finished.
    pub converged: bool,
    /// The largest changes, and every edge of one run against the other.
    #[serde(skip)]
    pub figure: Figure,
}

/// One edge in two runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EdgeDifference {
    /// Its parent.
    pub from: String,
    /// Its child.
    pub to: String,
    /// Its probability in the first run.
    pub first: f64,
    /// And in the second.
    pub second: f64,
    /// The second less the first.
    pub difference: f64,
    /// The Monte Carlo standard error of that. It leaves out the chance variation between tables.
    pub mcse: f64,
    /// The same difference for a link in either direction. Near 0, only the direction has changed.
    pub adjacent_difference: f64,
    /// Whether the difference is at least 0.05, and more than twice its error.
    pub clear: bool,
}

impl Run {
    /// Compares the edges with those of `other`, matching variables by name. A run that is kept in a
    /// folder writes the result there.
    pub fn compare_with(&self, other: &Self) -> Result<Differences, Error> {
        let (ours, theirs) = (self.brief_findings()?, other.brief_findings()?);
        let (first, second) = (ours.edges(), theirs.edges());
        let place =
            |edges: &EdgeEstimates, name: &String| edges.names.iter().position(|is| is == name);
        let places = Vec::from_iter(first.names.iter().map(|name| place(&second, name)));
        if first.dynamic != second.dynamic {
            return Err(Error::Incomparable("only one is a time course"));
        }
        if places.iter().flatten().count() < 2 {
            return Err(Error::Incomparable("they share fewer than two variables"));
        }
        let named = |found: figure::Difference| {
            let ((from, to), change) = (found.edge, found.change());
            Some(EdgeDifference {
                from: first.names[from].clone(),
                to: first.names[to].clone(),
                first: found.estimates[0].value,
                second: found.estimates[1].value,
                difference: change.value,
                mcse: change.mcse,
                adjacent_difference: second.adjacent(places[from]?, places[to]?)
                    - first.adjacent(from, to),
                clear: found.is_clear(),
            })
        };
        let is_unmatched = |name: &&String| place(&first, name).and(place(&second, name)).is_none();
        let converged = ours.posterior.converged && theirs.posterior.converged;
        let [our_name, their_name] = run_names([self, other]);
        let stamp =
            [self, other].into_iter().find_map(|run| run.model.config.report.stamp.as_deref());
        let differences = Differences {
            edges: figure::differences(&first, &second).into_iter().filter_map(named).collect(),
            unmatched: first
                .names
                .iter()
                .chain(second.names)
                .filter(is_unmatched)
                .cloned()
                .collect(),
            converged,
            figure: figure::compare_runs([(&our_name, &first), (&their_name, &second)])
                .stamp_run(stamp, converged),
        };
        if let Some(folder) = self.folder() {
            folder.refuse_clashes(&FILES.map(String::from))?;
            folder.write(FILES[0], |file| differences.write_csv(file))?;
            folder.write_text(FILES[1], &differences.figure.svg())?;
        }
        Ok(differences)
    }
}

/// The folders' own names, which tell nobody where they are, if they tell the runs apart.
fn run_names(runs: [&Run; 2]) -> [String; 2] {
    match runs.map(|run| Some(run.path()?.file_name()?.to_string_lossy().into_owned())) {
        [Some(first), Some(second)] if first != second => [first, second],
        _ => ["the first run", "the second run"].map(String::from),
    }
}

impl Differences {
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        csv.row("from,to,first,second,difference,mcse,adjacent_difference,clear".split(','))?;
        for edge in &self.edges {
            let numbers =
                [edge.first, edge.second, edge.difference, edge.mcse, edge.adjacent_difference];
            let numbers = numbers.map(|number| format!("{number:.6}"));
            csv.row(
                [&edge.from, &edge.to].into_iter().chain(&numbers).chain([&edge.clear.to_string()]),
            )?;
        }
        csv.finish()
    }
}
