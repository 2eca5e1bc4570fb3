//! What the cells of a table can hold.

use bn_data::Kind;
use bn_score::{Transition, Values};

use crate::{lines, mentions, read, refuses, values};

#[test]
fn different_text_in_every_row_is_labels() {
    let data = read("line,a\nMCF7,0.5\nT47D,1.5\n697,0.25\n", "");
    assert_eq!(data.description.names(), ["a"]);
    mentions(data.description, "\"line\" (row labels)");
}

#[test]
fn a_first_column_that_counts_the_rows_is_labels() {
    let table = lines("No.,a", 12, |row| format!("{},{}.5", row + 1, row % 5));
    assert_eq!(read(&table, "").description.names(), ["a"]);
    assert_eq!(read(&table, "continuous = ['No.']").description.names(), ["No.", "a"]);
}

#[test]
fn joined_files_are_read_as_one() {
    let (header, body) = ("\"a\",\"b\"\n", "on,off\noff,off\non,on\n");
    let joined = read(format!("{header}{body}\u{feff}{header}{body}"), "");
    assert_eq!(joined.table, read(format!("{header}{body}{body}"), "").table);
    mentions(joined.description, "the names recur on line 5");
    refuses(format!("{body}{body}"), "", "looks like data");
}

#[test]
fn constant_columns_are_named_and_kept_out_of_the_table() {
    let data = read("a,same,tied\n1,7,5\n2,7,5\n3,7,1\n", "median_split = true");
    assert_eq!(data.description.names(), ["a", "same", "tied"]);
    assert_eq!(data.table, read("a\n1\n2\n3\n", "median_split = true").table);
    mentions(&data.description, "without edges: \"same\", \"tied\"");
    mentions(&data.description, "above the median in \"tied\"");
}

#[test]
fn integers_are_categories_when_few() {
    let kinds = |table: &str, config| -> Vec<_> {
        read(table, config).description.variables.iter().map(|variable| variable.kind).collect()
    };
    let small = lines("change,age", 18, |row| format!("{},{}", row as i32 % 3 - 1, 30 + row % 7));
    assert_eq!(read(&small, "").description.variables[0].levels, ["-1", "0", "1"]);
    assert_eq!(kinds(&small, ""), [Kind::Categorical, Kind::Continuous]);
    assert_eq!(kinds(&small, "integers = 'categorical'"), [Kind::Categorical; 2]);
    assert_eq!(kinds(&small, "integers = 'continuous'"), [Kind::Continuous; 2]);
    assert_eq!(
        kinds(&small, "continuous = ['change']\ncategorical = ['a*']"),
        [Kind::Continuous, Kind::Categorical]
    );
    let coded = lines("a,b,c", 400, |row| format!("{},{},{}", row % 63, row % 2, row % 5));
    assert_eq!(kinds(&coded, ""), [Kind::Categorical; 3]);
    let counts = lines("a,b", 400, |row| format!("{},{}", row % 63, row % 29));
    assert_eq!(kinds(&counts, ""), [Kind::Continuous; 2]);
}

#[test]
fn a_typo_among_numbers_is_placed() {
    for (rows, number) in [(200, ".5"), (400, ".5"), (12, "")] {
        let line = |row| if row == 9 { "x,1.o".into() } else { format!("y,{}{number}", row) };
        refuses(lines("a,b", rows, line), "", "line 11, column \"b\": \"1.o\"");
    }
    mentions(read("a\n1\n2\nnd\n1\nnd\n", "").description, "has numbers and also \"nd\"");
}

#[test]
fn case_is_ignored_except_in_genotypes() {
    let data = read("smokes,snp\nYes,AA\nyes,Aa\nYES.,aa\nno,AA\n", "");
    assert_eq!(data.description.variables[0].levels, ["no", "Yes"]);
    assert_eq!(data.description.variables[1].levels, ["AA", "Aa", "aa"]);
    mentions(data.description, "are one level");
}

