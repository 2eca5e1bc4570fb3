use std::io::Read;

use super::*;

#[test]
fn a_table_alone_is_a_whole_analysis_in_a_fresh_folder() {
    let bench = Bench::new();
    assert_mentions(&bench.run("infer t.csv", 0), &["80 rows of 4 variables", "exact"]);
    bench.run("infer t.csv", 0);
    let (summary, edges) = (bench.summary("bn-run"), bench.edges("bn-run-2"));
    assert_eq!((&summary["method"], &summary["converged"]), (&"exact".into(), &true.into()));
    assert_eq!((&summary["rows"], &summary["variables"][3]), (&80.into(), &"D".into()));
    assert_eq!(edges.len(), 12);
    assert!(edges["A>B"] + edges["B>A"] > 0.95 && edges["A>D"] + edges["D>A"] < 0.2);
}

#[test]
fn threads_change_no_byte() {
    let bench = Bench::new();
    bench.write("t.csv", wide_chain(8, 60));
    for method in ["exact", "gibbs", "mc3"] {
        let [one, three] = [1, 3].map(|threads| {
            let flags = format!("--method {method} --threads {threads} --precision 0.03");
            bench.run(&format!("infer t.csv {flags} --out o --force"), 0);
            ["edges.csv", "summary.json", "draws.csv.gz"].map(|f| bench.bytes(&format!("o/{f}")))
        });
        assert!(one == three, "{method}");
    }
}

#[test]
fn an_unfinished_run_names_its_doubts_and_a_command_that_finishes_it() {
    let bench = Bench::new();
    let said = bench.run("infer t.csv --method mc3 --iterations 200 --out \"it's $x\"", 3);
    assert_mentions(&said, &["Edges in doubt: ", " -> "]);
    assert_eq!(bench.summary("it's $x")["converged"], false);
    assert_mentions(&bench.text("it's $x/report.html"), &["Unfinished"]);
    bench.run(said.split_once("Continue with: bn ").unwrap().1, 0);
    assert_eq!(bench.summary("it's $x")["converged"], true);
}

#[test]
fn an_exact_sum_that_is_cut_short_is_no_result() {
    let bench = Bench::new();
    let said = bench.run("infer t.csv --method exact --max-time 1e-9 --out o", 3);
    assert_mentions(&said, &["no result", "exact sum"]);
    assert!(bench.edges("o").is_empty() && bench.summary("o")["largest_mcse"].is_null());
    assert_mentions(&bench.run("query o 'A -> B'", 2), &["no result yet"]);
    bench.run("resume o", 0);
    let exact = bench.edges("o");
    bench.run("resume o --max-time 1e-9", 0);
    assert_eq!(bench.edges("o"), exact);
}

#[test]
fn the_exact_method_says_why_it_cannot() {
    let bench = Bench::new();
    bench.write("t.csv", wide_chain(40, 30));
    assert_mentions(&bench.run("infer t.csv --method exact", 2), &["too many variables"]);
    assert!(!bench.has("bn-run"));
}

#[test]
fn a_constant_column_stays_in_the_outputs_and_changes_nothing() {
    let bench = Bench::new();
    bench.run("infer t.csv --out plain", 0);
    let cell = |row: usize| if row == 0 { "K" } else { ["7", "NA", "7", "", "7"][row % 5] };
    let table = bench.text("t.csv");
    let lines = table.lines().enumerate().map(|(row, line)| format!("{},{line}\n", cell(row)));
    bench.write("k.csv", String::from_iter(lines));
    bench.write("c.toml", "prior.forbid = ['K -> A']\nqueries.k = 'K ~> B'");
    assert_mentions(&bench.run("infer k.csv --config c.toml --out o", 0), &["constant", "\"K\""]);
    let (with, without): (BTreeMap<_, _>, BTreeMap<_, _>) =
        bench.edges("o").into_iter().partition(|(edge, _)| edge.contains('K'));
    assert_eq!(without, bench.edges("plain"));
    assert_eq!(Vec::from_iter(with.into_values()), [0.0; 8]);
    assert_mentions(&bench.text("o/queries.csv"), &["k,K ~> B,0.000000000"]);
    assert!(bench.text("o/matrix.csv").starts_with("from,K,A,"));
    assert!(!bench.text("o/graphs.csv").contains('K'));
}

#[test]
fn a_required_edge_is_certain_and_the_others_are_still_found() {
    let bench = Bench::new();
    bench.write("t.csv", wide_chain(7, 200));
    bench.write("c.toml", "prior.require = ['V0 -> V6']");
    for method in ["exact", "gibbs"] {
        bench.run(&format!("infer t.csv --config c.toml --method {method} --out {method}"), 0);
        let edges = bench.edges(method);
        assert_eq!(edges["V0>V6"], 1.0);
        assert!(edges["V2>V3"] + edges["V3>V2"] > 0.95);
    }
}

