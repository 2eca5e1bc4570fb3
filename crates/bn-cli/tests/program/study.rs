//! A study as it is run: several files, counts, tiers and a batch to adjust for.

use std::collections::BTreeMap;

use rand::RngExt;

use crate::{Bench, assert_mentions, rng};

/// The edges of the prior alone, under a config.
fn prior(bench: &Bench, table: &str, config: &str) -> BTreeMap<String, f64> {
    bench.write("prior.toml", config);
    bench.run(&format!("infer {table} --config prior.toml --score none --out p --force"), 0);
    bench.edges("p")
}

#[test]
fn adjusting_for_the_file_removes_a_link_that_the_batches_make() {
    let (bench, rng) = (Bench::new(), &mut rng(3));
    for (day, shift) in [0.0, 3.0, 1.5].into_iter().enumerate() {
        let mut table = String::from("A,B,C\n");
        for _ in 0..100 {
            let [a, b, noise] = [(); 3].map(|()| (0..4).map(|_| rng.random::<f64>()).sum::<f64>());
            table += &format!("{},{},{}\n", a + shift, b + shift, b + noise);
        }
        bench.write(&format!("days/{day}.csv"), table);
    }
    let link = |run: &str, [a, b]: [&str; 2]| {
        let edges = bench.edges(run);
        edges[&format!("{a}>{b}")] + edges[&format!("{b}>{a}")]
    };
    bench.run("infer 'days/*.csv' --out pooled", 0);
    assert!(link("pooled", ["A", "B"]) > 0.9);
    let config = "[data]\npath = 'days/*.csv'\nfile_column = 'day'\n[prior]\nadjust_for = ['day']";
    bench.write("days.toml", config);
    bench.run("infer --config days.toml --max-parents 1 --out adjusted", 0);
    assert!(link("adjusted", ["A", "B"]) < 0.5 && link("adjusted", ["B", "C"]) > 0.9);
}

#[test]
fn adjusted_parents_leave_the_prior_of_the_others_as_it_is() {
    let bench = Bench::new();
    for settings in [
        "max_parents = 1\nforbid = ['* -> B']",
        "base = 'fair'\n[[belief]]\nkind = 'in-degree'\nlimit = 1\nstrength = 9",
        "[[belief]]\nkind = 'scale-free'\nstrength = 9",
    ] {
        let without = prior(&bench, "t.csv", &format!("data.exclude = ['A']\n[prior]\n{settings}"));
        let adjusted = prior(&bench, "t.csv", &format!("[prior]\nadjust_for = ['A']\n{settings}"));
        for (edge, probability) in without {
            assert!((adjusted[&edge] - probability).abs() < 1e-4, "{edge} under {settings}");
        }
    }
}

#[test]
fn no_edge_leads_to_an_earlier_tier() {
    let bench = Bench::new();
    let tiers = prior(&bench, "t.csv", "prior.tiers = [['A', 'B'], ['*'], ['D']]");
    let forbidden = "prior.forbid = ['C -> A', 'C -> B', 'D -> *']";
    assert_eq!(tiers, prior(&bench, "t.csv", forbidden));
}

#[test]
fn a_prior_that_cannot_hold_is_refused_at_its_line() {
    let bench = Bench::new();
    bench.write("k.csv", "A,B,K\nx,u,1\ny,u,1\nx,v,1\n");
    for (settings, cause) in [
        ("require = ['K -> A']", "`K -> A` is required, but a constant column"),
        ("require = ['B -> A']\ntiers = [['A'], ['B']]", "`tiers` rules it out"),
        ("require = ['B -> A']\nadjust_for = ['A']", "`adjust_for` rules it out"),
        ("tiers = [['A'], ['A', 'B']]", "\"A\" is in two tiers"),
        ("adjust_for = ['batch']", "no variable or class is named \"batch\""),
        ("adjust_for = ['*']", "covers every variable"),
    ] {
        bench.write("c.toml", format!("[prior]\n{settings}"));
        assert_mentions(&bench.run("infer k.csv --config c.toml", 2), &[cause, "c.toml:2:"]);
    }
}

#[test]
fn counts_give_the_result_of_the_cases_written_out() {
    let bench = Bench::new();
    let rows = [("x,u", 9), ("x,v", 2), ("y,u", 3), ("y,v", 7)];
    let long = String::from_iter(rows.map(|(row, cases)| format!("{row}\n").repeat(cases)));
    bench.write("long.csv", format!("A,B\n{long}"));
    let short = String::from_iter(rows.map(|(row, cases)| format!("{row},{cases}\n")));
    bench.write("short.csv", format!("A,B,Freq\n{short}"));
    bench.write("c.toml", "data.counts = 'Freq'");
    assert_mentions(&bench.run("infer short.csv", 2), &["counts = \"Freq\""]);
    bench.run("infer short.csv --config c.toml --out short", 0);
    bench.run("infer long.csv --out long", 0);
    assert_eq!(bench.edges("short"), bench.edges("long"));
}

#[test]
fn a_network_counts_by_its_probabilities_under_names_from_a_file() {
    let bench = Bench::new();
    bench.write("in/net.csv", "from,to,prob\ng1,g2,0.9\ng3,g4,0.1\n");
    bench.write("in/panel.csv", "gene,antibody\ng1,A\ng2,B\ng3,C\ng4,D\n");
    for kind in ["edges", "network"] {
        let file = "file = { path = 'net.csv', names = 'panel.csv' }";
        bench.write("in/c.toml", format!("[[belief]]\nkind = '{kind}'\nstrength = 10\n{file}"));
        bench.run(&format!("infer t.csv --config in/c.toml --score none --out {kind}"), 0);
        let edges = bench.edges(kind);
        assert!(edges["A>B"] > 2.0 * edges["C>D"] && edges["C>D"] > edges["D>C"], "{edges:?}");
    }
}

#[test]
fn init_takes_a_table_with_gaps() {
    let bench = Bench::new();
    bench.write("gaps.csv", "A,B\n0.5,\n,x\n1.5,y\n2.25,x\n");
    assert_mentions(&bench.run("init gaps.csv", 0), &["4 rows", "2 missing cells"]);
}
