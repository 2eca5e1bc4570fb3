use bn_graph::{Edge, Timing};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::ScoreKind::{Bdeu, Bge, K2, Mixed};
use crate::{Column, MISSING_CODE, Transition};

const ROWS: usize = 40;

/// Five simulated columns with a tenth of their cells missing, of which the first is often forced.
fn table(kind: ScoreKind, timing: Timing, rng: &mut impl Rng) -> Table {
    let column = |at: usize| {
        let is_gap = |row: usize| (row + 3 * at) % 10 == 5;
        let values = if matches!(kind, Bdeu | K2) || (kind == Mixed && at != 1 && at != 4) {
            let code = |row| if is_gap(row) { MISSING_CODE } else { rng.random_range(0..3) };
            Values::coded(3, (0..ROWS).map(code).collect())
        } else {
            let number = |row| if is_gap(row) { f64::NAN } else { rng.random_range(1.0..4.0) };
            Values::Continuous((0..ROWS).map(number).collect())
        };
        let forced = if at == 0 { (0..ROWS).step_by(3).collect() } else { Vec::new() };
        Column { forced, ..Column::new(format!("X{at}"), values) }
    };
    let table = Table::new((0..5).map(column).collect()).unwrap();
    let steps =
        (1..ROWS).filter(|row| row % 8 > 0).map(|after| Transition { before: after - 1, after });
    if timing == Timing::Static { table } else { table.with_transitions(steps.collect()).unwrap() }
}

#[test]
fn a_cells_weights_are_the_scores_of_the_filled_tables() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let edges = [(0, 2), (1, 2), (2, 3), (0, 3), (3, 4), (1, 4), (1, 0), (4, 4), (2, 2)]
        .map(|(a, b)| Edge::new(a, b));
    for (kind, timing) in
        [Bdeu, K2, Bge, Mixed].into_iter().flat_map(|k| [(k, Timing::Static), (k, Timing::Dynamic)])
    {
        let settings = ScoreSettings {
            kind: Some(kind),
            standardise: timing == Timing::Dynamic,
            ..Default::default()
        };
        let incomplete = settings.incomplete(&table(kind, timing, rng)).unwrap();
        let graph =
            Dag::from_edges(5, timing, edges.into_iter().filter(|&edge| timing.admits(edge)))
                .unwrap();
        let mut cells = incomplete.first_filling(rng);
        incomplete.refill(&mut cells, &graph, rng);

        let columns = incomplete.layout.columns.iter().enumerate();
        let gaps =
            columns.flat_map(|(node, column)| column.gaps.iter().map(move |&row| (node, row)));
        for (at, (node, row)) in gaps.enumerate() {
            let mut sweep = Sweep::new(&incomplete.recipe, &incomplete.layout, &cells, &graph);
            sweep.add(node, row, -1);
            let is_explained =
                (node > 0 || row % 3 > 0) && (timing == Timing::Static || row % 8 > 0);
            let [first, second] = [0.0, 2.0].map(|value| {
                let mut changed = cells.clone();
                changed[at] = value;
                let margin = incomplete.layout.columns[node].margin.log_weight(value);
                let whole = incomplete.score(&changed).score_graph(&graph)
                    + if is_explained { 0.0 } else { margin };
                whole - sweep.log_weight(node, row, value)
            });
            assert!((first - second).abs() < 1e-8, "{kind}, {timing:?}: X{node} in row {row}");
        }
    }
}
