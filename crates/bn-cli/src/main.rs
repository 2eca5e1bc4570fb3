//! The `bn` program: flags, signals and what the terminal says. `bn_analysis` does the work.

mod cli;
mod commands;
mod error;
mod files;
mod terminal;
mod watch;

fn main() -> std::process::ExitCode {
    cli::main()
}
