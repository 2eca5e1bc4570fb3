//! The stored runs, on simulated data, stand for those that users have kept: never write them again.

use super::*;

const FINISHED: [&str; 9] =
    ["checked", "exact", "sampled", "tempered", "merged", "dynamic", "listed", "mixed", "forced"];
/// Their scores have been replaced.
const FORMER: [&str; 3] = ["mixed", "mixed-unfinished", "forced"];

fn bench_with(format: &str) -> Bench {
    let bench = Bench::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program").join(format);
    for run in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        for file in fs::read_dir(run.path()).unwrap().map(Result::unwrap) {
            let name = Path::new(&run.file_name()).join(file.file_name());
            bench.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
    }
    bench
}

/// Writes the report again, and finds every number that the stored tables and query hold.
fn assert_opens_whole(bench: &Bench, run: &str) {
    let tables = ["edges", "queries", "beliefs", "sweep", "shuffled"];
    let tables = tables.map(|name| format!("{run}/{name}.csv"));
    let tables = tables.iter().filter(|name| bench.has(name)).map(|name| (name, bench.rows(name)));
    let tables = Vec::from_iter(tables);
    let said = bench.run(&format!("report {run}"), 0);
    assert_eq!(said.contains("earlier definition"), FORMER.contains(&run), "{run}");
    assert!(bench.has(&format!("{run}/report.html")));
    for (name, before) in tables {
        let after = bench.rows(name);
        assert_eq!(before.len(), after.len(), "{name}");
        for (before, after) in before.iter().zip(after) {
            let kept = |(key, value): (&String, &String)| value.is_empty() || after[key] == *value;
            assert!(before.iter().all(kept), "{name}: {before:?} became {after:?}");
        }
    }
    if bench.has(&format!("{run}/query.json")) {
        let json =
            |text: &str| serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap();
        let before = json(&bench.text(&format!("{run}/query.json")));
        let after = json(&bench.run(&format!("query {run} {} --json", before["expression"]), 0));
        // Under a former score, the answer comes from the stored draws.
        let allowed =
            if FORMER.contains(&run) { 4.0 * after["mcse"].as_f64().unwrap() } else { 1e-9 };
        let [before, after] = [before, after].map(|reply| reply["probability"].as_f64().unwrap());
        assert!((before - after).abs() <= allowed, "{run}: {before} became {after}");
    }
}

#[test]
fn finished_runs_of_format_1_open_whole_before_and_after_they_are_written_to() {
    let bench = bench_with("format-1");
    bench.write("exact/roc.csv", "mine");
    for run in FINISHED.into_iter().chain(FINISHED) {
        assert_opens_whole(&bench, run);
    }
    assert!(bench.has("checked/sweep.csv") && bench.has("exact/sweep-6.svg"));
    assert_eq!(bench.text("exact/roc.csv"), "mine");
    assert!(bench.summary("tempered")["diagnostics"]["tempering"]["round_trips"].is_number());
}

#[test]
fn unfinished_runs_of_format_1_resume_under_their_own_score() {
    let bench = bench_with("format-1");
    assert!(!bench.run("resume unfinished", 0).contains("warning"));
    let (resumed, exact) = (bench.edges("unfinished"), bench.edges("checked"));
    assert!(resumed.iter().all(|(edge, probability)| (probability - exact[edge]).abs() < 0.05));
    assert_eq!(bench.summary("unfinished")["score"], "bdeu");

    bench.run("resume tempered --precision 0.02", 0);
    assert_mentions(&bench.run("resume cut-short", 0), &["chose strength 778.8008"]);
    let (resumed, exact) = (bench.edges("cut-short"), bench.edges("exact"));
    assert!(resumed.iter().all(|(edge, probability)| (probability - exact[edge]).abs() < 1e-9));
}

#[test]
fn scoring_a_run_of_a_former_score_again_says_so() {
    let bench = bench_with("format-1");
    assert_mentions(&bench.run("check mixed", 0), &["uses the present one", "earlier definition"]);
    let said = bench.run("resume mixed-unfinished --iterations 1000000", 0);
    assert!(said.contains("uses the present one") && !said.contains("earlier definition"));
    assert_eq!(bench.summary("mixed-unfinished")["former_score"], false);
}

#[test]
fn force_replaces_a_run_of_format_1() {
    let bench = bench_with("format-1");
    bench.run("infer t.csv --no-report --out exact --force", 0);
    let left = Vec::from_iter(
        bench.snapshot("exact").into_keys().map(|path| path.file_name().unwrap().to_owned()),
    );
    let run = [
        "bn.files",
        "bn.lock",
        "config.toml",
        "edges.csv",
        "model.bin",
        "posterior.bin",
        "queries.csv",
    ];
    assert_eq!(left, [&run[..], &["query.json", "summary.json"]].concat());
}

#[test]
fn runs_of_format_2_open_whole_and_resume() {
    let bench = bench_with("format-2");
    for run in ["exact", "gaps", "exact", "gaps"] {
        assert_opens_whole(&bench, run);
    }
    bench.run("resume unfinished --iterations 1000000 --no-check", 0);
    let (resumed, whole) = (bench.edges("unfinished"), bench.edges("gaps"));
    assert!(resumed.iter().all(|(edge, probability)| (probability - whole[edge]).abs() < 0.1));
}
