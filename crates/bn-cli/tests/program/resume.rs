use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::*;

const SAMPLE: &str = "infer t.csv --method gibbs --threads 1 --no-report";

fn wait_for(bench: &Bench, name: &str, child: &mut Child) {
    while !bench.has(name) && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_micros(200));
    }
}

#[test]
fn a_run_killed_at_any_moment_resumes_to_the_same_bytes() {
    let (bench, mut rng) = (Bench::new(), rng(5));
    bench.write("t.csv", wide_chain(7, 40));
    let start = Instant::now();
    bench.run(&format!("{SAMPLE} --out whole"), 0);
    // The clock only spreads the kills over the run. Any moment must give the same result.
    let length = start.elapsed();
    let (mut kills, mut from_checkpoint) = (0, 0);
    while kills < 20 || from_checkpoint < 10 {
        let command = format!("{SAMPLE} --checkpoint-every 0.002 --out o");
        let mut child = bench.command(&command).spawn().unwrap();
        wait_for(&bench, ["o/model.bin", "o/checkpoint.bin"][kills % 2], &mut child);
        sleep(length.mul_f64(rng.random()));
        child.kill().unwrap();
        if !child.wait().unwrap().success() {
            kills += 1;
            from_checkpoint += usize::from(bench.has("o/checkpoint.bin"));
        }
        bench.run("resume o --threads 1", 0);
        assert_eq!(bench.text("o/edges.csv"), bench.text("whole/edges.csv"));
        fs::remove_dir_all(bench.path("o")).unwrap();
    }
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let bench = Bench::new();
    bench.run(&format!("{SAMPLE} --checkpoint-every 0 --out o"), 0);
    let whole = bench.text("o/edges.csv");
    let damages: [fn(&mut Vec<u8>); 2] = [|bytes| bytes.truncate(100), |bytes| bytes[200] ^= 1];
    for damage in damages {
        let mut bytes = bench.bytes("o/checkpoint.bin");
        damage(&mut bytes);
        bench.write("o/checkpoint.bin", bytes);
        assert_mentions(&bench.run("resume o", 0), &["the one before"]);
        assert_eq!(bench.text("o/edges.csv"), whole);
    }
    fs::remove_file(bench.path("o/checkpoint.bin")).unwrap();
    bench.write("o/checkpoint.previous.bin", "");
    assert_mentions(&bench.run("resume o", 2), &["checkpoint.previous.bin is damaged", "delete"]);
    fs::remove_file(bench.path("o/checkpoint.previous.bin")).unwrap();
    bench.run("resume o", 0);
    assert_eq!(bench.text("o/edges.csv"), whole);
}

#[test]
fn a_run_continues_to_a_tighter_precision() {
    let bench = Bench::new();
    bench.run("infer t.csv --method mc3 --precision 0.05 --no-report --out o", 0);
    let error = || bench.summary("o")["largest_mcse"].as_f64().unwrap();
    let tighter = error() / 2.0;
    bench.run(&format!("resume o --precision {tighter}"), 0);
    assert!(error() <= tighter);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_the_results_so_far() {
    let bench = Bench::new();
    for signal in ["INT", "TERM"] {
        let command = format!("{SAMPLE} --precision 1e-9 --checkpoint-every 0.01 --out {signal}");
        let mut child = bench.command(&command).spawn().unwrap();
        wait_for(&bench, &format!("{signal}/checkpoint.previous.bin"), &mut child);
        assert_mentions(&bench.run(&format!("resume {signal}"), 2), &["another bn process"]);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert_eq!(bench.summary(signal)["has_result"], true);
        bench.run(&format!("resume {signal} --precision 0.02"), 0);
    }
}
