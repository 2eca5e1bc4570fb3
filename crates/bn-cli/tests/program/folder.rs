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

/// The stored runs, on simulated data, stand for those that users have kept: never write them again.
#[test]
fn runs_of_every_released_format_open_whole() {
    let bench = Bench::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/format-1");
    for run in ["checked", "unfinished"] {
        for file in fs::read_dir(stored.join(run)).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            bench.write(&format!("{run}/{name}"), fs::read(file.path()).unwrap());
        }
    }
    let (edges, beliefs) = (bench.text("checked/edges.csv"), bench.text("checked/beliefs.csv"));
    bench.run("report checked", 0);
    assert_eq!(
        (bench.text("checked/edges.csv"), bench.text("checked/beliefs.csv")),
        (edges, beliefs)
    );
    assert!(bench.has("checked/sweep.csv"));

    assert!(!bench.run("resume unfinished", 0).contains("damaged"));
    let (resumed, exact) = (bench.edges("unfinished"), bench.edges("checked"));
    assert!(resumed.iter().all(|(edge, probability)| (probability - exact[edge]).abs() < 0.05));
}
