//! Tables that have been misread, each standing for its kind. The files are in `cases/tables`.

use std::path::Path;

use bn_data::{DataSettings, Dataset, Kind, read_table};
use bn_score::Values;

use crate::{lines, mentions, read, refuses, values};

fn try_case(name: &str, config: &str) -> Result<Dataset, String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/input/cases/tables").join(name);
    let settings = toml::from_str::<DataSettings>(config).unwrap().with_path(Some(path.into()));
    read_table(&settings).map_err(|error| error.to_string())
}

#[track_caller]
fn case(name: &str, config: &str) -> Dataset {
    try_case(name, config).unwrap()
}

#[track_caller]
fn is_refused(name: &str, config: &str, parts: &[&str]) {
    let message = try_case(name, config).unwrap_err();
    parts.iter().for_each(|part| mentions(&message, part));
}

fn first(data: &Dataset, column: usize) -> f64 {
    let Values::Continuous(values) = values(data, column) else { panic!("not continuous") };
    values[0]
}

#[test]
fn summaries_are_left_out_wherever_they_stand() {
    for name in ["total-footnote.csv", "total-unlabelled.csv", "total-text-cell.csv"] {
        assert_eq!(case(name, "").table.columns()[..5], *case("total-ref.csv", "").table.columns());
    }
    for name in ["subtotal.csv", "midmean.csv"] {
        assert_eq!(case(name, "").table, case("cont.csv", "").table);
        mentions(case(name, "").description, "line 22, line 43");
    }
    assert_eq!(case("midmean.csv", "keep_summaries = true").table.rows(), 42);
}

#[test]
fn a_summary_is_known_by_its_numbers_and_not_its_label() {
    let samples =
        ["m1,0.52,10.3,7.1\n", "m2,1.57,12.9,3.6\n", "m3,4.51,11.1,9.9\n", "m4,2.2,19.4,5\n"];
    let (header, clean) = ("mouse,a,b,c\n", samples.concat());
    let expected = read(format!("{header}{clean}"), "").table;
    let [sum, mean] = ["Summe,8.8,53.7,25.6\n", "平均,2.2,13.43,6.4\n"];
    let [sd, median, count] = ["s,1.689,4.129,2.741\n", "Md,1.885,12,6.05\n", "n,4,4,4\n"];
    for body in [
        format!("{clean}{sum}"),
        format!("{mean}{sd}{clean}"),
        format!("{clean}{count}{median}{mean}{sd}"),
        format!("{clean}{median}"),
        format!("{}{sum}{}", samples[..3].concat(), samples[3]),
    ] {
        assert_eq!(read(format!("{header}{body}"), "").table, expected, "{body}");
    }
    let stages =
        lines("smoker,stage", 30, |row| format!("{},{}", ["no", "yes"][row % 2], 1 + row % 3));
    assert_eq!(read(format!("{stages}Total,60\n"), "").table, read(&stages, "").table);
    assert_eq!(read(format!("{header}{clean}average,3.1,14.2,6.6\n"), "").table.rows(), 5);
    let turned = "mouse,m1,m2,m3,m4,Mean\na,0.52,1.57,4.51,2.2,2.2\nb,10.3,12.9,11.1,19.4,13.43\nc,7.1,3.6,9.9,5,6.4\n";
    assert_eq!(read(turned, "variables_in_rows = true").table, expected);
}

#[test]
fn the_means_of_groups_may_end_the_table() {
    let clean = "group,a,b\nctl,1.21,10.5\ndrug,3.52,20.1\nctl,1.47,14.25\ndrug,4.18,27.7\nctl,0.33,8.9\n\
                 drug,2.75,21.4\nctl,2.04,12.2\ndrug,5.01,25.9\n";
    let footer = "ctl,1.2625,11.4625\nctl,0.7118,2.2954\ndrug,3.865,23.775\nall,20.51,140.95\n";
    assert_eq!(read(format!("{clean}{footer}"), "").table, read(clean, "").table);
}

#[test]
fn samples_are_not_taken_for_summaries() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..600 {
        let (rows, columns) = ([6, 20, 100][round % 3], 2 + round / 3 % 4);
        let mut table = Vec::from_iter((0..columns).map(|at| format!("x{at}"))).join(",");
        for _ in 0..rows {
            let mut cell = |_| match (round / 12 % 4, rng.random::<f64>()) {
                (0, x) => format!("{:.1}", 10.0 * x),
                (1, x) => format!("{:.0}", 1.0 + 4.0 * x),
                (2, x) => format!("{:.0}", (8.0 * x - 4.0).exp()),
                (_, x) => format!("{:.2}", (x - 0.7).max(0.0)),
            };
            table += &format!("\n{}", Vec::from_iter((0..columns).map(&mut cell)).join(","));
        }
        if let Ok(data) = crate::try_read(&table, "continuous = ['*']") {
            assert_eq!(data.table.rows(), rows, "{table}");
        }
    }
}

