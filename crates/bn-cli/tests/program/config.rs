use bn_analysis::{Config, Model};

use super::*;

#[test]
fn mistakes_point_at_their_line() {
    let belief = "[[belief]]\nkind = 'scale-free'\n[[belief]]\nkind = 'edges'\n";
    let cases: [(&str, &str, usize, &[&str]); 20] = [
        ("", "[belief]\nkind = 'scale-free'", 1, &["[[belief]]"]),
        ("", "[sampler]\nprecison = 0.1", 2, &["did you mean `precision`"]),
        ("", "\n[priors]", 2, &["did you mean `prior`"]),
        ("", "[score]\nkind = 'bdue'", 2, &["did you mean `bdeu`"]),
        ("", "[score]\nkind = 'k2'\ness = -1", 3, &["`ess` must be"]),
        ("", "[sampler]\nseed = 2\nchains = 1", 3, &["`chains` must be"]),
        ("", "[data]\ncolumns = [\n'A',\n'Bb']", 4, &["did you mean \"B\""]),
        ("", "[classes]\nx = ['A']\ny = ['Z*']", 3, &["matches no variable"]),
        ("", "[queries]\na = 'A -> B'\nb = 'A ->'", 3, &["expected"]),
        ("", "[prior]\nrequire = ['A -> B', 'B -> A']", 2, &["cycle"]),
        ("", "[prior]\nforbid = ['* -> B']\nrequire = ['A -> B']", 3, &["and forbidden"]),
        ("", "[prior]\nmax_parents = 1\nrequire = ['* -> B']", 3, &["`C -> B`", "`max_parents`"]),
        ("", "\n\nx = ", 3, &[]),
        (belief, "likely = [\n'A -> B',\n'A -> Cc']", 7, &["did you mean \"C\""]),
        (belief, "likley = ['A -> B']", 5, &["did you mean `likely`"]),
        (belief, "likely = 'A -> B'", 5, &["square brackets"]),
        (belief, "likely = ['A -> B']\nstrenght = 2", 6, &["did you mean `strength`"]),
        (belief, "likely = ['A -> B']\nstrength = 0.5", 6, &["at least 1"]),
        (belief, "file = { path = 'n.csv', wieght = 'w' }", 5, &["did you mean `weight`"]),
        (belief, "file = 'absent.csv'", 5, &["absent.csv"]),
    ];
    let bench = Bench::new();
    for (start, rest, line, parts) in cases {
        bench.write("c.toml", format!("{start}{rest}"));
        let said = bench.run("infer t.csv --config c.toml", 2);
        assert_mentions(&said, &[&format!("c.toml:{line}:")]);
        assert_mentions(&said, parts);
    }
    assert_mentions(&bench.run("infer c.toml", 2), &["--config c.toml"]);
    assert!(!bench.has("bn-run"));
}

#[test]
fn flags_override_the_config_and_take_their_own_blame() {
    let bench = Bench::new();
    let config = "data.path = 'absent.csv'\nprior = { expected_edges = 2, max_parents = 0 }\n\
                  sampler = { method = 'mc3', precision = 0.2, proposal_strength = 4 }";
    bench.write("c.toml", config);
    let flags = "--base-prior flat --max-parents 2 --method exact";
    bench.run(&format!("infer t.csv --config c.toml {flags} --out with"), 0);
    bench.run(&format!("infer t.csv {flags} --out without"), 0);
    assert_eq!(bench.edges("with"), bench.edges("without"));
    assert!(!bench.run("infer t.csv --config c.toml --precision 0", 2).contains("c.toml"));
}

#[test]
fn a_chosen_score_decides_what_integers_are() {
    let bench = Bench::new();
    let rows = (0..40).map(|row| format!("{},{}\n", row % 2, row * 37 % 23));
    bench.write("t.csv", format!("A,B\n{}", String::from_iter(rows)));
    bench.write("c.toml", "data.median_split = true");
    assert_mentions(&bench.run("infer t.csv --score bge", 0), &["(continuous)"]);
    assert_mentions(&bench.run("infer t.csv --score k2", 0), &["2 to 23 levels"]);
    let split = bench.run("infer t.csv --score k2 --config c.toml", 0);
    assert_mentions(&split, &["categorical, 2 levels"]);
}

const FULL: &str = r#"
[data]
path = "../t.csv"
levels = { A = ["on", "off", "half"] }
[score]
ess = 2
[classes]
top = ["A", "B"]
all = ["top", "C", "D"]
[prior]
expected_edges = 3
require = ["A -> B"]
[[belief]]
kind = "network"
file = { path = "n.csv", undirected = false, names = { gene = ["D"] } }
strength = 20
[[belief]]
kind = "edges"
unlikely = ["all -> top"]
weights = { "B -> C" = 2.5 }
[[belief]]
kind = "in-degree"
limit = 1
[queries]
z = "D -> C"
a = "top ~> D"
[sampler]
seed = 18446744073709551615
temperatures = [1, 2]
method = "exact"
"#;

fn with_network() -> Bench {
    let bench = Bench::new();
    bench.write("in/n.csv", "from,to\ngene,C\nX,Y\n");
    bench
}

#[test]
fn the_resolved_config_repeats_the_run_and_the_folder_needs_no_source() {
    let bench = with_network();
    bench.write("in/c.toml", FULL);
    assert_mentions(&bench.run("infer --config in/c.toml --out o", 0), &["1 of 2 edges matched"]);
    let queries = bench.text("o/queries.csv");
    assert!(queries.starts_with("name,expression,probability,mcse\nz,D -> C,"), "{queries}");
    bench.run("infer --config o/config.toml --out again", 0);
    fs::remove_dir_all(bench.path("in")).unwrap();
    fs::remove_file(bench.path("t.csv")).unwrap();
    bench.run("resume o", 0);
    assert_eq!(bench.text("o/edges.csv"), bench.text("again/edges.csv"));
}

#[test]
fn no_config_causes_a_panic() {
    const PIECES: [&str; 20] = [
        "",
        "\"",
        "'",
        "[",
        "]",
        "\n",
        "\r\n",
        "α",
        "\t",
        "\0",
        "nan",
        "inf",
        "-1",
        "1e308",
        "0",
        "\"*\"",
        "[]",
        "{}",
        "\"`\"",
        "9223372036854775807",
    ];
    let (bench, mut rng, mut accepted) = (with_network(), rng(3), 0);
    let words = Vec::from_iter(FULL.split_inclusive([' ', '\n']));
    for _ in 0..1000 {
        let mut text = Vec::from_iter(words.iter().map(|&word| word.to_owned()));
        for _ in 0..rng.random_range(1..3) {
            let at = rng.random_range(0..words.len());
            let source = if rng.random_bool(0.7) { &PIECES[..] } else { &words[..] };
            let piece = source[rng.random_range(0..source.len())].trim_end_matches(' ');
            text[at] = format!("{piece}{}", &words[at][words[at].len() - 1..]);
        }
        let config = Config::parse(&text.concat(), &bench.path("in/c.toml"));
        if let Ok(Ok(model)) = config.map(Model::load) {
            let resolved = model.config.to_toml();
            assert_eq!(Config::parse(&resolved, "c".as_ref()).unwrap().to_toml(), resolved);
            accepted += 1;
        }
    }
    assert!((10..900).contains(&accepted), "{accepted}");
}
