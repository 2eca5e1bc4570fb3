use super::*;

/// Age raises the dose, and both change the weight: by 2 for each unit of dose, and by -1 a year.
fn trial(rows: usize, slope: f64) -> String {
    let mut rng = rng(2);
    let mut noise = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
    let row = |at| {
        let age = 50.0 + 5.0 * noise();
        let dose = 0.4 * age + 2.0 * noise();
        format!("p{at},{age:.3},{dose:.3},{:.3}\n", 90.0 + slope * dose - age + 2.0 * noise())
    };
    format!("id,age,dose,weight\n{}", String::from_iter((0..rows).map(row)))
}

const ORDERED: &str = "prior.tiers = [['age'], ['dose'], ['weight']]\n";

fn bench_with_trial(config: &str) -> Bench {
    let bench = Bench::new();
    bench.write("trial.csv", trial(500, 2.0));
    bench.write("c.toml", config);
    bench.run("infer trial.csv --config c.toml --out o", 0);
    bench
}

fn ask(bench: &Bench, words: &str) -> Value {
    let text = bench.run(&format!("effect {words} --json"), 0);
    serde_json::from_str(text.lines().next().unwrap()).unwrap()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn an_effect_is_adjusted_repeatable_and_in_the_report() {
    let bench =
        bench_with_trial(&format!("{ORDERED}[[effect]]\ncause = 'dose'\noutcome = 'weight'"));
    let effect = ask(&bench, "o dose weight --from 19 --to 22");
    let [lower, upper] = ["lower", "upper"].map(|key| effect[key].as_f64().unwrap());
    assert!(4.5 < lower && lower < 6.0 && 6.0 < upper && upper < 7.5, "{effect}");
    assert_eq!(effect["probability_nonzero"], 1.0);
    assert_eq!(effect["adjustment_sets"][0]["variables"][0], "age");
    assert_eq!(effect, ask(&bench, "o dose weight --from 19 --to 22 --threads 1"));
    assert_mentions(&bench.run("effect o dose weight", 0), &["quartiles", "the mean of weight"]);
    assert_eq!(ask(&bench, "o dose")[1]["outcome"], "age");
    assert_mentions(&bench.text("o/effects.svg"), &["dose on weight"]);

    let edges = bench.rows("o/edges.csv");
    let sign = |from: &str| {
        number(&edges.iter().find(|e| e["from"] == from && e["to"] == "weight").unwrap()["sign"])
    };
    assert!(sign("dose") > 0.99 && sign("age") < -0.99);
    assert_mentions(&bench.text("o/consensus.dot"), &["activation", "inhibition"]);
}

#[test]
fn an_undecided_direction_shows_both_cases() {
    let bench = Bench::new();
    bench.run("infer t.csv --no-report --out o", 0);
    let text = bench.run("effect o B C", 0);
    assert_mentions(
        &text,
        &["B set to on in place of off", "B acts on C", "C acts on B", "undecided"],
    );
    let [on, off] = ["on", "off"]
        .map(|level| ask(&bench, &format!("o B C --level {level}"))["mean"].as_f64().unwrap());
    assert!(on > 0.1 && (on + off).abs() < 1e-9);
}

#[test]
fn bad_questions_are_refused_with_the_reason() {
    let bench = bench_with_trial("");
    bench.run("infer t.csv --no-report --out levels", 0);
    bench.run("infer t.csv --no-report --score none --out prior", 0);
    bench.run("score t.csv --jkl s.jkl", 0);
    bench.run("infer s.jkl --out listed", 0);
    bench.write("bad.toml", "[[effect]]\ncause = 'dos'");
    bench.write("word.csv", "age,dose\n50,much\n");
    for (words, reason) in [
        ("effect o dos weight", "did you mean \"dose\""),
        ("effect o dose dose", "both"),
        ("effect o dose weight --from 1 --to 1.0", "both 1"),
        ("effect o dose weight --to nan", "not a number"),
        ("effect o dose weight --level 1", "no levels"),
        ("effect o dose weight --steps 2", "time courses"),
        ("effect levels A B --to maybe", "\"off\", \"on\""),
        ("effect prior A B", "prior alone"),
        ("effect listed 0 1", "parameters"),
        ("infer trial.csv --config bad.toml", "bad.toml"),
        ("export o --format bif", "\"age\" is a measurement"),
        ("predict o t.csv --out p.csv", "none of the run's variables"),
        ("predict o word.csv --out p.csv", "much"),
        ("predict o trial.csv --out t.csv", "exists already"),
        ("compare o levels", "fewer than two"),
    ] {
        assert_mentions(&bench.run(words, 2), &[reason]);
    }
    assert!(!bench.has("p.csv"));
}

#[test]
fn predictions_fill_gaps_and_keep_everything_else() {
    for config in ["", "data.log = ['weight']", "score.kind = 'bge'"] {
        let bench = bench_with_trial(config);
        bench.write("new.csv", "id,Dose,age,weight\n007,22,50,\n=1+1,22,50,84\n");
        assert_mentions(
            &bench.run("predict o new.csv --out p.csv", 0),
            &["filled: 1", "scored: 5"],
        );
        let rows = bench.rows("p.csv");
        assert_eq!([&rows[0]["id"], &rows[1]["id"], &rows[1]["weight_sd"]], ["007", "'=1+1", ""]);
        assert!((number(&rows[0]["weight"]) - 84.0).abs() < 1.0, "{rows:?}");
        assert!((number(&rows[0]["weight_sd"]) - 2.0).abs() < 0.5, "{rows:?}");
        // The rows differ by the density of a normal of deviation 2 at its mean.
        let density =
            (number(&rows[1]["log_likelihood"]) - number(&rows[0]["log_likelihood"])).exp();
        assert!((density - 0.2).abs() < 0.05, "{density}");
    }
    let bench = Bench::new();
    bench.run("infer t.csv --no-report --out o", 0);
    bench.write("new.csv", "A,C\non,on\n");
    bench.run("predict o new.csv --out p.csv", 0);
    let row = &bench.rows("p.csv")[0];
    assert!(row["B"] == "on" && number(&row["B_probability"]) > 0.9, "{row:?}");
}

#[test]
fn a_time_course_has_effects_predictions_and_exports() {
    let bench = Bench::new();
    bench.write("n.sif", "A 1 B\nB 1 C\n");
    bench.run("simulate n.sif --rows 100 --times 5 --out course.csv", 0);
    bench.run("infer --config course.toml --out o", 0);
    let [soon, later] = [1, 2]
        .map(|steps| ask(&bench, &format!("o A C --steps {steps}"))["mean"].as_f64().unwrap());
    assert!(soon.abs() < 0.02 && (later - 0.36).abs() < 0.1, "{soon} {later}");
    assert_mentions(&bench.run("predict o course.csv --out p.csv", 0), &["scored: 1200"]);
    assert_mentions(&bench.run("export o --format bnlearn", 0), &["[B_1|A_0]", "[A_0]"]);
    assert_mentions(&bench.run("export o --format bif", 0), &["( C_1 | B_0 )"]);
}

#[test]
fn exports_hold_the_best_graph_under_names_that_suit_them() {
    let bench = Bench::new();
    bench.write("odd.csv", "a:b,\"say \"\"c\"\"\"\nx,no\nx,no\nx,yes\ny,yes\n");
    bench.write("c.toml", "score.kind = 'k2'\nprior.require = ['\"a:b\" -> say*']");
    bench.run("infer odd.csv --config c.toml --no-report --out o", 0);
    assert_mentions(
        &bench.run("export o --format bnlearn", 0),
        &["[a_b][say \"c\"|a_b]", "a:b as a_b"],
    );
    assert_mentions(&bench.run("export o --format dagitty", 0), &[r#""a:b" -> "say \"c\"""#]);
    bench.run("export o --format bif --out n.bif", 0);
    assert_mentions(&bench.text("n.bif"), &["( say__c_ | a_b )", "(x) 0.6, 0.4;"]);
    bench.run("simulate n.bif", 0);

    bench.run("infer t.csv --out chain", 0);
    bench.run("export chain --format bif --out chain.bif", 0);
    let from_file = bench.run("score t.csv --graph chain.bif", 0);
    assert_eq!(bench.run("score t.csv --graph chain", 0), from_file);
    assert_eq!(bench.run("score --graph chain", 0), from_file);
}

#[test]
fn two_runs_differ_in_the_edge_that_only_one_table_has() {
    let bench = bench_with_trial(ORDERED);
    bench.write("placebo.csv", trial(500, 0.0));
    bench.run("infer placebo.csv --config c.toml --out p", 0);
    let text = bench.run("compare o p", 0);
    assert_mentions(&text, &["errors: 1", "dose -> weight"]);
    let first = &bench.rows("o/differences.csv")[0];
    assert!(first["from"] == "dose" && number(&first["difference"]) < -0.8, "{first:?}");
    assert_mentions(&bench.text("o/differences.svg"), &["Probability in p"]);
    assert_eq!(bench.run("compare o p/edges.csv", 0), text);
    bench.write("copy.csv", bench.bytes("p/edges.csv"));
    assert_mentions(&bench.run("compare o copy.csv", 2), &["no true network"]);
}
