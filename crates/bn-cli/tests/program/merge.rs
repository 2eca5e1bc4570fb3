use super::*;

const SAMPLE: &str = "--method gibbs --no-report";

#[test]
fn merged_runs_are_more_precise_and_can_be_asked_and_merged_again() {
    let bench = Bench::new();
    bench.run("infer t.csv --seed 4 --out exact", 0);
    for seed in 1..=3 {
        bench.write(&format!("{seed}.csv"), bench.bytes("t.csv"));
        bench.run(&format!("infer {seed}.csv {SAMPLE} --seed {seed} --out {seed}"), 0);
    }
    bench.run("merge 1 2 --out both", 0);
    bench.run("merge both 3 --out all", 0);
    assert_eq!(bench.summary("all")["seeds"], serde_json::json!([1, 2, 3]));
    let error = |dir| bench.summary(dir)["largest_mcse"].as_f64().unwrap();
    assert!(error("all") < error("1").max(error("2")).max(error("3")));
    let (merged, exact) = (bench.edges("all"), bench.edges("exact"));
    assert!(merged.iter().all(|(edge, probability)| (probability - exact[edge]).abs() < 0.03));
    bench.run("merge all exact --out mixed", 0);
    assert_eq!(bench.edges("mixed"), exact);
    bench.run("query all 'A ~> D'", 0);
    assert_mentions(&bench.run("resume all", 2), &["merged run"]);
    assert_mentions(&bench.run("merge all 2 --out twice", 2), &["seed 2"]);
    bench.run("merge 1 2 --precision 1e-9 --out strict", 3);
}

#[test]
fn other_models_and_repeated_seeds_are_refused() {
    let bench = Bench::new();
    bench.run(&format!("infer t.csv {SAMPLE} --out first"), 0);
    bench.write("short.csv", chain("A,B,C,D", 4, 79));
    bench.write("belief.toml", "belief = [{ kind = 'edges', likely = ['A -> B'] }]");
    bench.write("query.toml", "queries.q = 'A -> B'");
    for (flags, reason) in [
        ("t.csv --seed 1", "both used seed 1"),
        ("short.csv --seed 2", "differ in the data"),
        ("t.csv --seed 2 --score k2", "differ in the score"),
        ("t.csv --seed 2 --max-parents 1", "differ in the prior"),
        ("t.csv --seed 2 --config belief.toml", "differ in the beliefs"),
        ("t.csv --seed 2 --config query.toml", "differ in the queries"),
    ] {
        bench.run(&format!("infer {flags} --no-report --out second --force"), 0);
        assert_mentions(&bench.run("merge first second --out o", 2), &[reason]);
    }
    assert_mentions(&bench.run("merge first second --out ./first --force", 2), &["would replace"]);
    assert!(!bench.has("o"));
}
