//! BIF files, local scores, and tables that are written and read back.

use bn_data::{DataSettings, jkl, prepare_table, read_bif, read_table, write_table};
use bn_score::simulate::Model;
use bn_score::{Column, Table, Transition, Values};

use crate::{file, mentions};

pub const BIF: &str = "network toy { }
variable A { type discrete [ 2 ] { no, yes }; property \"a note\"; }
variable B { type discrete [ 2 ] { <5, 5+ }; } // a comment
variable C { type discrete [ 2 ] { off, on }; }
probability ( A ) { table 0.2, 0.8; }
probability ( B | A ) { table 0.1, 0.3, 0.9, 0.7; }
probability ( C | B, A ) { default 0.5, 0.5; (5+, no) 0.0, 1.0; }
";

pub const JKL: &str = "3\n0 2\n-1.5 0\n-1.25 2 1 2\n1 1\n-2.0 0\n2 1\n-0.1 1 1\n";

#[test]
fn bif_tables_are_put_in_node_order() {
    let bif = read_bif(file(".bif", BIF).path()).unwrap();
    let Model::Tables(tables) = bif.model else { panic!("not tables") };
    assert_eq!((bif.names.join(""), bif.graph.edge_count()), ("ABC".into(), 3));
    assert_eq!(tables[1].probabilities, [0.1, 0.9, 0.3, 0.7]);
    assert_eq!(tables[2].probabilities, [0.5, 0.5, 0.0, 1.0, 0.5, 0.5, 0.5, 0.5]);
    for (old, new, message) in [
        ("(5+, no)", "(5+, noo)", "line 7"),
        ("default 0.5, 0.5;", "", "for each configuration"),
        ("( A ) { table", "( A | C ) { default", "cycle"),
    ] {
        mentions(read_bif(file(".bif", BIF.replace(old, new)).path()).unwrap_err(), message);
    }
}

#[test]
fn local_scores_are_written_as_read() {
    let nodes = jkl::read(file(".jkl", JKL).path()).unwrap();
    assert_eq!(nodes[0].parent_sets, [(vec![], -1.5), (vec![1, 2], -1.25)]);
    let mut written = Vec::new();
    jkl::write(&nodes, &mut written).unwrap();
    assert_eq!(written, JKL.as_bytes());
    let named = jkl::read(file(".jkl", "2\nb 1\n-1 1 a\na 1\n-2 0\n").path()).unwrap();
    assert_eq!((&*named[0].label, &named[0].parent_sets[0].0[..]), ("b", &[1][..]));
    mentions(jkl::read(file(".jkl", JKL.replace("2 1 2", "2 1 0")).path()).unwrap_err(), "line 4");
    mentions(jkl::read(file(".jkl", &JKL[..12]).path()).unwrap_err(), "cut short");
}

#[test]
fn a_written_table_reads_back_the_same() {
    let levels = ["z", "NA", "=1+1", "unseen"].map(String::from).to_vec();
    let columns = vec![
        Column {
            forced: vec![1, 3],
            ..Column::new("=SUM(a, b)", Values::Continuous(vec![0.1, 1e-300, -3.0, 4.0]))
        },
        Column {
            forced: vec![3],
            ..Column::new("time", Values::Categorical { levels, codes: vec![2, 0, 1, 0] })
        },
    ];
    let steps = [0, 2].map(|before| Transition { before, after: before + 1 }).to_vec();
    let table = Table::new(columns).unwrap().with_transitions(steps).unwrap();
    let mut csv = Vec::new();
    let settings = write_table(&table, &mut csv).unwrap();
    assert!(csv.starts_with(b"\"'=SUM"));
    let file = file(".csv", csv);
    let settings: DataSettings = toml::from_str(&toml::to_string(&settings).unwrap()).unwrap();
    assert_eq!(read_table(&settings.with_path(Some(file.path().into()))).unwrap().table, table);
}

#[test]
fn a_table_in_memory_is_prepared_like_a_file() {
    let config = "floor_zeros = true\nlog = true\nmedian_split = true";
    let table =
        Table::new(vec![Column::new("a", Values::Continuous(vec![2.5, 0.0, 7.5]))]).unwrap();
    let prepared = prepare_table(&table, &toml::from_str(config).unwrap()).unwrap();
    assert_eq!(prepared, crate::read("a\n2.5\n0\n7.5\n", config));
}
