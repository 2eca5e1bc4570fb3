use super::*;

fn ask(bench: &Bench, words: &str) -> Value {
    serde_json::from_str(&bench.run(&format!("query {words} --json"), 0)).unwrap()
}

#[test]
fn sampled_answers_and_odds_agree_with_exact_ones() {
    let bench = Bench::new();
    bench.run("infer t.csv --no-report --out exact", 0);
    bench.run("infer t.csv --no-report --method gibbs --out gibbs", 0);
    let number = |value: &Value| value.as_f64().unwrap();
    let edge = ask(&bench, "exact 'A -> B'");
    assert!((number(&edge["probability"]) - bench.edges("exact")["A>B"]).abs() < 1e-9);

    let [exact, sampled] =
        ["exact", "gibbs"].map(|dir| ask(&bench, &format!("{dir} 'A ~> D' --over 'B -> A'")));
    assert_eq!(exact["mcse"], 0.0);
    let difference = number(&sampled["probability"]) - number(&exact["probability"]);
    assert!(difference.abs() < 4.0 * number(&sampled["mcse"]));
    let odds = number(&exact["odds"]["estimate"]);
    assert!(
        (odds * number(&exact["over"]["probability"]) - number(&exact["probability"])).abs() < 1e-9
    );
    let (lower, upper) = (number(&sampled["odds"]["lower"]), number(&sampled["odds"]["upper"]));
    assert!((odds - (lower + upper) / 2.0).abs() < upper - lower);
}

#[test]
fn odds_over_what_was_never_drawn_are_a_bound() {
    let bench = Bench::new();
    bench.run("infer t.csv --no-report --method gibbs --out o", 0);
    let never = "'A -> B -> A'";
    assert_mentions(&bench.run(&format!("query o 'A -- B' --over {never}"), 0), &["at least"]);
    assert_mentions(&bench.run(&format!("query o {never} --over 'A -- B'"), 0), &["at most"]);
    assert_mentions(&bench.run(&format!("query o {never} --over {never}"), 0), &["unknown"]);
    assert_mentions(&bench.run("query o 'Aa -> B'", 2), &["did you mean \"A\""]);
}

#[test]
fn an_unfinished_run_answers_with_a_warning() {
    let bench = Bench::new();
    bench.run("infer t.csv --no-report --method mc3 --iterations 200 --out o", 3);
    assert_mentions(&bench.run("query o 'A -> B'", 3), &["P(A -> B) = ", "bn resume o"]);
}
