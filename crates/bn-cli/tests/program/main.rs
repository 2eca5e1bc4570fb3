//! The `bn` binary, as a user runs it. All tables are simulated.

mod check;
mod config;
mod effects;
mod folder;
mod formats;
mod gaps;
mod infer;
mod merge;
mod query;
mod resume;
mod scores;
mod study;
mod tools;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

/// A working folder that starts with `t.csv`, a chain A -> B -> C -> D.
struct Bench(tempfile::TempDir);

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Binary columns, each a noisy copy of the one before.
fn chain(header: &str, columns: usize, rows: usize) -> String {
    let mut rng = rng(1);
    let mut row = || {
        let mut value = rng.random_bool(0.5);
        let cells = (0..columns).map(|_| {
            value ^= rng.random_bool(0.15);
            if value { "on" } else { "off" }
        });
        Vec::from_iter(cells).join(",") + "\n"
    };
    (0..rows).fold(format!("{header}\n"), |table, _| table + &row())
}

fn wide_chain(columns: usize, rows: usize) -> String {
    chain(&Vec::from_iter((0..columns).map(|at| format!("V{at}"))).join(","), columns, rows)
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

impl Bench {
    fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("t.csv", chain("A,B,C,D", 4, 80));
        bench
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    fn snapshot(&self, dir: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.path(dir)).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// `bn` with the words of a shell command.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bn"));
        command.args(shlex::split(words).unwrap()).current_dir(self.0.path());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The exit status, and standard output followed by standard error.
    fn outcome(&self, words: &str) -> (Option<i32>, String) {
        let output = self.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).output();
        let output = output.unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    #[track_caller]
    fn run(&self, words: &str, status: i32) -> String {
        let (code, text) = self.outcome(words);
        assert_eq!(code, Some(status), "bn {words}\n{text}");
        text
    }

    fn summary(&self, dir: &str) -> Value {
        serde_json::from_slice(&self.bytes(&format!("{dir}/summary.json"))).unwrap()
    }

    /// The rows of a CSV file, each by column name.
    fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The probability of each edge, by "from>to".
    fn edges(&self, dir: &str) -> BTreeMap<String, f64> {
        let mut reader = csv::Reader::from_path(self.path(dir).join("edges.csv")).unwrap();
        let rows = reader.records().map(Result::unwrap);
        rows.map(|row| (format!("{}>{}", &row[0], &row[1]), row[2].parse().unwrap())).collect()
    }
}
