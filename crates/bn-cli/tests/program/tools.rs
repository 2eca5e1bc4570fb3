//! `bn init`, `schema`, `completions`, `score`, `simulate` and `compare`.

use crate::{Bench, assert_mentions, chain};

const TRUTH: &str = "from,to\nA,B\nB,C\nC,D\n";

#[test]
fn a_new_config_runs_as_written_and_with_every_example_on() {
    let bench = Bench::new();
    bench.write("odd name.csv", chain("p38 α,\"a\"\"b\",inputs,x\\y", 4, 40));
    bench.write("configs/other", "");
    bench.run("init 'odd name.csv' --out configs/c.toml", 0);
    bench.run("infer --config configs/c.toml --no-report", 0);

    bench.run("init 'odd name.csv'", 0);
    let written = bench.text("bn.toml");
    assert_mentions(&bench.run("init t.csv", 2), &["exists already"]);
    assert_eq!(bench.text("bn.toml"), written);
    let switched_on = written.replace("\n#  ", "\n").replace("\n# ", "\n## ").replace("\n#", "\n");
    bench.write("on.toml", switched_on);
    assert_mentions(&bench.run("infer --config on.toml", 0), &["known edges", "influence"]);
}

#[test]
fn the_shipped_schema_is_current() {
    let shipped = include_str!("../../config.schema.json");
    assert!(Bench::new().run("schema", 0) == shipped, "run `bn schema > config.schema.json`");
}

#[test]
fn completions_know_the_commands() {
    assert_mentions(&Bench::new().run("completions bash", 0), &["simulate", "--max-parents"]);
}

#[test]
fn equivalent_graphs_score_the_same_and_a_cycle_is_refused() {
    let bench = Bench::new();
    let total = |edges: &str| {
        bench.write("g.csv", edges);
        let text = bench.run("score t.csv --graph g.csv", 0);
        let row = text.lines().find_map(|line| line.strip_prefix(",,")).unwrap().to_owned();
        row.split(',').next().unwrap().parse::<f64>().unwrap()
    };
    assert!((total(TRUTH) - total("from,to\nB,A\nC,B\nD,C\n")).abs() < 1e-9);
    assert!(total(TRUTH) > total("from,to\nA,B\n") + 10.0);
    bench.write("g.csv", format!("{TRUTH}D,A\n"));
    assert_mentions(&bench.run("score t.csv --graph g.csv", 2), &["closes a cycle"]);
}

#[test]
fn local_scores_give_the_table_s_answer_with_the_prior_counted_once() {
    let bench = Bench::new();
    bench.run("infer t.csv --max-parents 2 --out table", 0);
    bench.run("score t.csv --max-parents 2 --names --jkl plain.jkl", 0);
    bench.run("score t.csv --max-parents 2 --names --jkl prior.jkl --with-prior", 0);
    assert_mentions(&bench.run("infer plain.jkl --out plain", 0), &["counted twice"]);
    assert!(!bench.run("infer prior.jkl --base-prior flat --out prior", 0).contains("twice"));
    bench.run("check prior", 0);
    for (edge, expected) in bench.edges("table") {
        for dir in ["plain", "prior"] {
            assert!((bench.edges(dir)[&edge] - expected).abs() < 1e-9, "{dir}: {edge}");
        }
    }
    bench.run("score t.csv --jkl plain.jkl", 2);
    bench.write("bad.jkl", "2\n0 1\n-1 1 1\n1 1\n-1 0\n");
    assert_mentions(&bench.run("infer bad.jkl", 2), &["node 0", "no parents"]);
}

#[test]
fn a_simulated_network_is_labelled_and_recovered() {
    let bench = Bench::new();
    bench.write("g.csv", "from,to\nA,C\nB,C\nC,D\n");
    bench.run("simulate g.csv --rows 1000", 0);
    bench.run("simulate g.csv --rows 1000 --out again.csv", 0);
    assert_eq!(bench.text("simulated.csv"), bench.text("again.csv"));
    bench.run("simulate g.csv --seed 2", 2);
    assert_mentions(&bench.run("infer --config simulated.toml --out run", 0), &["Simulated data"]);
    bench.run("compare run g.csv", 0);
    let found = &bench.rows("run/comparison.csv")[0];
    assert_eq!([&found["roc_area"], &found["best_graph_class_shd"]], ["1.0000", "0"]);
    assert_mentions(&bench.text("run/roc.svg"), &["Simulated data"]);

    bench.run("simulate g.csv --model gaussian --slope 0.5 --times 5 --out course.csv", 0);
    bench.run("infer --config course.toml --out course", 0);
    assert_eq!(bench.summary("course")["dynamic"], true);
}

#[test]
fn classes_forgive_a_direction_that_data_cannot_tell() {
    let bench = Bench::new();
    bench.write("c.toml", "data.path = 't.csv'\nprior.require = ['D -> C', 'C -> B', 'B -> A']");
    bench.run("infer --config c.toml --out run", 0);
    bench.write("g.csv", format!("{TRUTH}D,elsewhere\n"));
    assert_mentions(&bench.run("compare run g.csv", 0), &["left out 1"]);
    let found = &bench.rows("run/comparison.csv")[0];
    assert_eq!([&found["consensus_shd"], &found["consensus_class_shd"]], ["3", "0"]);

    bench.write("g.csv", format!("{TRUTH}D,A\n"));
    assert_mentions(&bench.run("compare run g.csv", 0), &["undefined"]);
}

#[test]
fn completions_offer_the_choices_of_a_setting() {
    let script = Bench::new().run("completions bash", 0);
    assert_mentions(&script, &["bdeu k2 bge regression mixed none", "auto exact gibbs mc3"]);
}
