//! The command line.

use std::ffi::OsString;
use std::io;

use bn_analysis::{Config, Control};
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use tracing::Level;

use crate::commands::{
    check, compare, effect, export, infer, init, merge, predict, query, report, resume, score,
    simulate,
};
use crate::error::Error;
use crate::terminal::{Status, done, warn};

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
    /// Ask a run how much setting one variable changes another
    Effect(effect::Args),
    /// Fill the empty cells of new rows, and score the others
    Predict(predict::Args),
    /// Write a run's best graph for another program
    Export(export::Args),
    /// Continue a run, after a stop or to a tighter precision
    Resume(resume::Args),
    /// Pool runs of one model with different seeds, and check that they agree
    Merge(merge::Args),
    /// Write a run's report, figures and exports
    Report(report::Args),
    /// Check a run's beliefs, see what noise alone gives, and which edges hold up
    Check(check::Args),
    /// Compare a run with another run, or with a known network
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

/// Runs a command line and returns its exit status. It takes over the process: call it only once.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let clock = Control::new();
    match Cli::parse_from(arguments).run(clock) {
        Ok(status) => status as u8,
        Err(error) => {
            warn(format_args!("error: {error}"));
            error.exit_status()
        }
    }
}

impl Cli {
    fn run(self, clock: Control<'_>) -> Result<Status, Error> {
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(self.verbose.min(2))];
        let log = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(level);
        log.without_time().with_target(false).log_internal_errors(false).init();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.use_current_thread()
            .build_global()
            .map_err(|error| Error::Threads(error.to_string()))?;
        match self.command {
            Command::Infer(args) => args.run(clock),
            Command::Query(args) => args.run(),
            Command::Effect(args) => args.run(),
            Command::Predict(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Resume(args) => args.run(clock),
            Command::Merge(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Check(args) => args.run(clock),
            Command::Compare(args) => args.run(),
            Command::Init(args) => args.run(),
            Command::Score(args) => args.run(),
            Command::Simulate(args) => args.run(),
            Command::Schema => done(Config::schema()),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "bn", &mut script);
                done(String::from_utf8_lossy(&script))
            }
        }
    }
}
