//! The default score, on simulated tables of kinds that can mislead a score.

use super::*;

/// Runs one of the stored cases, and returns the folder of its results.
fn infer(bench: &Bench, case: &str, flags: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/scores").join(case);
    let input = if case.ends_with(".toml") { "--config" } else { "" };
    bench.run(&format!("infer {input} {path:?} {flags} --out {case} --force"), 0);
    case.into()
}

/// The links with at least this probability, each as its two ends in order.
fn links(bench: &Bench, dir: &str, least: f64) -> Vec<String> {
    let rows = bench.rows(&format!("{dir}/edges.csv")).into_iter();
    let likely = rows
        .filter(|row| row["from"] < row["to"] && row["adjacent"].parse::<f64>().unwrap() >= least);
    let mut links = Vec::from_iter(likely.map(|row| format!("{}-{}", row["from"], row["to"])));
    links.sort();
    links
}

#[test]
fn independent_columns_have_no_sure_link() {
    let bench = Bench::new();
    for case in ["skewed-pair", "skewed-mixed", "mostly-zeros", "many-levels", "few-rows-mixed"] {
        let dir = infer(&bench, &format!("{case}.csv"), "--no-report");
        assert_eq!(links(&bench, &dir, 0.9), [""; 0], "{case}");
    }
    let zeros = bench.summary("mostly-zeros.csv");
    assert!(
        zeros["data"]["variables"].as_array().unwrap().iter().all(|v| v["kind"] == "continuous")
    );
}

#[test]
fn plain_links_are_found_and_no_others() {
    let bench = Bench::new();
    let measures = ["bill_depth_mm", "bill_length_mm", "body_mass_g", "flipper_length_mm"];
    let factors = measures.map(|measure| format!("{measure}-sex {measure}-species")).join(" ");
    for (case, expected) in [
        ("likert-chain.csv", "A-B B-C C-D D-E E-F"),
        ("separated-groups.csv", "W-Z X-Z"),
        ("two-factors.csv", &factors),
    ] {
        let dir = infer(&bench, case, "--no-report");
        assert_eq!(links(&bench, &dir, 0.5).join(" "), expected, "{case}");
    }
    bench.write("categories.toml", "data.categorical = ['*']");
    let dir = infer(&bench, "likert-chain.csv", "--no-report --config categories.toml");
    assert_eq!(links(&bench, &dir, 0.5).join(" "), "A-B B-C C-D D-E E-F");
}

#[test]
fn the_value_that_was_forced_does_not_change_the_direction() {
    let bench = Bench::new();
    for score in ["mixed", "bge"] {
        for case in ["forced-3.toml", "forced-50.toml"] {
            let dir = infer(&bench, case, &format!("--score {score} --no-report"));
            assert!(bench.edges(&dir)["A>B"] > 0.98, "{score}, {case}");
        }
    }
}

#[test]
fn forcing_two_variables_together_compels_neither_direction() {
    let bench = Bench::new();
    let dir = infer(&bench, "joint.toml", "");
    for row in bench.rows(&format!("{dir}/edges.csv")) {
        assert!(row["probability"].starts_with("0.49") || row["probability"].starts_with("0.50"));
        assert_eq!(row["compelled"].parse::<f64>().unwrap(), 0.0);
    }
    for truth in ["A,B", "B,A"] {
        bench.write("truth.csv", format!("from,to\n{truth}\n"));
        bench.run(&format!("compare {dir} truth.csv"), 0);
        assert_eq!(bench.rows(&format!("{dir}/comparison.csv"))[0]["consensus_class_shd"], "0");
    }
}
