//! The command line: one file for each command.

mod check;
mod compare;
mod flags;
mod infer;
mod init;
mod merge;
mod query;
mod report;
mod resume;
mod score;
mod simulate;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use bn_mcmc::Posterior;
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use schemars::schema_for;
use tracing::Level;

use crate::output::Findings;
use crate::run::{Clock, Run};
use crate::{Config, Error};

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
    /// Check a run's beliefs, sweep their strengths, and see what noise alone gives
    Check(check::Args),
    /// Compare a run with a known network
    Compare(compare::Args),
    /// Write a commented config for a table
    Init(init::Args),
    /// Score a given graph, or write local scores for other programs
    Score(score::Args),
    /// Simulate a table from a network
    Simulate(simulate::Args),
    /// Print the config's JSON Schema, for editors
    Schema,
    /// Print the script that completes bn's commands in a shell
    Completions { shell: Shell },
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
            Command::Check(args) => args.run(clock),
            Command::Compare(args) => args.run(),
            Command::Init(args) => args.run(),
            Command::Score(args) => args.run(),
            Command::Simulate(args) => args.run(),
            Command::Schema => done(format_args!("{:#}", schema_for!(Config).as_value())),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "bn", &mut script);
                done(String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Writes and shows the results of a run.
fn conclude(run: &Run, posterior: &Posterior) -> Result<Status, Error> {
    let findings = Findings::new(run, posterior).with_check(run.stored_check()?);
    findings.write_files()?;
    say(findings.terminal_lines().join("\n"))?;
    let Some(shortfall) = findings.shortfall() else { return Ok(Status::Done) };
    warn(format_args!("unfinished: {shortfall}\n{}", run.advice()));
    Ok(Status::Unfinished)
}

/// Prints a command's last words.
fn done(text: impl Display) -> Result<Status, Error> {
    say(text).map(|()| Status::Done)
}

/// Writes a file outside a run folder, which must not exist yet. A failure leaves none.
fn write_new<T>(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Error> {
    let mut file = File::create_new(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => in_the_way(path),
        _ => Error::writing(path)(cause),
    })?;
    fill(&mut file).inspect_err(|_| _ = fs::remove_file(path)).map_err(Error::writing(path))
}

fn in_the_way(path: &Path) -> Error {
    Error::Usage(format!("{} exists already; move it, or choose another name", path.display()))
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
