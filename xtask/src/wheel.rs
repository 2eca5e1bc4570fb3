//! Building the Python package, and testing it as installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{root, run};

const PACKAGE: &str = "crates/bn-python";
const PREFIX: &str = concat!("bninfer-", env!("CARGO_PKG_VERSION"), "-");

/// Writes the wheel and the source distribution to `dist`.
pub fn package(dist: &Path) -> Result<()> {
    let tools = Environment::at(root().join("target/venv"))?;
    run(tools.install().arg("maturin>=1.9.4,<2"))?;
    for task in ["build --release --locked", "sdist"] {
        let mut maturin = tools.command("maturin");
        run(maturin
            .args(task.split(' '))
            .arg("--out")
            .arg(dist)
            .current_dir(root().join(PACKAGE)))?;
    }
    Ok(())
}

/// Installs the wheel in `dist` in a new environment, and runs its tests there with no Rust.
pub fn check(dist: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let outside = Environment::at(folder.path().join("venv"))?;
    run(outside.install().arg(format!("{}[test]", newest_wheel(dist)?.display())))?;
    let mut pytest = outside.command("pytest");
    pytest.args(["-p", "no:cacheprovider"]).arg(root().join(PACKAGE).join("tests"));
    run(pytest.env("PATH", outside.programs()).current_dir(&folder))
}

/// Its name depends on the platform.
fn newest_wheel(dist: &Path) -> Result<PathBuf> {
    let mut wheels = Vec::new();
    for entry in fs::read_dir(dist)? {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(|n| n.starts_with(PREFIX) && n.ends_with(".whl"))
        {
            wheels.push((entry.metadata()?.modified()?, entry.path()));
        }
    }
    Ok(wheels.into_iter().max().context("no wheel was written")?.1)
}

/// A virtual environment of Python.
struct Environment(PathBuf);

impl Environment {
    /// Creates it unless it exists.
    fn at(path: PathBuf) -> Result<Self> {
        if !path.join("pyvenv.cfg").exists() {
            let python = if cfg!(windows) { "python" } else { "python3" };
            run(Command::new(python).args(["-m", "venv"]).arg(&path))?;
        }
        Ok(Self(path))
    }

    fn programs(&self) -> PathBuf {
        self.0.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs().join(program));
        command.env_remove("PYTHONPATH");
        command
    }

    fn install(&self) -> Command {
        let mut pip = self.command("pip");
        pip.args(["install", "--quiet", "--disable-pip-version-check"]);
        pip
    }
}
