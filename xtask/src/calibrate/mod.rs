//! Whether the sampler's reported errors can be believed, on problems with exact answers.

mod problem;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use bn_data::{DataSettings, read_table};
use bn_mcmc::{Exact, Method, SamplerSettings, infer};
use bn_report::export::CsvWriter;
use problem::{BELIEFS, DATA_KINDS, Problem, REAL};

/// An edge is non-trivial if its exact probability is at least this far from 0 and 1.
const TRIVIAL: f64 = 0.01;
/// With real tables, one problem in this many is a part of one.
const REAL_EVERY: u64 = 5;
const LEAST_COVERAGE: f64 = 0.93;
const LARGEST_ERROR: f64 = 0.05;

#[derive(clap::Args)]
pub struct Calibrate {
    /// How many problems.
    #[arg(long, default_value_t = 200)]
    problems: u64,
    /// The seed of the first problem.
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// Real tables. Every fifth problem is then 18 related variables of one of them.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    data: Vec<PathBuf>,
    /// The time limit of each run, in seconds.
    #[arg(long, default_value_t = SamplerSettings::default().max_time)]
    max_time: f64,
    /// Where the table of problems goes.
    #[arg(long, default_value = "results/calibrate")]
    out: PathBuf,
}

struct Outcome {
    labels: [&'static str; 3],
    converged: bool,
    seconds: f64,
    largest_error: f64,
    non_trivial: usize,
    /// Of those, the edges within two reported standard errors.
    covered: usize,
}

impl Calibrate {
    pub fn run(&self) -> Result<()> {
        fs::create_dir_all(&self.out)?;
        let mut table = CsvWriter::new(fs::File::create(self.out.join("problems.csv"))?);
        table.row("seed variables rows data belief base converged seconds largest_error non_trivial covered".split(' '))?;
        let read = |path: &PathBuf| {
            let settings = DataSettings::default().with_path(Some(path.into()));
            Ok(read_table(&settings)?.table)
        };
        let real = self.data.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut outcomes = Vec::new();
        for seed in self.first..self.first + self.problems {
            let problem = if real.is_empty() || seed % REAL_EVERY != 0 {
                Problem::new(seed)?
            } else {
                Problem::part_of(&real[(seed / REAL_EVERY) as usize % real.len()], seed)?
            };
            let outcome = solve(&problem, seed, self.max_time)?;
            let Outcome { converged, seconds, largest_error, non_trivial, covered, .. } = &outcome;
            let (nodes, base) =
                (problem.target.nodes(), format!("{:?}", problem.base).to_lowercase());
            let Problem { rows, data, belief, .. } = &problem;
            table.mixed_row(&[
                &seed,
                &nodes,
                rows,
                data,
                belief,
                &base,
                converged,
                seconds,
                largest_error,
                non_trivial,
                covered,
            ])?;
            outcomes.push(outcome);
        }
        table.finish()?;

        println!(
            "| Problems | Count | Finished | Non-trivial edges | Within 2 errors | Largest error if finished | Median, s | Slowest, s |"
        );
        println!("|---|---|---|---|---|---|---|---|");
        for label in DATA_KINDS.into_iter().chain([REAL]).chain(BELIEFS.map(|(label, _)| label)) {
            summarise(label, &outcomes);
        }
        let (coverage, largest_error) = summarise("all", &outcomes);
        ensure!(
            coverage >= LEAST_COVERAGE,
            "fewer than {LEAST_COVERAGE} of the edges are within two errors"
        );
        ensure!(
            largest_error <= LARGEST_ERROR,
            "a finished run is wrong by more than {LARGEST_ERROR}"
        );
        Ok(())
    }
}

fn solve(problem: &Problem, seed: u64, max_time: f64) -> Result<Outcome> {
    let start = Instant::now();
    let sampled = infer(
        &problem.target,
        &[],
        &SamplerSettings::default()
            .with_method(Method::Gibbs)
            .with_seed(seed)
            .with_max_time(max_time),
    )?;
    let seconds = start.elapsed().as_secs_f64();
    let labels = [problem.data, problem.belief, "all"];
    let mut outcome = Outcome {
        labels,
        converged: sampled.converged,
        seconds,
        largest_error: 0.0,
        non_trivial: 0,
        covered: 0,
    };
    let exact = Exact::new(&problem.target, &|| false)?;
    for (edge, _) in exact.edges().iter().chain(sampled.edges.iter()) {
        let error = sampled.edges.get(edge).probability - exact.edges().get(edge).probability;
        outcome.largest_error = outcome.largest_error.max(error.abs());
    }
    for (edge, truth) in exact
        .edges()
        .iter()
        .filter(|(_, truth)| (TRIVIAL..=1.0 - TRIVIAL).contains(&truth.probability))
    {
        let estimate = sampled.edges.get(edge);
        outcome.non_trivial += 1;
        outcome.covered +=
            usize::from((estimate.probability - truth.probability).abs() <= 2.0 * estimate.mcse);
    }
    Ok(outcome)
}

/// Prints the row for the outcomes with `label`, and returns their coverage and largest error.
fn summarise(label: &str, outcomes: &[Outcome]) -> (f64, f64) {
    let group = || outcomes.iter().filter(|outcome| outcome.labels.contains(&label));
    let finished = || group().filter(|outcome| outcome.converged);
    let edges: usize = group().map(|outcome| outcome.non_trivial).sum();
    let coverage = group().map(|outcome| outcome.covered).sum::<usize>() as f64 / edges as f64;
    let largest_error = finished().map(|outcome| outcome.largest_error).fold(0.0, f64::max);
    let mut times = Vec::from_iter(group().map(|outcome| outcome.seconds));
    times.sort_by(f64::total_cmp);
    if let Some(slowest) = times.last() {
        let (count, median, percent) = (times.len(), times[times.len() / 2], 100.0 * coverage);
        println!(
            "| {label} | {count} | {} | {edges} | {percent:.1}% | {largest_error:.3} | {median:.2} | {slowest:.1} |",
            finished().count()
        );
    }
    (coverage, largest_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Eleven parents happen to fit X0, but only while its strongest neighbour is its child. The
    /// exact method, too slow for a test, gives X2 -> X0 a probability of 0.95.
    #[test]
    fn a_large_set_behind_a_strong_neighbour_is_found() {
        let settings = SamplerSettings::default().with_method(Method::Gibbs);
        let posterior = infer(&Problem::new(21).unwrap().target, &[], &settings).unwrap();
        let found = posterior.edges.get(bn_graph::Edge::new(2, 0)).probability;
        assert!(posterior.converged && (found - 0.95).abs() < LARGEST_ERROR, "{found}");
    }
}