#[test]
fn declared_levels_count_and_bind() {
    let table = "a,b\n2,EU\n0,NA\n2.0,EU\n";
    let data = read(table, "levels = { a = [0, 1, 2], b = ['NA', 'EU'] }");
    assert_eq!(*values(&data, 0), Values::coded(3, vec![2, 0, 2]));
    refuses(table, "levels = { a = [0, 1] }", "line 2, column \"a\"");
    refuses(
        lines("a", 900, |row| format!("w{}", row % 300)),
        "",
        "300 levels, and the limit is 255",
    );
}

#[test]
fn ordered_levels_keep_their_order() {
    let data =
        read("a,b\nlow,x\nhigh,y\nmedium,x\n", "ordered = { a = ['low', 'medium', 'high'] }");
    let [a, b] = data.table.columns() else { panic!("not two columns") };
    assert_eq!((a.ordered, b.ordered), (true, false));
    assert!(matches!(&a.values, Values::Categorical { codes, .. } if codes == &[0, 2, 1]));
}

#[test]
fn preprocessing_takes_a_list_of_columns() {
    let table = "a,b,c,d\n1,-1.5,0,x\n1,2.5,1,y\n4,0.5,0,x\n";
    let data = read(table, "log = ['a']\nmedian_split = ['b*']");
    assert_eq!(values(&data, 0).select(0..1), Values::Continuous(vec![0.0]));
    assert_eq!(data.description.variables[1].levels, ["low", "high"]);
    assert_eq!(data.description.variables[2].levels, ["0", "1"]);
    refuses(table, "log = ['aa']", "`log`: nothing is named");
    refuses(table, "log = ['d']", "`log` names \"d\", which holds categories");
}

#[test]
fn redundant_columns_are_named() {
    let line = |row: usize| {
        let [x, y, z] = [1.0, 2.3, 4.1].map(|rate: f64| (rate * row as f64).sin());
        format!("{x},{y},{z},{},{},{}", 2.0 * x - y + 3.0, row % 2, ["b", "a"][row % 2])
    };
    let warnings = read(lines("x,y,z,sum,p,q", 40, line), "").description.warnings;
    assert_eq!(warnings.len(), 2);
    mentions(&warnings[0], "\"p\", \"q\" are duplicates");
    mentions(&warnings[1], "\"x\", \"y\", \"sum\" are exactly collinear");
    let few_rows =
        "a,b,c,d\n0.1,1.5,-0.3,7.5\n0.2,0.5,-0.6,1.5\n0.7,2.5,-2.1,3.5\n0.4,1.25,-1.2,0.5\n";
    mentions(read(few_rows, "").description, "warning: \"a\", \"c\" are exactly collinear");
}

#[test]
fn any_text_is_a_name_but_only_once() {
    let names = ["7157", "p38 α", "A&B", "p44/42", "Tubulin (Lys40)"];
    let table = lines(&names.join(","), 2, |row| vec![row.to_string(); 5].join(","));
    assert_eq!(read(table, "").table.names(), names);
    assert_eq!(read("1,2,3\n1,2,3\n2,3,1\n1,2,3\n", "").table.names(), ["1", "2", "3"]);
    refuses("a,b,a\n1,2,3\n2,1,3\n", "", "column 1 and column 3 are both named \"a\"");
}

#[test]
fn tiny_tables_give_a_result_or_a_reason() {
    assert_eq!(read("a\nx\ny\nx\n", "").table.rows(), 3);
    refuses("a,b\n1,2\n", "", "1 usable row");
    refuses("a,b\n", "", "0 usable rows");
    refuses("", "", "it is empty");
    refuses("a,b\n1,2\n1,2\n", "", "no column is a variable that varies");
}

