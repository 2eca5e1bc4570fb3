//! Typed columns in memory.

use bn_data::{
    Dataset, InputCells, InputColumn, Position, TableProblem, prepare_table, read_columns,
};
use bn_score::{Column, MISSING_CODE, Table, Transition, Values};

use crate::{lines, read};

fn try_columns(columns: &[InputColumn], config: &str) -> Result<Dataset, TableProblem> {
    read_columns(columns, &toml::from_str(config).unwrap())
}

#[test]
fn a_frame_and_its_csv_give_the_same_dataset() {
    let rows = || 0..600_usize;
    let unless = |row: usize, every: usize| Some(row).filter(|row| row % every != 1);
    let x = |row| unless(row, 11).map(|row| 2.0 + (row as f64).sin());
    let code = |row| unless(row, 13).map(|row| (row * row % 5) as i64 - 1);
    let flag = |row| unless(row, 17).map(|row| row % 3 == 0);
    let drug = |row: usize| ["none", "x", "NA"][row / 20 % 3];
    let columns = [
        InputColumn::new(
            "x",
            InputCells::Numbers(rows().map(|r| x(r).unwrap_or(f64::NAN)).collect()),
        ),
        InputColumn::new("code", InputCells::Integers(rows().map(code).collect())),
        InputColumn::new("flag", InputCells::Booleans(rows().map(flag).collect())),
        InputColumn::new("drug", InputCells::Text(rows().map(|r| Some(drug(r))).collect())),
        InputColumn::new("t", InputCells::Numbers(rows().map(|r| (r % 20) as f64).collect())),
        InputColumn::new("s", InputCells::Integers(rows().map(|r| Some(r as i64 / 20)).collect())),
    ];
    fn shown(cell: Option<impl ToString>) -> String {
        cell.map(|cell| cell.to_string()).unwrap_or_default()
    }
    let csv = lines("x,code,flag,drug,t,s", 600, |r| {
        let (x, code, flag) = (shown(x(r)), shown(code(r)), shown(flag(r)));
        format!("{x},{code},{flag},{},{},{}", drug(r), r % 20, r / 20)
    });
    for config in [
        "",
        "columns = ['x', 'code']\nwhere = { t = [3, 4], flag = ['true'] }\nlog = ['x']",
        "interventions = 'drug'\ntime = 't'\nseries = ['s']",
        "counts = 't'\nmissing_cells = 'drop'\nmissing = [-1]",
        "interventions = 's'\ntargets = { 3 = ['co*'] }\nordered = { code = [3, 0, -1] }",
    ] {
        assert_eq!(try_columns(&columns, config).unwrap(), read(&csv, config), "{config}");
    }
}

#[test]
fn declared_categories_mean_what_they_say() {
    let levels = Vec::from(["NA", "2", "low", "Low", "*", "unseen"].map(String::from));
    let codes = vec![Some(3), Some(0), None, Some(1), Some(2), Some(4)];
    let cells = InputCells::Categories { levels: levels.clone(), codes, ordered: true };
    let weights = InputCells::Numbers(vec![0.5, 1.5, 0.25, 2.5, 0.75, 3.5]);
    let columns = [InputColumn::new("id", cells), InputColumn::new("weight", weights)];
    let values = Values::Categorical { levels, codes: vec![3, 0, MISSING_CODE, 1, 2, 4] };
    let expected = Column { ordered: true, ..Column::new("id", values) };
    assert_eq!(try_columns(&columns, "").unwrap().table.columns()[0], expected);
}

#[test]
fn faults_have_their_place() {
    let numbers = |name, cells: &[f64]| InputColumn::new(name, InputCells::Numbers(cells.into()));
    let problem = try_columns(&[numbers("a", &[0.5, 1.5, f64::INFINITY])], "").unwrap_err();
    let place = problem.place().unwrap();
    assert_eq!((place.row, place.column.as_deref()), (Position::Row(3), Some("a")));
    assert!(matches!(problem, TableProblem::NotANumber { cell, .. } if cell == "inf"));

    let ragged = try_columns(&[numbers("a", &[0.5, 1.5]), numbers("b", &[0.5])], "");
    assert!(matches!(ragged, Err(TableProblem::Table(_))));
    let cells = InputCells::Categories { levels: vec![], codes: vec![Some(0); 2], ordered: false };
    assert!(matches!(
        try_columns(&[InputColumn::new("a", cells)], ""),
        Err(TableProblem::Table(_))
    ));
    assert!(matches!(try_columns(&[], ""), Err(TableProblem::TooFewRows(0))));
}

#[test]
fn a_typed_table_keeps_its_forced_rows_and_transitions_among_the_chosen_rows() {
    let a = Column::new("a", Values::Continuous(vec![1.0, 2.0, 4.0, 3.0]));
    let group = Column::new("group", Values::coded(2, vec![0, 0, 1, 1]));
    let steps = [0, 2].map(|before| Transition { before, after: before + 1 });
    let table = Table::new(vec![Column { forced: vec![0, 3], ..a }, group]).unwrap();
    let table = table.with_transitions(steps.into()).unwrap();
    assert_eq!(prepare_table(&table, &Default::default()).unwrap().table, table);
    let chosen = prepare_table(&table, &toml::from_str("where = { group = [1] }").unwrap());
    let chosen = chosen.unwrap().table;
    assert_eq!((&chosen.columns()[0].forced, chosen.transitions()), (&vec![1], Some(&steps[..1])));
}
