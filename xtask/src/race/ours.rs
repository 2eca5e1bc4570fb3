//! Running `bn` as a user would, once for each budget.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::{Case, Ladder};

/// Builds the optimised program, which lands beside this one.
pub fn build() -> Result<PathBuf> {
    crate::workspace::build()?;
    Ok(std::env::current_exe()?.with_file_name(format!("bn{}", std::env::consts::EXE_SUFFIX)))
}

/// One run of `bn infer` on one thread.
pub struct Run {
    pub cpu_seconds: f64,
    pub converged: bool,
    /// Laid out like the reference, and all 0 if the run had no result.
    pub probabilities: Vec<f64>,
    pub worst_mcse: f64,
}

pub fn climb(bn: &Path, case: &Case, seed: u64, limit: f64) -> Result<Ladder> {
    Ladder::climb(case, limit, |budget| {
        let run = run(bn, case, seed, budget)?;
        Ok((run.cpu_seconds, case.error(run.probabilities)))
    })
}

pub fn run(bn: &Path, case: &Case, seed: u64, max_time: f64) -> Result<Run> {
    let scratch = tempfile::tempdir()?;
    let out = scratch.path().join("run");
    let flags =
        format!("{} --threads 1 --no-report --max-time {max_time} --seed {seed}", case.model());
    let mut command = Command::new(bn);
    command.arg("infer").arg(&case.table).args(flags.split(' ')).arg("--out").arg(&out);
    let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(matches!(ended.status.code(), Some(0 | 3)), "{command:?} failed");
    let mut run = Run {
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        converged: ended.status.success(),
        probabilities: vec![0.0; case.variables().pow(2)],
        worst_mcse: f64::INFINITY,
    };
    if out.join("edges.csv").exists() {
        let nodes: HashMap<&str, usize> = case.names.iter().map(String::as_str).zip(0..).collect();
        run.worst_mcse = 0.0;
        for row in csv::Reader::from_path(out.join("edges.csv"))?.records() {
            let row = row?;
            run.probabilities[nodes[&row[0]] * nodes.len() + nodes[&row[1]]] = row[2].parse()?;
            run.worst_mcse = run.worst_mcse.max(row[3].parse()?);
        }
    }
    Ok(run)
}
