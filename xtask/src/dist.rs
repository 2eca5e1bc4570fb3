//! Packaging the crates, and using the packages as an outsider would.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::wheel;
use crate::workspace::{cargo, root, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 7] =
    ["bn-graph", "bn-score", "bn-prior", "bn-mcmc", "bn-data", "bn-report", "bn-analysis"];
const PROGRAM: &str = "bn-cli";
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "bn.bash"),
    ("elvish", "bn.elv"),
    ("fish", "bn.fish"),
    ("powershell", "_bn.ps1"),
    ("zsh", "_bn"),
];

/// Writes the crates, the Python package and the shell completions to `target/dist`.
pub fn package() -> Result<PathBuf> {
    let (target, dist) = (root().join("target"), root().join("target/dist"));
    fs::create_dir_all(dist.join("completions"))?;
    let mut package = cargo("package --no-verify --allow-dirty");
    run(package.arg("--target-dir").arg(&target).args(crates().flat_map(|name| ["-p", name])))?;
    for archive in crates().map(archive) {
        fs::copy(target.join("package").join(&archive), dist.join(&archive))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = File::create(dist.join("completions").join(file))?;
        run(cargo("run --quiet --bin bn -- completions").arg(shell).stdout(script))?;
    }
    wheel::package(&dist)?;
    eprintln!("Wrote {}", dist.display());
    Ok(dist)
}

/// In a temporary folder, installs and runs `bn` from the packages in `dist` and from the last
/// commit, runs crates that depend on the packaged libraries, and tests the wheel.
pub fn check(dist: &Path) -> Result<()> {
    wheel::check(dist)?;
    let folder = tempfile::tempdir()?;
    let outside = Outside(folder.path());
    outside.unpack(dist)?;
    let program = format!("{PROGRAM}-{VERSION}");
    outside.install_and_infer("from-packages", &["--path", &program], &LIBRARIES)?;
    let url = format!("file://{}", root().display());
    outside.install_and_infer("from-git", &["--git", &url, PROGRAM], &[])?;

    let count = "fn main() { assert!(bn_graph::count_dags(4) == Some(543)); }";
    outside.run_crate("on-graph", &["bn-graph"], count)?;
    let example = outside.0.join(format!("bn-mcmc-{VERSION}/examples/path_length.rs"));
    outside.run_crate("on-mcmc", &LIBRARIES[..4], &fs::read_to_string(example)?)?;
    let example = outside.0.join(format!("bn-analysis-{VERSION}/examples/in_memory.rs"));
    outside.run_crate("on-analysis", &LIBRARIES, &fs::read_to_string(example)?)
}

fn crates() -> impl Iterator<Item = &'static str> {
    LIBRARIES.into_iter().chain([PROGRAM])
}

fn archive(name: &str) -> String {
    format!("{name}-{VERSION}.crate")
}

/// A folder outside the checkout.
struct Outside<'a>(&'a Path);

impl Outside<'_> {
    fn unpack(&self, dist: &Path) -> Result<()> {
        for name in crates() {
            run(Command::new("tar")
                .arg("-xzmf")
                .arg(dist.join(archive(name)))
                .current_dir(self.0))?;
            for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
                let packaged = self.0.join(format!("{name}-{VERSION}/{file}"));
                ensure!(packaged.is_file(), "the package of {name} lacks {file}");
            }
        }
        Ok(())
    }

    /// An unoptimised build that reuses the dependencies which the checkout has compiled. The
    /// `unpacked` packages stand in for published ones.
    fn cargo(&self, arguments: &str, unpacked: &[&str]) -> Command {
        let mut command = cargo(arguments);
        command.current_dir(self.0);
        for name in unpacked {
            let folder = format!("{name}-{VERSION}");
            command.arg("--config").arg(format!("patch.crates-io.{name}.path='{folder}'"));
        }
        for name in LIBRARIES {
            command.arg("--config").arg(format!("profile.dev.package.{name}.opt-level=0"));
        }
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        command.env("CARGO_BUILD_BUILD_DIR", root().join("target"));
        command.env("CARGO_TARGET_DIR", self.0.join("target"));
        command
    }

    fn install_and_infer(&self, name: &str, source: &[&str], unpacked: &[&str]) -> Result<()> {
        let prefix = self.0.join(name);
        let mut install = self.cargo("install --debug --locked", unpacked);
        run(install.args(source).arg("--root").arg(&prefix))?;
        let mut infer = Command::new(prefix.join("bin/bn"));
        infer.args(["infer", "--config"]).arg(root().join("examples/egfr.toml"));
        run(infer.current_dir(&prefix))?;
        ensure!(prefix.join("bn-run/report.html").is_file(), "bn {name} wrote no report");
        Ok(())
    }

    fn run_crate(&self, name: &str, dependencies: &[&str], main: &str) -> Result<()> {
        let folder = self.0.join(name);
        let mut manifest =
            format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n");
        manifest.extend(dependencies.iter().map(|name| format!("{name} = '{VERSION}'\n")));
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), main)?;
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        run(self.cargo("run", dependencies).arg("--manifest-path").arg(folder.join("Cargo.toml")))
    }
}
