//! Real tables, which may take too long to race on: the time that each is projected to need,
//! beside that of an earlier `bn`.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use bn_mcmc::SamplerSettings;
use bn_report::export::CsvWriter;

use super::case::{Case, largest_difference};
use super::geometric_mean;
use super::ours::{self, Run};

/// Seeds agree as well as they claim if no edge differs by more than this many of their largest
/// errors, taken together.
const CLAIMED: f64 = 3.0;
const COLUMNS: [&str; 9] = [
    "Table",
    "Converged",
    "Largest error",
    "Between seeds",
    "From the reference",
    "Projected, s",
    "Baseline, s",
    "Gain",
    "Counts",
];

pub struct Trial<'a> {
    pub bn: &'a Path,
    pub baseline: &'a Path,
    pub seeds: u64,
    pub limit: f64,
}

impl Trial<'_> {
    /// Prints a row for each case and writes it to `path`. Only `real` is in the mean.
    pub fn report(&self, real: &[Case], others: &[Case], path: &Path) -> Result<()> {
        let mut table = CsvWriter::new(File::create(path)?);
        table.row(COLUMNS)?;
        println!("\n| {} |\n|{}", COLUMNS.join(" | "), "---|".repeat(COLUMNS.len()));
        let mut gains = Vec::new();
        for case in real.iter().chain(others) {
            let (gain, row) = self.measure(case)?;
            println!("| {} |", row.join(" | "));
            table.row(&row)?;
            gains.push(gain);
        }
        table.finish()?;
        if !real.is_empty() {
            println!(
                "\nGeometric mean gain on the real tables: {:.1}",
                geometric_mean(&gains[..real.len()])
            );
        }
        Ok(())
    }

    /// The gain over the baseline, and the row.
    fn measure(&self, case: &Case) -> Result<(f64, [String; COLUMNS.len()])> {
        let runs = (1..=self.seeds).map(|seed| ours::run(self.bn, case, seed, self.limit));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let (mut apart, mut is_honest) = (0.0_f64, true);
        for (first, second) in runs.iter().flat_map(|a| runs.iter().map(move |b| (a, b))) {
            let difference = largest_difference(first.probabilities.clone(), &second.probabilities);
            is_honest &= difference <= CLAIMED * first.worst_mcse.hypot(second.worst_mcse);
            apart = apart.max(difference);
        }
        let largest = |value: &dyn Fn(&Run) -> f64| runs.iter().map(value).fold(0.0, f64::max);
        let error = largest(&|run| case.error(run.probabilities.clone()));
        let seconds = geometric_mean(&Vec::from_iter(runs.iter().map(projected)));
        let before = projected(&ours::run(self.baseline, case, 1, self.limit)?);
        let limit = case.max_parents.map(|limit| format!(", {limit} parents"));
        let row = [
            format!("{}{}", case.name, limit.unwrap_or_default()),
            format!("{} of {}", runs.iter().filter(|run| run.converged).count(), runs.len()),
            format!("{:.3}", largest(&|run| run.worst_mcse)),
            format!("{apart:.3}"),
            format!("{error:.3}"),
            format!("{seconds:.0}"),
            format!("{before:.0}"),
            format!("{:.1}", before / seconds),
            if is_honest && error <= case.tolerance() { "yes" } else { "no" }.into(),
        ];
        Ok((before / seconds, row))
    }
}

/// The CPU seconds to converge, if errors fall as the square root of time.
fn projected(run: &Run) -> f64 {
    run.cpu_seconds * (run.worst_mcse / SamplerSettings::default().precision).powi(2).max(1.0)
}