#[test]
fn odd_tables_give_a_result_or_a_clear_error() {
    let bench = Bench::new();
    let twins = (0..30).map(|row| format!("{row}.5,{row}.5,{}.25\n", row * row % 7));
    bench.write("t.csv", format!("A,B,C\n{}", String::from_iter(twins)));
    assert_mentions(&bench.run("infer t.csv --out twins", 0), &["collinear"]);
    assert!(bench.edges("twins").values().all(|probability| probability.is_finite()));

    bench.write("t.csv", chain("A", 1, 10));
    for method in ["exact", "gibbs", "mc3"] {
        bench.run(&format!("infer t.csv --method {method} --max-time 20 --out {method}"), 0);
        assert!(bench.edges(method).is_empty());
    }
    for (table, said) in [("A,B\nx,y\n", "1 usable row"), ("A,B\n", "0 usable rows"), ("", "empty")]
    {
        bench.write("t.csv", table);
        assert_mentions(&bench.run("infer t.csv", 2), &[said]);
    }
}

#[test]
fn five_parents_of_twenty_levels_are_no_burden() {
    let (bench, mut rng) = (Bench::new(), rng(2));
    let mut row = || [(); 6].map(|()| format!("l{}", rng.random_range(0..20))).join(",") + "\n";
    bench.write("t.csv", (0..50).fold("A,B,C,D,E,F\n".to_owned(), |table, _| table + &row()));
    bench.write("c.toml", "prior.require = ['* -> F']");
    bench.run("infer t.csv --config c.toml --out o", 0);
    assert_eq!(bench.edges("o")["E>F"], 1.0);
}

#[test]
fn awkward_names_work_everywhere_and_stay_text() {
    let bench = Bench::new();
    bench.write("t.csv", chain("<script>,\"a\"\"b\",=1+1,p38 α/β (x&y),12,\u{1b}[2J", 6, 150));
    let config = r#"
        belief = [{ kind = "edges", likely = ["=1+1 -> p38 α/β (x&y)"] }]
        queries."=q" = '"=1+1" -- "p38 α/β (x&y)" and 12 -- "p38 α/β (x&y)"'
    "#;
    bench.write("c.toml", config);
    assert!(!bench.run("infer t.csv --config c.toml --method gibbs --out o", 0).contains('\u{1b}'));
    assert_mentions(&bench.run(r#"query o "'a\"b' -- '<script>'""#, 0), &["= 1.0000"]);
    assert_eq!(bench.summary("o")["variables"][2], "=1+1");
    assert_mentions(&bench.text("o/report.html"), &["&lt;script&gt;"]);
    assert_mentions(&bench.text("o/consensus.dot"), &[r#""a\"b""#]);
    for (path, mut bytes) in bench.snapshot("o") {
        match path.extension().unwrap().to_str().unwrap() {
            "svg" | "graphml" => {
                let text = String::from_utf8(bytes).unwrap();
                let document = roxmltree::Document::parse(&text).unwrap();
                assert!(!document.descendants().any(|node| node.has_tag_name("script")));
            }
            kind @ ("csv" | "gz") => {
                if kind == "gz" {
                    let packed = std::mem::take(&mut bytes);
                    flate2::read::GzDecoder::new(&*packed).read_to_end(&mut bytes).unwrap();
                }
                let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&*bytes);
                let is_text =
                    |row: csv::StringRecord| !row.iter().any(|cell| cell.starts_with('='));
                assert!(reader.records().map(Result::unwrap).all(is_text), "{path:?}");
            }
            _ => {}
        }
    }
}

#[test]
fn the_report_can_be_written_later_and_without_the_table() {
    let bench = Bench::new();
    bench.run("infer t.csv --out whole", 0);
    let table = fs::File::open(bench.path("t.csv")).unwrap();
    assert!(bench.command("infer - --no-report --out o").stdin(table).status().unwrap().success());
    assert!(!bench.has("o/report.html"));
    bench.run("report o", 0);
    for name in ["edges.csv", "network.svg", "graphs.csv"] {
        assert_eq!(bench.text(&format!("o/{name}")), bench.text(&format!("whole/{name}")));
    }
}

#[test]
fn a_closed_pipe_loses_nothing() {
    let bench = Bench::new();
    let (_, writer) = std::io::pipe().unwrap();
    assert!(bench.command("infer t.csv --out o").stdout(writer).status().unwrap().success());
    assert_eq!(bench.summary("o")["converged"], true);
}

#[test]
fn a_variable_that_is_adjusted_for_is_no_part_of_the_findings() {
    let bench = Bench::new();
    bench.write("t.csv", chain("A,B,C,D", 4, 400));
    bench.write("c.toml", "prior.adjust_for = ['B']");
    let said = bench.run("infer t.csv --config c.toml --out o", 0) + &bench.run("check o", 0);
    assert!(!said.contains("B ->"));
    let edges = bench.edges("o");
    assert!(
        edges.len() == 6 && edges["A>C"] + edges["C>A"] < 0.5 && edges["C>D"] + edges["D>C"] > 0.9
    );
    assert_eq!(bench.summary("o")["adjusted_for"], serde_json::json!(["B"]));
    assert!(bench.rows("o/graphs.csv").iter().all(|row| row["from"] != "B"));
}
