//! Each kind of experiment, on its own config made smaller.

use std::fmt::Write;

use bn_mcmc::Generator;
use rand::{RngExt, SeedableRng};

use super::*;

/// Runs `configs/NAME.toml` with each pair's first text replaced by its second.
fn run_edited(name: &str, edits: &[(&str, &str)], data: Option<&str>) -> Result<Files> {
    let path = &configs()?[name];
    let mut text = fs::read_to_string(path)?;
    for (old, new) in edits {
        assert!(text.contains(old), "{name}.toml lacks {old:?}");
        text = text.replace(old, new);
    }
    let folder = tempfile::tempdir()?;
    let file = data.map(|content| {
        let file = folder.path().join("data.txt");
        fs::write(&file, content).unwrap();
        file
    });
    results(&text, path, file)
}

/// Runs a simulated experiment twice, and checks the labels and that only `timed` files differ.
fn run_twice(name: &str, edits: &[(&str, &str)], timed: &[&str]) -> Files {
    let [first, second] = [(); 2].map(|()| run_edited(name, edits, None).unwrap());
    for (file, content) in &first.0 {
        assert!(timed.contains(&file.as_str()) || *content == second.0[file], "{file} differs");
        let label = if file.ends_with(".csv") { ",simulated\n" } else { "Simulated data" };
        assert!(first.text(file).contains(label), "{file} has no label");
        let numbers = file.replace(".svg", ".csv");
        assert!(first.0.contains_key(&numbers), "{file} has no numbers");
    }
    first
}

fn failure(name: &str, edits: &[(&str, &str)], data: Option<&str>) -> String {
    format!("{:#}", run_edited(name, edits, data).err().expect("it should fail"))
}

impl Files {
    fn text(&self, file: &str) -> &str {
        str::from_utf8(&self.0[file]).unwrap()
    }

    /// The number under `column` in the first row that starts with the fields of `key`.
    fn number(&self, file: &str, key: &[&str], column: &str) -> f64 {
        let mut reader = csv::Reader::from_reader(&self.0[file][..]);
        let column = reader.headers().unwrap().iter().position(|name| name == column).unwrap();
        let mut rows = reader.records().map(Result::unwrap);
        let row = rows.find(|row| row.iter().take(key.len()).eq(key.iter().copied())).unwrap();
        row[column].parse().unwrap()
    }
}

const SHORT_RUNS: (&str, &str) = ("short_iterations = 20_000", "short_iterations = 200");
const SHORT_PROTEOMIC: [(&str, &str); 3] =
    [("500_000", "4_000"), ("burn_in = 5_000", "burn_in = 1_000"), SHORT_RUNS];

#[test]
fn synthetic_finds_that_the_prior_helps_and_flags_a_false_belief() {
    let edits = [
        ("100_000", "10_000"),
        ("tables = 100", "tables = 2"),
        ("max_parents = 4\n", ""),
        ("base = \"flat\"", "base = \"flat\"\nmax_parents = 2"),
        SHORT_RUNS,
    ];
    let files = run_twice("synthetic", &edits, &[]);
    let distance =
        |prior| files.number("medians.csv", &["Mean squared Frobenius distance", prior], "Exact");
    assert!(distance("Full") < distance("Flat"));
    let path = |prior| files.number("path.csv", &[prior], "Exact");
    assert!(path("Mis-specified") < path("Full"));
    assert_eq!(files.number("path.csv", &["Flat"], "Paper"), 0.79);
    assert_eq!(files.number("check.csv", &["RAS -> ERK is likely", "false"], "Flags"), 2.0);
    assert_eq!(files.text("check.csv").matches(",false,").count(), 3);
}

#[test]
fn proteomic_priors_make_the_graphs_sparser() {
    let files = run_twice("proteomic", &SHORT_PROTEOMIC, &[]);
    let edges = |prior| files.number("summary.csv", &[prior], "Mean edges");
    assert!(edges("Informative, sparse") < edges("Informative"));
    assert!(edges("Informative") < edges("Flat"));
}

