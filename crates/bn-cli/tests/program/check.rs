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
fn a_direction_from_belief_has_its_probability_without_that_belief() {
    let bench = bench();
    let said = bench.run("infer --config c.toml --out run", 0);
    let flags = bench.rows("run/belief-edges.csv");
    let flag = flags.iter().find(|flag| flag["from"] == "A" && flag["to"] == "B").unwrap();
    assert_eq!([&flag["finding"], &flag["belief"]], ["direction from belief", "right"]);

    bench.write("off.toml", BELIEFS.replacen("strength = 20", "strength = 1", 1));
    assert_mentions(&bench.run("infer --config off.toml --out off", 0), &["Switched off"]);
    let off = bench.rows("off/edges.csv");
    let off = off.iter().find(|row| row["from"] == "A" && row["to"] == "B").unwrap();
    let [stated, actual] =
        [&flag["without_this_belief"], &off["probability"]].map(|p| p.parse::<f64>().unwrap());
    assert!((stated - actual).abs() < 1e-5, "{stated} against {actual}");
    assert_mentions(&said, &[&format!("{actual:.3} without it")]);
}

#[test]
fn a_belief_that_the_data_give_no_weight_is_not_overruled() {
    let bench = Bench::new();
    let belief = "{ kind = 'edges', unlikely = ['C -> D', 'D -> C'], strength = 'auto' }";
    bench.write("c.toml", format!("data.path = 't.csv'\nbelief = [{belief}]"));
    let said = bench.run("infer --config c.toml --out run", 0);
    let page = bench.text("run/report.html");
    for text in [&said, &page] {
        assert_mentions(text, &["No weight from the data: played no part"]);
        assert!(!text.contains("nlikely but present") && !text.contains("flatters"));
    }
    assert!(bench.rows("run/belief-edges.csv").is_empty());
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
    assert_mentions(
        &bench.run("resume cut --precision 0.05 --no-check", 0),
        &[&format!("chose strength {first}")],
    );
}

#[test]
fn the_full_check_sweeps_and_shuffles_and_is_kept() {
    let bench = bench();
    bench.run("infer --config c.toml --score bdeu --out run --no-check", 0);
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

#[test]
fn a_link_that_rests_on_one_row_is_not_stable() {
    let bench = Bench::new();
    // A and B are unrelated but for one far row. C follows D closely.
    let row = |at: usize| {
        let (a, b) = if at == 0 { (300, 300) } else { (at * 7 % 11, at * at % 13) };
        format!("{a}.5,{b}.5,{at}.5,{}.5\n", at + at % 3)
    };
    bench.write("t.csv", format!("A,B,C,D\n{}", String::from_iter((0..40).map(row))));
    bench.run("infer t.csv --score bge --out o", 0);
    let said = bench.run("check o --shuffles 0 --resamples 100", 0);
    assert_mentions(&said, &["do not hold up on resampled tables"]);
    assert_mentions(&bench.text("o/report.html"), &["Noise and stability", "<td>The link</td>"]);
    let rows = bench.rows("o/edges.csv");
    let stable = |from, to| {
        let row = rows.iter().find(|row| row["from"] == from && row["to"] == to).unwrap();
        row["stable"].parse::<f64>().unwrap()
    };
    assert!(stable("C", "D") + stable("D", "C") > 0.99);
    assert!((0.5..0.8).contains(&(stable("A", "B") + stable("B", "A"))));
}

#[test]
fn links_in_shuffled_columns_discredit_the_findings() {
    let bench = Bench::new();
    bench.run("infer t.csv --out sound", 0);
    assert!(!bench.run("check sound", 0).contains("cannot be trusted"));
    bench.write("c.toml", "belief = [{ kind = 'edges', likely = ['A -> *'], strength = 1e6 }]");
    bench.run("infer t.csv --config c.toml --out forced", 0);
    assert_mentions(&bench.run("check forced", 0), &["cannot be trusted"]);
    assert_mentions(&bench.text("forced/report.html"), &["cannot be trusted"]);
}
