//! Workspace tasks: `cargo xtask --help` lists them.

mod calibrate;
mod dist;
mod experiment;
mod race;
mod truth;
mod wheel;
mod workspace;

use clap::Parser;

/// Builds and checks the workspace, and runs its experiments.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the optimised `bn` program
    Build,
    /// Check formatting, lints, tests and documentation
    Ci {
        /// Leave out the tests
        #[arg(long)]
        skip_tests: bool,
    },
    /// Write the crates, the Python package and the shell completions to target/dist
    Dist {
        /// Then install and use them outside the checkout
        #[arg(long)]
        check: bool,
    },
    /// Run an experiment from configs/, or list them
    Experiment(experiment::Arguments),
    /// Time `bn` to a right answer, beside Gibby if it is given
    Race(race::Race),
    /// Compare the sampler's reported errors with exact answers on simulated problems
    Calibrate(calibrate::Calibrate),
    /// Compare the links that each score finds with the graphs behind simulated tables
    Truth(truth::Truth),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Build => workspace::build(),
        Task::Ci { skip_tests } => workspace::check(skip_tests),
        Task::Dist { check: false } => dist::package().map(drop),
        Task::Dist { check: true } => dist::check(&dist::package()?),
        Task::Experiment(arguments) => experiment::run(arguments),
        Task::Race(race) => race.run(),
        Task::Calibrate(calibrate) => calibrate.run(),
        Task::Truth(truth) => truth.run(),
    }
}
