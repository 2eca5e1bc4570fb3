//! Missing cells.

use bn_data::{read_table, write_table};
use bn_score::{MISSING_CODE, Values};

use crate::{file, lines, mentions, read, refuses, values};

const NAN: f64 = f64::NAN;
const DROP: &str = "missing_cells = 'drop'";

fn categories(levels: [&str; 2], codes: &[u8]) -> Values {
    Values::Categorical { levels: levels.map(String::from).into(), codes: codes.into() }
}

#[test]
fn every_row_is_kept_unless_asked() {
    let gaps = ["", "NA", "NaN", "#N/A", "#DIV/0!", "-999"];
    let line = |row: usize| format!("{row}.5,{}", gaps.get(row).unwrap_or(&["x", "y"][row % 2]));
    let table = lines("a,b", 300, line);
    let data = read(&table, "missing = [-999]");
    assert_eq!((data.table.rows(), values(&data, 1).gaps()), (300, Vec::from_iter(0..6)));
    assert_eq!(data.description.variables[1].levels, ["x", "y"]);
    assert_eq!(
        (data.description.missing_cells, data.description.variables[1].missing_cells),
        (6, 6)
    );
    mentions(data.description, "6 missing cells, in \"b\" (6)");

    let data = read(&table, &format!("missing = [-999]\n{DROP}"));
    assert_eq!((data.description.rows, data.description.rows_incomplete), (294, 6));
    assert_eq!(values(&data, 0).select(0..1), Values::Continuous(vec![6.5]));
}

#[test]
fn dropping_may_take_most_rows_and_names_what_it_flattens() {
    let table = "drinks,amount,a\nno,,0.5\nno,,1.5\nyes,2.5,\nyes,1.5,2.5\nyes,3.5,4.5\n";
    let data = read(table, DROP);
    assert_eq!((data.table.rows(), data.table.names()), (2, vec!["amount".into(), "a".into()]));
    mentions(data.description, "incomplete rows made \"drinks\" constant");
}

#[test]
fn a_mostly_missing_column_is_left_out_and_named() {
    let table = "a,b\n0.5,\n1.5,\n2.5,\n3.25,0.25\n4.5,0.75\n";
    let data = read(table, "");
    assert_eq!((data.table.rows(), data.table.names()), (5, vec!["a".into()]));
    mentions(data.description, "\"b\" (60% missing)");
    assert_eq!(read(table, "max_missing = 0.6").table.names(), ["a", "b"]);
    refuses(table, "max_missing = 60", "from 0 to 1");
}

#[test]
fn only_observed_cells_count() {
    let table = "a,b,same\n1,4,7\nNA,3,\n3,NA,7\nNA,NA,7\n2,8,7\n";
    let data = read(table, "log = true\nmedian_split = true");
    assert_eq!(data.table.names(), ["a", "b"]);
    assert_eq!(*values(&data, 0), categories(["low", "high"], &[0, MISSING_CODE, 1, 0]));
    mentions(data.description, "1 row left out for having no value");

    let line = |row: usize| {
        let [x, y] = [1.0, 2.3].map(|rate: f64| (rate * row as f64).sin());
        let shown =
            |value: f64, gap| if row % 7 == gap { String::new() } else { value.to_string() };
        format!("{},{y},{}", shown(x, 0), shown(x + y, 1))
    };
    mentions(read(lines("x,y,sum", 40, line), "").description, "\"sum\" are exactly collinear");
}

#[test]
fn replicates_are_averaged_over_those_present() {
    let table = "t,a,b\n1,1.5,on\n1,,\n2,,off\n3,0.25,\n3,0.75,on\n";
    let data = read(table, "time = 't'");
    assert_eq!(*values(&data, 0), Values::Continuous(vec![1.5, NAN, 0.5]));
    assert_eq!(*values(&data, 1), categories(["off", "on"], &[1, 0, 1]));
    assert_eq!(data.table.transitions().unwrap().len(), 2);
}

#[test]
fn pairs_never_seen_together_are_named() {
    let line =
        |row| if row < 70 { format!("{row}.5,,1{row}.5") } else { format!(",{row}.5,0.{row}") };
    let warnings = read(lines("a,b,c", 140, line), "").description.warnings;
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].ends_with("other columns: \"a\" with \"b\""), "{warnings:?}");
}

#[test]
fn gaps_are_written_and_read_back() {
    let table = read("a,b\n0.5,\n,x\n,y\n,x\n1.5,y\n", "max_missing = 1").table;
    let mut csv = Vec::new();
    let settings = write_table(&table, &mut csv).unwrap();
    let file = file(".csv", csv);
    let settings = settings.with_path(Some(file.path().into()));
    assert_eq!(read_table(&settings).unwrap().table, table);
}
