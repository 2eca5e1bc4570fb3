//! The command line: one file for each command.

mod flags;
mod infer;
mod merge;
mod query;
mod report;
mod resume;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use bn_mcmc::Posterior;
use clap::{ArgAction, Parser, Subcommand};
use tracing::Level;

use crate::Error;
use crate::output::Findings;
use crate::run::{Clock, Run};

/// Posterior probabilities of the edges and paths of a Bayesian network, from a table and beliefs.
#[derive(Parser)]
#[command(name = "bn", version, after_help = STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Log progress to standard error; twice for every step
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
}

const STATUSES: &str = "Exit status: 0 exact or converged, 1 a write failed, 2 bad input, \
                        3 unfinished (the results so far are written)";

#[derive(Subcommand)]
enum Command {
    /// Compute the posterior probability of every edge and query
    Infer(infer::Args),
    /// Ask a run for the probability of an expression, or for the odds of two
    Query(query::Args),
    /// Continue a run, after a stop or to a tighter precision
    Resume(resume::Args),
    /// Pool runs of one model with different seeds, and check that they agree
    Merge(merge::Args),
    /// Write a run's report, figures and exports
    Report(report::Args),
}

/// How a command that did not fail ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    Unfinished = 3,
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let clock = Clock::start();
    ExitCode::from(match Cli::parse().run(&clock) {
        Ok(status) => status as u8,
        Err(error) => {
            warn(format_args!("error: {error}"));
            error.exit_status()
        }
    })
}

impl Cli {
    fn run(self, clock: &Clock) -> Result<Status, Error> {
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(self.verbose.min(2))];
        let log = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(level);
        log.without_time().with_target(false).log_internal_errors(false).init();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.use_current_thread().build_global()?;
        match self.command {
            Command::Infer(args) => args.run(clock),
            Command::Query(args) => args.run(),
            Command::Resume(args) => args.run(clock),
            Command::Merge(args) => args.run(),
            Command::Report(args) => args.run(),
        }
    }
}

/// Writes and shows the results of a run.
fn conclude(run: &Run, posterior: &Posterior) -> Result<Status, Error> {
    let findings = Findings::new(run, posterior);
    findings.write_files()?;
    say(findings.terminal_lines().join("\n"))?;
    let Some(shortfall) = findings.shortfall() else { return Ok(Status::Done) };
    warn(format_args!("unfinished: {shortfall}\n{}", run.advice()));
    Ok(Status::Unfinished)
}

/// Prints to standard output, whose reader is free to stop reading.
fn say(text: impl Display) -> Result<(), Error> {
    match io::stdout().write_all(harmless(text).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::writing("standard output".as_ref())),
    }
}

/// Prints to standard error. There is nowhere to report a failure of that.
fn warn(text: impl Display) {
    _ = io::stderr().write_all(harmless(text).as_bytes());
}

/// A line in which no name can steer the terminal.
fn harmless(text: impl Display) -> String {
    format!("{text}\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