#[test]
fn a_number_with_two_readings_needs_the_decimal_mark() {
    is_refused(
        "thousands-points.csv",
        "",
        &["line 2, column \"EGF\"", "`decimal = \",\"` if it is over"],
    );
    assert_eq!(
        case("thousands-points.csv", "decimal = ','").table,
        case("thousands-ref.csv", "").table
    );
    is_refused("thou.csv", "", &["line 2, column \"ERK\"", "`decimal = \".\"` if it is over"]);
    assert_eq!(first(&case("thou.csv", "decimal = '.'"), 4), 6564.0);
}

#[test]
fn numbers_with_one_unit_are_numbers() {
    for (name, expected) in [("pct.csv", 65.6), ("usd.csv", 6564.0), ("usdword.csv", 6564.0)] {
        assert_eq!(first(&case(name, ""), 4), expected);
    }
    let data = read("a;b\n1,5 mg;-$2,50\n0;$0,75\n2,25 mg;$1,10\n", "");
    assert_eq!([first(&data, 0), first(&data, 1)], [1.5, -2.5]);
    refuses("a,b\nx,1.5 mg\ny,2.5 g\nx,0.5 mg\n", "", "line 2, column \"b\"");
}

#[test]
fn a_likely_mark_of_a_missing_value_must_be_declared() {
    is_refused("minus999.csv", "", &["line 5, column \"A\"", "`missing = [-999]`"]);
    assert_eq!(case("minus999.csv", "missing = [-999]").description.missing_cells, 6);
    assert_eq!(case("minus999.csv", "not_missing = [-999]").description.missing_cells, 0);
    is_refused("star-missing-in-text.csv", "", &["line 7", "`missing = [\"*\"]`"]);
    let levels =
        |config| case("star-missing-in-text.csv", config).description.variables[0].levels.len();
    assert_eq!([levels("missing = ['*']"), levels("not_missing = ['*']")], [2, 3]);

    let with = |value: &'static str| {
        lines("a", 40, move |row| if row < 3 { value.into() } else { format!("{}", 50 + row % 13) })
    };
    ["9999", "-9", "5000"].iter().for_each(|code| refuses(with(code), "", "looks like a mark"));
    ["0", "75"].iter().for_each(|real| assert_eq!(read(with(real), "").table.rows(), 40));
    let doses = lines("dose,sign", 40, |row| {
        format!("{},{}", 10_u32.pow(row as u32 % 4), ["+", "-"][row % 2])
    });
    assert_eq!(read(doses, "").table.rows(), 40);
}

#[test]
fn the_error_of_a_spreadsheet_is_a_missing_cell() {
    for name in ["errtext.csv", "x-errcat.xlsx"] {
        assert_eq!(case(name, "").description.missing_cells, 2);
    }
}

#[test]
fn values_that_occur_nowhere_else_are_placed() {
    mentions(case("typo.csv", "").description, "\"yse\" (line 5, column \"smoker\")");
    is_refused("levels-row.csv", "", &["line 2 holds", "`skip_lines`"]);
    assert_eq!(case("levels-row.csv", "skip_lines = [2]").table.rows(), 100);
}

#[test]
fn dates_and_times_are_known() {
    for name in ["time.csv", "date.xlsx"] {
        assert_eq!(case(name, "").table.names(), ["EGF", "RAF", "MEK", "AKT", "ERK"]);
        mentions(case(name, "").description, "(dates or times)");
    }
    assert_eq!(first(&case("time.csv", "continuous = ['time']"), 5), 9.0 * 3600.0 + 1200.0);
    assert_eq!(
        case("date.xlsx", "categorical = ['date']").description.variables[5].kind,
        Kind::Categorical
    );
    assert_eq!(case("x-head.xlsx", "").table.names(), ["x", "y", "2024-09-02"]);
}

#[test]
fn dates_clock_times_and_durations_order_the_rows() {
    assert_eq!(case("date-as-time.csv", "time = 'date'").description.transitions, Some(119));
    let course = |[a, b, c]: [&str; 3]| format!("t,x\n{c},2.5\n{a},0.5\n{b},1.5\n");
    let ordered = Values::Continuous(vec![0.5, 1.5, 2.5]);
    for times in [
        ["0", "5min", "2hr"],
        ["9:20", "10:05", "26:00"],
        ["2023-12-31", "2024-01-01 08:00", "2024-01-01T09:30:00"],
    ] {
        assert_eq!(*values(&read(course(times), "time = 't'"), 0), ordered, "{times:?}");
    }
    let local = course(["02/01/2024", "01/02/2024", "03/02/2024"]);
    refuses(&local, "time = 't'", "time_format");
    assert_eq!(*values(&read(&local, "time = 't'\ntime_format = '%d/%m/%Y'"), 0), ordered);
    refuses(course(["1", "5min", "2hr"]), "time = 't'", "line 3, column \"t\"");
}

