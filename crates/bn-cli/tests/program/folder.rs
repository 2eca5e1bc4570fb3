use super::*;

#[test]
fn an_earlier_run_is_replaced_only_by_force_and_good_input() {
    let bench = Bench::new();
    bench.run("infer t.csv --method gibbs --out o", 0);
    bench.write("o/notes.txt", "mine");
    let before = bench.snapshot("o");
    assert_mentions(&bench.run("infer t.csv --out o", 2), &["not empty", "--force"]);
    bench.run("infer absent.csv --out o --force", 2);
    bench.run("infer t.csv --score bge --out o --force", 2);
    bench.run("resume o --precision 7", 2);
    assert!(bench.snapshot("o") == before);

    bench.run("infer t.csv --out o --force --no-report", 0);
    assert!(bench.has("o/notes.txt") && !bench.has("o/report.html"));
    assert!(!bench.has("o/checkpoint.bin"));
}

#[test]
fn force_leaves_other_peoples_files_alone() {
    let bench = Bench::new();
    bench.write("mine/edges.csv", "mine");
    let before = bench.snapshot("mine");
    assert_mentions(&bench.run("infer t.csv --out mine --force", 2), &["not part of a run"]);
    assert_mentions(&bench.run("resume mine", 2), &["not a run folder"]);
    assert_mentions(&bench.run("infer t.csv --out t.csv --force", 2), &["is a file"]);
    assert!(bench.snapshot("mine") == before);
}

#[test]
fn two_runs_cannot_write_to_one_folder() {
    let bench = Bench::new();
    bench.run("infer t.csv --out o", 0);
    let before = bench.snapshot("o");
    let lock = fs::File::open(bench.path("o/bn.lock")).unwrap();
    lock.lock().unwrap();
    for command in ["infer t.csv --out o --force", "resume o", "report o"] {
        assert_mentions(&bench.run(command, 2), &["another bn process"]);
    }
    bench.run("query o 'A -> B'", 0);
    assert!(bench.snapshot("o") == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error_and_loses_nothing() {
    let bench = Bench::new();
    bench.run("infer t.csv --method gibbs --iterations 30 --out o", 3);
    let before = bench.snapshot("o");
    std::os::unix::fs::symlink("/dev/full", bench.path("o/bn.partial")).unwrap();
    assert_mentions(&bench.run("resume o", 1), &["cannot write", "No space left"]);
    assert!(bench.snapshot("o") == before);
    bench.run("resume o", 0);
}

#[test]
fn no_run_file_causes_a_panic_or_a_wrong_answer() {
    let (bench, mut rng) = (Bench::new(), rng(4));
    bench.run("infer t.csv --method gibbs --no-report --out o", 0);
    bench.write("other.csv", wide_chain(6, 30));
    bench.run("infer other.csv --method gibbs --no-report --out other", 0);
    let files = ["model.bin", "posterior.bin", "checkpoint.bin"];
    for (name, command) in files.into_iter().zip(["report o", "query o 'A -> B'", "resume o"]) {
        let path = format!("o/{name}");
        let good = bench.bytes(&path);
        let foreign = [bench.bytes(&format!("other/{name}")), Vec::new()];
        let damaged = (0..12).map(|round| {
            let (mut bytes, at) = (good.clone(), rng.random_range(0..good.len()));
            match round % 2 {
                0 => bytes.truncate(at),
                _ => bytes[at] ^= 1 << rng.random_range(0..8),
            }
            bytes
        });
        for bytes in damaged.chain(foreign) {
            bench.write(&path, bytes);
            assert_mentions(&bench.run(command, 2), &["is damaged"]);
        }
        bench.write(&path, good);
    }
}

#[test]
fn a_users_files_are_never_deleted_or_replaced() {
    let bench = Bench::new();
    bench.write("truth.csv", "from,to\nA,B\n");
    bench.run("infer t.csv --method gibbs --out o", 0);
    let mine = ["o/sweep-final-figure.svg", "o/roc.csv", "o/beliefs.csv", "o/comparison.csv"];
    mine.iter().for_each(|name| bench.write(name, "from,to\nB,C\n"));
    for command in ["report o", "resume o", "check o", "infer t.csv --out o --force"] {
        bench.run(command, 0);
    }
    let before = bench.snapshot("o");
    bench.write("c.toml", "belief = [{ kind = 'edges', likely = ['A -> B'] }]");
    for (command, clash) in [
        ("compare o o/comparison.csv", "comparison.csv"),
        ("compare o truth.csv", "comparison.csv"),
        ("infer t.csv --config c.toml --out o --force", "beliefs.csv"),
    ] {
        assert_mentions(&bench.run(command, 2), &[clash, "not part of a run"]);
        assert!(bench.snapshot("o") == before, "{command}");
    }
    assert!(mine.iter().all(|name| bench.text(name) == "from,to\nB,C\n"));
}

#[test]
fn an_edited_file_is_the_users() {
    let bench = Bench::new();
    bench.run("infer t.csv --out o", 0);
    let config = bench.text("o/config.toml") + "# mine\n";
    bench.write("o/config.toml", &config);
    bench.run("resume o", 0);
    bench.run("infer --config o/config.toml --out o --force", 0);
    bench.write("o/network.svg", "<svg>for the paper</svg>");
    assert_mentions(&bench.run("report o", 2), &["network.svg", "edited"]);
    bench.run("infer t.csv --out o --force --no-report", 0);
    assert_eq!(bench.text("o/network.svg"), "<svg>for the paper</svg>");
    assert_eq!(bench.text("o/config.toml"), config);
}

#[test]
fn force_keeps_the_old_results_until_there_are_new_ones() {
    let bench = Bench::new();
    bench.run("infer t.csv --out o", 0);
    let edges = bench.text("o/edges.csv");
    #[cfg(target_os = "linux")]
    {
        let before = bench.snapshot("o");
        std::os::unix::fs::symlink("/dev/full", bench.path("o/bn.partial")).unwrap();
        bench.run("infer t.csv --score k2 --out o --force", 1);
        assert!(bench.snapshot("o") == before);
    }
    bench.run("infer t.csv --score k2 --max-time 1e-9 --out o --force", 3);
    assert_eq!(bench.text("o/edges.csv"), edges);
    bench.run("query o 'A -> B'", 0);

    bench.run("resume o", 0);
    assert!(bench.summary("o")["score"] == "k2" && !bench.has("o/bn.next"));
}

#[test]
fn a_replacement_that_is_killed_half_way_is_finished_by_the_next_command() {
    let bench = Bench::new();
    bench.run("infer t.csv --method gibbs --out o", 0);
    bench.run("infer t.csv --score k2 --no-report --out new", 0);
    let answer = bench.run("query new 'A -> B'", 0);
    fs::remove_file(bench.path("new/bn.lock")).unwrap();
    fs::rename(bench.path("new/model.bin"), bench.path("o/model.bin")).unwrap();
    fs::rename(bench.path("new"), bench.path("o/bn.ready")).unwrap();
    assert_eq!(bench.run("query o 'A -> B'", 0), answer);
    assert!(!bench.has("o/checkpoint.bin") && !bench.has("o/report.html"));
}