#[test]
fn rows_and_columns_are_chosen() {
    let table = "line,dose,EGF,EGFR\nA_BREAST,5.0,0.5,x\nB_LUNG,5,oops,x\nC_BREAST,5,1.5,y\nD_BREAST,0,2.5,y\n";
    let data = read(table, "columns = ['EGF']\nrows = ['*_BREAST']\nwhere = { dose = [5] }");
    assert_eq!(*values(&data, 0), Values::Continuous(vec![0.5, 1.5]));
    assert_eq!((data.description.variables.len(), data.description.rows_not_chosen), (1, 2));
    refuses(table, "columns = ['EGFRR']", "did you mean \"EGFR\"");
    refuses(table, "rows = ['*_SKIN']", "`rows`");
}

#[test]
fn preprocessing_floors_then_takes_logs() {
    let table = "a\n100\n0\n400\n";
    refuses(table, "log = true", "line 3, column \"a\": 0 has no logarithm");
    let data = read(table, "log = true\nfloor_zeros = true");
    assert_eq!(values(&data, 0).select(1..2), Values::Continuous(vec![0.0]));
}

#[test]
fn interventions_are_names_or_column_numbers() {
    let table = |cells: [&str; 5]| {
        lines("p38 a,MEK,do", 5, |row| format!("{row}.5,{},{}", row % 2, cells[row]))
    };
    for cells in [["", "p38 a", "none", "mek; p38 a", "NA"], ["0", "1", "0", "\"1,2\"", "0"]] {
        let data = read(table(cells), "interventions = 'do'");
        let forced: Vec<_> = data.table.columns().iter().map(|column| &column.forced[..]).collect();
        assert_eq!((forced, data.table.rows()), (vec![&[1, 3][..], &[3]], 5));
        mentions(data.description, "forced: \"p38 a\" (2 rows), \"MEK\" (1 row)");
    }
    refuses(table(["", "MEKK", "", "", ""]), "interventions = 'do'", "did you mean \"MEK\"");
}

const COURSE: &str = "time = 't'\nseries = ['s']";

#[test]
fn time_courses_are_ordered_and_averaged() {
    let data = read("s,t,a\ny,10,5.5\nx,10,2.5\nx,5,1.25\ny,5,4.5\nx,5,1.75\n", COURSE);
    assert_eq!(*values(&data, 0), Values::Continuous(vec![1.5, 2.5, 4.5, 5.5]));
    let steps = [0, 2].map(|before| Transition { before, after: before + 1 });
    assert_eq!(data.table.transitions().unwrap(), steps);
    refuses("s,t,a\nx,1,on\nx,1,off\nx,2,on\n", COURSE, "tells replicates apart to `series`");
}

#[test]
fn doubtful_series_are_named() {
    refuses("s,t,a\n1.1,0,0.5\n1.1,5,1.5\n1.10,0,2.5\n", COURSE, "\"1.10\" and \"1.1\"");
    refuses("s,t,a\nx,T0,0.5\nx,T5,1.5\n", COURSE, "is not a time");
    let baseline = read("s,t,a\nrest,0,0.5\nx,5,1.5\nx,10,2.5\n", COURSE);
    mentions(baseline.description, "1 row in a series with one time point");
}

#[test]
fn no_transition_jumps_over_a_lost_time_point() {
    let data = read("s,t,a\nx,1,0.5\nx,2,NA\nx,3,1.5\nx,4,2.5\n", COURSE);
    assert_eq!(data.table.transitions().unwrap(), [Transition { before: 1, after: 2 }]);
    mentions(data.description, "2 transitions left out");
    refuses("s,t,a\nx,1,0.5\nx,,1.5\nx,3,1.5\n", COURSE, "line 3, column \"t\" is missing");
}

#[test]
fn fields_come_out_of_row_labels() {
    let table = ",a\n0ng (15 min) (1),2.5\n0ng (5 min) (1),0.25\n0ng (5 min) (2),0.75\n";
    let data = read(table, &format!("{COURSE}\nlabel_fields = '{{s}}ng ({{t}} min)*'"));
    assert_eq!(*values(&data, 0), Values::Continuous(vec![0.5, 2.5]));
    refuses(table, "label_fields = '{s}mg*'", "line 2: \"0ng (15 min) (1)\" does not fit");
}