#[test]
fn a_hole_in_a_regular_course_is_no_transition() {
    let data = case("time-gaps.csv", "time = 't'");
    assert_eq!(data.description.transitions, Some(23));
    mentions(data.description, "76 transitions left out for spanning more than one step");
    assert_eq!(
        case("time-gaps.csv", "time = 't'\nmax_step = inf").description.transitions,
        Some(99)
    );
    for times in [&[0, 5, 15, 60][..], &[0, 4, 8, 12, 16, 20, 30, 40, 60]] {
        let table = lines("t,a", times.len(), |row| format!("{},0.{}1", times[row], row * row % 7));
        assert_eq!(read(table, "time = 't'").description.transitions, Some(times.len() - 1));
    }
}

#[test]
fn names_come_from_two_lines_and_series_share_a_baseline() {
    let config =
        "header_row = [2, 4]\ntime = 'Timepoint'\nseries = ['Line', 'Inhibitor', 'Stimulus']";
    is_refused("split-header.csv", config, &["line 5, column \"Stimulus\"", "`shared_baseline`"]);
    let data = case("split-header.csv", &format!("{config}\nshared_baseline = ['Stimulus']"));
    assert_eq!(data.table.names(), ["AKT_pS473", "MEK_pS217", "ERK_pT202"]);
    assert_eq!(data.description.transitions, Some(12));
    let starts = values(&data, 0).select([0, 4, 8, 12].into_iter());
    assert_eq!(starts, Values::Continuous(vec![0.41, 0.41, 1.1, 1.1]));

    let grouped =
        read("day 1,day 1,day 2\na,b,a\n0.5,1.5,2.5\n1.5,0.25,0.5\n", "header_row = [1, 2]");
    assert_eq!(grouped.table.names(), ["day 1 a", "day 1 b", "day 2 a"]);
}

#[test]
fn merged_stray_and_remarking_cells_cost_no_rows() {
    for (name, rows) in [("x-merge.xlsx", 30), ("stray-space.xlsx", 40), ("notes_half.csv", 40)] {
        let data = case(name, "");
        assert_eq!((data.table.rows(), data.table.has_gaps()), (rows, false), "{name}");
    }
    assert_eq!(case("notes_half.csv", "").table, case("cont.csv", "").table);
}

#[test]
fn a_flag_needs_its_targets() {
    is_refused("flag.csv", "interventions = 'treated'", &["\"treated\"", "`targets"]);
    let data = case("flag.csv", "interventions = 'treated'\ntargets = { 1 = ['MEK'] }");
    let is_forced = data.table.columns().iter().map(|column| column.forced.starts_with(&[2]));
    assert_eq!(Vec::from_iter(is_forced), [false, false, true, false, false]);
    is_refused("flag.csv", "interventions = 'treated'\ntargets = { 2 = ['MEK'] }", &["`targets`"]);
    is_refused("flag.csv", "interventions = 'treated'\ntargets = { 1 = ['MEKK'] }", &["\"MEK\"?"]);
}

#[test]
fn a_column_of_counts_must_be_declared() {
    for config in ["", "integers = 'categorical'"] {
        is_refused("count-column.csv", config, &["`counts = \"Freq\"`"]);
    }
    let data = case("count-column.csv", "counts = 'Freq'");
    assert_eq!((data.table.names().concat(), data.table.rows()), ("ABCD".into(), 2000));
    assert_eq!(case("count-column.csv", "continuous = ['Freq']").table.rows(), 16);
    refuses("a,n\nx,2\ny,1.5\n", "counts = 'n'", "line 3, column \"n\": \"1.5\" is not a count");
    refuses("a,n\nx,2\ny,1e15\n", "counts = 'n'", "more than the limit");
}

#[test]
fn tables_that_are_not_of_samples_are_named() {
    is_refused("correlation-matrix.csv", "", &["symmetric matrix"]);
    for (name, said) in [
        ("one-hot.csv", "\"col_b\", \"col_g\", \"col_r\" are one variable"),
        ("rounded-percentages.csv", "sum to a constant"),
        ("duplicated-rows.csv", "the rows repeat: 180"),
    ] {
        mentions(case(name, "").description, said);
    }
    for name in ["huge-scale-warning.csv", "cont.csv"] {
        assert_eq!(case(name, "").description.warnings, [""; 0]);
    }
}

#[test]
fn fields_of_the_row_labels_are_variables() {
    let table = "sample,a\nwt_1,0.5\nko_2,1.5\nwt_3,2.25\n";
    assert_eq!(read(table, "label_fields = '{strain}_*'").table.names(), ["a", "strain"]);
    assert_eq!(
        read(table, "label_fields = '{strain}_*'\nexclude = ['strain']").table.names(),
        ["a"]
    );
}
