//! The check of beliefs in `bn infer`, and `bn check`.

use crate::{Bench, assert_mentions, wide_chain};

const BELIEFS: &str = r#"
data.path = "t.csv"
queries.reach = "A ~> D"
belief = [
  { name = "right", kind = "edges", likely = ["A -> B"], strength = 20 },
  { name = "=wrong", kind = "edges", unlikely = ["C -> D", "D -> C"], weights = { "C -> D" = 0.5 }, strength = 20 },
]"#;

fn bench() -> Bench {
    let bench = Bench::new();
    bench.write("c.toml", BELIEFS);
    bench
}

#[test]
fn a_run_checks_its_beliefs_without_changing_its_answer() {
    let bench = bench();
    let text = bench.run("infer --config c.toml --out run", 0);
    assert_mentions(&text, &["log Bayes factor", "unlikely but present", "direction from belief"]);
    let beliefs = bench.rows("run/beliefs.csv");
    let evidence = |row: usize| beliefs[row]["log_bayes_factor"].parse::<f64>().unwrap();
    assert!(evidence(0) > 0.0 && evidence(1) < -1.0, "{beliefs:?}");
    assert_eq!(beliefs[1]["name"], "'=wrong");
    assert_eq!(bench.rows("run/belief-edges.csv")[0]["from"], "C");
    assert_mentions(&bench.text("run/report.html"), &["Check of beliefs"]);

    bench.run("infer --config c.toml --out plain --no-check", 0);
    assert_eq!(bench.edges("run"), bench.edges("plain"));
    assert!(!bench.has("plain/beliefs.csv"));
}

#[test]
fn a_run_with_no_score_gives_the_prior_column() {
    let bench = bench();
    bench.run("infer --config c.toml --out run", 0);
    assert_mentions(
        &bench.run("infer --config c.toml --out prior --score none", 0),
        &["Prior only"],
    );
    for (run, prior) in bench.rows("run/edges.csv").iter().zip(bench.rows("prior/edges.csv")) {
        assert_eq!(run["prior"], prior["probability"]);
    }
    bench.run("check prior", 2);
}

#[test]
fn an_automatic_strength_is_recorded_and_shared_by_all_seeds() {
    let bench = Bench::new();
    bench.write("t.csv", wide_chain(7, 30));
    let belief = "belief = [{ kind = 'in-degree', limit = 1, strength = 'auto' }]";
    bench.write("c.toml", format!("data.path = 't.csv'\nprior.base = 'flat'\n{belief}"));
    for seed in 1..=2 {
        let words = format!(
            "infer --config c.toml --precision 0.05 --no-check --no-report --seed {seed} --out s{seed}"
        );
        assert_mentions(&bench.run(&words, 0), &["chose strength"]);
    }
    let [first, second] = ["s1/config.toml", "s2/config.toml"].map(|name| {
        let config: toml::Value = toml::from_str(&bench.text(name)).unwrap();
        config["belief"][0]["strength"].as_float().unwrap()
    });
    assert!(first > 1.0 && first == second, "{first} and {second}");
    assert_eq!(bench.summary("s1")["fitted_beliefs"], serde_json::json!(["in-degree"]));
    bench.run("report s1", 0);
    assert_mentions(&bench.text("s1/report.html"), &["flatters its Bayes factor"]);

    bench.run("infer --config c.toml --max-time 1e-9 --out cut", 3);
    assert_mentions(&bench.run("resume cut", 2), &["ran out of time", "longer `--max-time`"]);
}

#[test]
fn the_full_check_sweeps_and_shuffles_and_is_kept() {
    let bench = bench();
    bench.run("infer --config c.toml --out run --no-check", 0);
    assert_mentions(&bench.run("check run --shuffles 3", 0), &["right at strength", "shuffled"]);
    let sweep = bench.rows("run/sweep.csv");
    let edge = sweep.iter().filter(|row| row["belief"] == "right" && row["name"] == "A -> B");
    let values = Vec::from_iter(edge.map(|row| row["value"].parse::<f64>().unwrap()));
    assert!(values.len() == 8 && values.is_sorted() && values[7] > 0.99, "{values:?}");
    let shuffled = bench.rows("run/shuffled.csv");
    let noise = shuffled.iter().map(|row| row["expected_edges"].parse::<f64>().unwrap());
    assert!(shuffled.len() == 3 && noise.sum::<f64>() / 3.0 < 1.5, "{shuffled:?}");

    let checked = bench.snapshot("run");
    bench.run("report run", 0);
    assert_mentions(&bench.run("check run --max-time 1e-9", 3), &["earlier check stands"]);
    assert_eq!(bench.snapshot("run"), checked);
}
