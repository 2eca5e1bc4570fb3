//! Every command on a table with missing cells.

use super::*;

/// The chain, in which every row lacks one cell.
fn bench() -> Bench {
    let bench = Bench::new();
    let table = chain("A,B,C,D", 4, 160);
    let lines = table.lines().enumerate().map(|(row, line)| {
        let cells = line.split(',').enumerate();
        Vec::from_iter(cells.map(|(at, cell)| if row > 0 && at == row % 4 { "" } else { cell }))
            .join(",")
            + "\n"
    });
    bench.write("t.csv", String::from_iter(lines));
    bench
}

#[test]
fn a_table_with_no_complete_row_is_a_whole_analysis() {
    let bench = bench();
    bench.write("c.toml", "belief = [{ kind = 'edges', likely = ['A -> B'] }]");
    let infer = "infer t.csv --config c.toml --precision 0.04";
    assert_mentions(
        &bench.run(&format!("{infer} --out first"), 0),
        &["160 rows", "160 missing cells"],
    );
    let edges = bench.edges("first");
    assert!(edges["B>C"] + edges["C>B"] > 0.9 && edges["A>D"] + edges["D>A"] < 0.5);

    bench.run(&format!("{infer} --seed 2 --iterations 20 --out second"), 3);
    bench.run("resume second --no-check", 0);
    bench.run("merge first second --out both", 0);
    bench.run("query both 'A ~> D'", 0);
    bench.run("effect both A B", 0);
    bench.run("check both --shuffles 1 --resamples 2", 0);
    bench.run("init t.csv", 0);
}

#[test]
fn what_needs_complete_rows_names_the_setting() {
    let bench = bench();
    bench.write("hot.toml", "sampler.temperatures = [1, 2]");
    bench.write("truth.csv", "from,to\nA,B\n");
    bench.write("numbers.csv", "A,B\n1.5,2\n,3.5\n2.5,1\n4,4.5\n");
    for command in [
        "infer t.csv --method exact",
        "infer t.csv --config hot.toml",
        "infer numbers.csv --score regression",
        "score t.csv --graph truth.csv",
    ] {
        assert_mentions(&bench.run(command, 2), &["missing_cells = \"drop\""]);
    }
}
