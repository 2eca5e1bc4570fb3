//! Building and checking the workspace with cargo.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The folder of the workspace's `Cargo.toml`.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Builds the optimised `bn` program.
pub fn build() -> Result<()> {
    run(&mut cargo("build --release --package bn-cli"))
}

/// Runs every check, the quickest first, and stops at the first that fails.
pub fn check(skip_tests: bool) -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --workspace --all-targets -- --deny warnings"))?;
    if !skip_tests {
        run(&mut cargo("test --workspace"))?;
    }
    run(cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "--deny warnings"))
}

/// A cargo command in the workspace's root, from arguments separated by spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

/// Runs a command, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    let line = format!("{} {}", command.get_program().display(), arguments.join(" "));
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