#[test]
fn ccle_takes_the_breast_lines_of_a_table_with_an_empty_first_header() {
    let rng = &mut Generator::seed_from_u64(1);
    let mut table = ",Akt,C-Raf_pS338,ERK2_Caution,MAPK_pT202_Y204,MEK1,p53,PKC-alpha".to_owned();
    for line in 0..30 {
        write!(table, "\nLINE{line}_{}", if line < 20 { "BREAST" } else { "LUNG" }).unwrap();
        (0..7).for_each(|_| write!(table, ",{:.4}", rng.random_range(-1.0..1.0)).unwrap());
    }
    let files = run_edited("proteomic-ccle", &SHORT_PROTEOMIC, Some(&table)).unwrap();
    assert!(files.text("report.html").contains("20 rows of 6 variables"));
    assert!(!files.text("report.html").contains("Simulated"));
    assert!(files.number("edges.csv", &["MEK1", "C-Raf_pS338"], "Informative") < 0.05);
}

#[test]
fn tempering_shows_the_posterior_concentrate() {
    let edits = [("4_000_000", "5_000"), ("runs = 8", "runs = 2"), ("rows = 1000", "rows = 200")];
    let timed = ["summary.csv", "roc.csv", "roc.svg", "report.html"];
    let files = run_twice("tempering", &edits, &timed);
    let graphs = |rows| files.number("concentration-summary.csv", &[rows], "Graphs that hold 95%");
    assert!(graphs("200") < graphs("10") && graphs("10") < graphs("5"));
    let total = files.number("concentration.csv", &["5", "543"], "Cumulative probability");
    assert!((total - 1.0).abs() < 1e-9);
    assert!(files.number("summary.csv", &["Exact"], "ROC area") > 0.9);
}

#[test]
fn dynamic_samplers_approach_the_exact_answer() {
    let edits = [
        ("5_000_000", "100_000"),
        ("runs = 4", "runs = 1"),
        ("max_parents = 4", "max_parents = 1"),
    ];
    let files = run_twice("dynamic", &edits, &[]);
    for sampler in ["MC3", "Tempered to 2"] {
        let error = |file| files.number(file, &[sampler], "Normalised sum difference");
        assert!(error("summary.csv") < error("progress.csv"));
    }
}

#[test]
fn modelling_interventions_settles_a_direction() {
    // Akt copies Erk, except in the rows that force one of the two.
    let rng = &mut Generator::seed_from_u64(1);
    let mut table = "Raf Mek Plcg PIP2 PIP3 Erk Akt PKA PKC P38 Jnk INT".to_owned();
    for forced in [0, 6, 7].into_iter().cycle().take(300) {
        let mut cells = [(); 11].map(|()| rng.random_range(1..=3));
        if forced != 7 {
            cells[6] = cells[5];
        }
        write!(table, "\n{} {forced}", cells.map(|cell| cell.to_string()).join(" ")).unwrap();
    }
    let [files, again] = [(); 2].map(|()| run_edited("sachs", &[], Some(&table)).unwrap());
    assert_eq!(files.text("networks.csv"), again.text("networks.csv"));
    let edge = |analysis| files.number("networks.csv", &["Erk", "Akt"], analysis);
    assert!((edge("Interventions ignored, no belief") - 0.5).abs() < 0.05);
    assert!(edge("Interventions ignored, with the belief") > 0.95);
    assert!(edge("Interventions modelled, no belief") > 0.95);
}

#[test]
fn mistakes_are_named() {
    assert!(failure("sachs", &[], None).contains("bnlearn.com"));
    assert!(failure("proteomic-ccle", &[], None).contains("DepMap"));
    assert!(failure("synthetic", &[], Some("A,B\n")).contains("takes no data file"));
    for (old, new, cause) in [
        ("seed = 1", "sead = 1", "unknown field `sead`"),
        ("burn_in", "burnin", "unknown field `burnin`"),
        ("[classes]", "[clases]", "unknown field `clases`"),
        ("burn_in = 5_000", "burn_in = 500_000", "less than `iterations`"),
        ("[\"P1\", \"P2\"]", "[\"P9\"]", "no [[belief]] is named \"P9\""),
        ("-> ERK2", "-> ERK3", "ERK3"),
    ] {
        let message = failure("proteomic", &[(old, new)], None);
        assert!(message.contains(cause), "{message}");
    }
}
