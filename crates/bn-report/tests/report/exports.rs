use bn_graph::{protect, unprotect};
use bn_report::export::{CsvWriter, EdgeEstimates, dot, graphml, write_edges, write_matrix};
use bn_report::figure::Network;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{AWKWARD, chain, numbered, owned, texts};

fn edges_csv(edges: &EdgeEstimates, decimals: usize) -> String {
    let mut bytes = Vec::new();
    write_edges(&mut bytes, edges, decimals).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn records(csv: &[u8]) -> Vec<csv::StringRecord> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(csv)
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn only_formulas_are_protected() {
    for formula in ["=1+1", "+x", "@x", "-a", "-1+1", " =1", "\t=1", "\r@x", "'=1", "-nan"] {
        assert_eq!(protect(formula), format!("'{formula}"));
    }
    for plain in ["-1", "+2.5", "-1e-9", "-inf", "14-3-3_beta", "5'UTR", "'quoted'", "a=b", "α", ""]
    {
        assert_eq!(protect(plain), plain);
    }
}

#[test]
fn any_text_survives_a_round_trip() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let alphabet: Vec<char> = "'=+-@1a \t\n\",α".chars().collect();
    let mut random =
        |length| (0..length).map(|_| alphabet[rng.random_range(0..alphabet.len())]).collect();
    let fields: Vec<String> = (0..5_000).map(|index| random(index % 5)).collect();
    let mut bytes = Vec::new();
    let mut writer = CsvWriter::new(&mut bytes);
    writer.row(&fields).unwrap();
    writer.finish().unwrap();
    assert_eq!(records(&bytes)[0].iter().map(unprotect).collect::<Vec<_>>(), fields);
}

#[test]
fn edges_have_a_row_for_each_ordered_pair() {
    let names = owned(&["=1+1", "a\"b"]);
    let edges = EdgeEstimates {
        names: &names,
        probability: &[0.0, 0.7, 0.25, 0.0],
        mcse: &[0.0, 0.0126, f64::NAN, 0.0],
        compelled: Some(&[0.0, 0.5, -1e-18, 0.0]),
        ..EdgeEstimates::default()
    };
    let expected = "from,to,probability,mcse,adjacent,compelled\n\
                    '=1+1,\"a\"\"b\",0.700,0.013,0.950,0.500\n\
                    \"a\"\"b\",'=1+1,0.250,,0.950,0.000\n";
    assert_eq!(edges_csv(&edges, 3), expected);
}

#[test]
fn dynamic_edges_include_self_edges() {
    let names = owned(&["A", "B"]);
    let edges = EdgeEstimates {
        names: &names,
        dynamic: true,
        probability: &[0.99, 0.8, 0.7, 0.0],
        mcse: &[0.0; 4],
        prior: Some(&[0.5, 0.5, 0.5, 0.0]),
        ..Default::default()
    };
    let expected = "from,to,probability,mcse,adjacent,compelled,prior\n\
                    A,A,1.0,0.0,1.0,,0.5\nA,B,0.8,0.0,0.8,,0.5\nB,A,0.7,0.0,0.7,,0.5\nB,B,0.0,0.0,0.0,,0.0\n";
    assert_eq!(edges_csv(&edges, 1), expected);
}

#[test]
fn edges_are_rounded_to_the_decimals_asked() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let names = numbered(60);
    let matrix: Vec<f64> = (0..3_600).map(|_| rng.random::<f64>().powi(20)).collect();
    let edges =
        EdgeEstimates { names: &names, probability: &matrix, mcse: &matrix, ..Default::default() };
    for decimals in [0, 4, 9, 17] {
        let rows = records(edges_csv(&edges, decimals).as_bytes());
        assert_eq!(rows.len(), 1 + 60 * 59);
        for (row, (from, to)) in rows[1..].iter().zip(edges.pairs()) {
            assert_eq!((&row[0], &row[1]), (&*names[from], &*names[to]));
            assert_eq!(row[2], format!("{:.decimals$}", matrix[from * 60 + to]));
        }
    }
}

#[test]
fn the_matrix_keeps_names_as_text() {
    let names = owned(&AWKWARD);
    let mut bytes = Vec::new();
    write_matrix(&mut bytes, &names, &chain(names.len()), 2).unwrap();
    let rows = records(&bytes);
    assert_eq!(rows[0].iter().skip(1).map(unprotect).collect::<Vec<_>>(), AWKWARD);
    assert_eq!(rows[1..].iter().map(|row| unprotect(&row[0])).collect::<Vec<_>>(), AWKWARD);
    assert_eq!(
        [&rows[0][3], &rows[3][0], &rows[1][2], &rows[2][1]],
        ["'=1+1", "'=1+1", "0.75", "0.00"]
    );
}

#[test]
fn graph_files_keep_names_as_text() {
    let names = owned(&AWKWARD);
    let classes: Vec<_> = names.iter().cloned().map(Some).collect();
    let network = Network::consensus(&names, &classes, &chain(names.len()), false, 0.5);
    let (data, dot) = (texts(&graphml(&network), "data"), dot(&network));
    assert_eq!(data[..20], AWKWARD.map(|name| [name; 2]).concat());
    assert_eq!(data[20..], ["0.75", "false"].repeat(9));
    for line in [
        r#""<script>" -> "a\"b" [probability=0.750000,"#,
        r#""</script>" -> "back\\" ["#,
        r#""&amp;" [label="&amp;amp;","#,
        r#""PKCα βγ" [label="PKCα βγ","#,
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}

#[test]
fn signs_paths_and_blankets_follow_the_other_columns() {
    let (names, matrix) = (owned(&["A", "B"]), [0.0, 0.5, 0.25, 0.0]);
    let edges = EdgeEstimates {
        names: &names,
        probability: &matrix,
        mcse: &[0.0; 4],
        stable: Some(&matrix),
        sign: Some(&[0.0, -0.75, f64::NAN, 0.0]),
        reaches: Some(&[0.0, 0.6, 0.3, 0.0]),
        blanket: Some(&[0.0, 0.8, 0.8, 0.0]),
        ..Default::default()
    };
    let expected = "from,to,probability,mcse,adjacent,compelled,stable,sign,reaches,blanket\n\
                    A,B,0.50,0.00,0.75,,0.50,-0.75,0.60,0.80\nB,A,0.25,0.00,0.75,,0.25,,0.30,0.80\n";
    assert_eq!(edges_csv(&edges, 2), expected);
}
