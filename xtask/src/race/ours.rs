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

pub fn climb(bn: &Path, case: &Case, seed: u64, limit: f64) -> Result<Ladder> {
    let nodes: HashMap<&str, usize> = case.names.iter().map(String::as_str).zip(0..).collect();
    Ladder::climb(case, limit, |budget| {
        let scratch = tempfile::tempdir()?;
        let out = scratch.path().join("run");
        let model =
            format!("--score {} --base-prior fair --max-parents {}", case.score, case.max_parents);
        let run = format!("--threads 1 --no-report --max-time {budget} --seed {seed}");
        let mut command = Command::new(bn);
        command
            .arg("infer")
            .arg(&case.table)
            .args(model.split(' '))
            .args(run.split(' '))
            .arg("--out")
            .arg(&out);
        let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        ensure!(matches!(ended.status.code(), Some(0 | 3)), "{command:?} failed");
        let mut probabilities = vec![0.0; nodes.len().pow(2)];
        for row in csv::Reader::from_path(out.join("edges.csv"))?.records() {
            let row = row?;
            probabilities[nodes[&row[0]] * nodes.len() + nodes[&row[1]]] = row[2].parse()?;
        }
        Ok(((ended.rusage.utime + ended.rusage.stime).as_secs_f64(), case.error(probabilities)))
    })
}
