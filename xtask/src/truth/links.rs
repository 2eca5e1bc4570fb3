//! The default and the named scores against the graphs behind simulated tables.

use std::ops::Add;

use anyhow::Result;
use bn_graph::{Dag, Edge, Timing};
use bn_mcmc::{Exact, Generator, Target};
use bn_prior::{Base, Prior};
use bn_score::ScoreKind::{self, Bdeu, Bge, K2, Mixed};
use bn_score::{Column, ScoreSettings, Table, Values, transform};
use rand::SeedableRng;
use rayon::prelude::*;

use super::families::{FAMILIES, Family, as_numbers};

/// `regression` is left out: its terms double with each parent, so that summing over all sets is slow.
const SCORES: [ScoreKind; 4] = [Mixed, Bge, Bdeu, K2];

/// Totals over the tables of one family, under one score.
#[derive(Clone, Copy, Default)]
struct Tally {
    true_links: f64,
    /// The false and the true links with a probability of 0.5 or more, and of 0.9 or more.
    found: [[f64; 2]; 2],
    squared_error: f64,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_links: self.true_links + other.true_links,
            found: [0, 1].map(|i| [0, 1].map(|j| self.found[i][j] + other.found[i][j])),
            squared_error: self.squared_error + other.squared_error,
        }
    }
}

/// Prints two Markdown tables, and returns the families that miss their target.
pub fn report(tables: usize, seed: u64, only: &str) -> Result<Vec<&'static str>> {
    let mut missed = Vec::new();
    for is_noise in [true, false] {
        println!("{}", if is_noise { NOISE_HEADER } else { NETWORK_HEADER });
        for (place, family) in FAMILIES.iter().enumerate() {
            if family.is_noise() != is_noise || !family.name.contains(only) {
                continue;
            }
            let tallies = tally(family, tables, seed << 32 | (place as u64) << 16)?;
            let row = if is_noise { noise_row } else { network_row };
            let (cells, is_met) = row(&tallies, tables as f64);
            println!("| {} | {} |", family.name, cells.join(" | "));
            missed.extend((!is_met).then_some(family.name));
        }
    }
    Ok(missed)
}

const NOISE_HEADER: &str = "
| Noise: false links at 0.5 / 0.9 | `mixed` | `bge` | `bdeu` | `k2` |
|---|---|---|---|---|";
const NETWORK_HEADER: &str = "
| Network | Score | False at 0.5 / 0.9 | True found | True, of those at 0.9 | Squared error |
|---|---|---|---|---|---|";

fn false_links(tally: &Tally, tables: f64) -> String {
    format!("{:.2} / {:.2}", tally.found[0][0] / tables, tally.found[1][0] / tables)
}

fn noise_row(tallies: &[Tally; 4], tables: f64) -> (Vec<String>, bool) {
    let [likely, sure] = tallies[0].found.map(|[found, _]| found / tables);
    (tallies.iter().map(|tally| false_links(tally, tables)).collect(), likely < 1.0 && sure < 0.1)
}

/// The default, and below it the named score with the least error.
fn network_row(tallies: &[Tally; 4], tables: f64) -> (Vec<String>, bool) {
    let error = |score: usize| tallies[score].squared_error / tables;
    let best = (1..SCORES.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
    let cells = |score: usize| {
        let Tally { true_links, found: [[_, found], [wrong, right]], .. } = tallies[score];
        format!(
            "`{}` | {} | {:.0}% | {:.1}% | {:.2}",
            SCORES[score],
            false_links(&tallies[score], tables),
            100.0 * found / true_links,
            100.0 * right / (right + wrong),
            error(score)
        )
    };
    (vec![format!("{} |\n| | {}", cells(0), cells(best))], error(0) <= 1.5 * error(best) + 0.5)
}

fn tally(family: &Family, tables: usize, seed: u64) -> Result<[Tally; 4]> {
    let one_table = |number: usize| {
        let rng = &mut Generator::seed_from_u64(seed + number as u64);
        let (truth, columns) = family.draw(family.rows[number % family.rows.len()], rng);
        SCORES.iter().map(|&kind| judge(kind, &columns, &truth)).collect::<Result<Vec<_>>>()
    };
    let all = (0..tables).into_par_iter().map(one_table).collect::<Result<Vec<_>>>()?;
    Ok([0, 1, 2, 3].map(|score| all.iter().fold(Tally::default(), |sum, one| sum + one[score])))
}

/// A named score gets the table as its user would give it: categories as their codes for `bge`,
/// and measurements split at their medians for the others.
fn judge(kind: ScoreKind, columns: &[Column], truth: &Dag) -> Result<Tally> {
    let suited = |column: &Column| {
        let values = match (kind, column.numbers()) {
            (Bge, None) => Values::Continuous(as_numbers(&column.values)),
            (Bdeu | K2, Some(numbers)) => transform::median_split(numbers),
            _ => column.values.clone(),
        };
        Column { values, ..column.clone() }
    };
    // As in a run, a constant column is no variable.
    let varies =
        |column: &Column| as_numbers(&column.values).windows(2).any(|pair| pair[0] != pair[1]);
    let (nodes, columns): (Vec<_>, Vec<_>) =
        columns.iter().map(suited).enumerate().filter(|(_, column)| varies(column)).unzip();
    let settings = ScoreSettings::default().with_kind(Some(kind));
    let prior = Prior::new(nodes.len(), Timing::Static, Base::Sparse);
    let exact =
        Exact::new(&Target::new(settings.build(&Table::new(columns)?)?, prior)?, &|| false)?;

    let mut tally = Tally { true_links: truth.edge_count() as f64, ..Tally::default() };
    tally.squared_error = tally.true_links;
    for edge in (0..nodes.len()).flat_map(|to| (0..to).map(move |from| Edge::new(from, to))) {
        let probability: f64 =
            [edge, edge.reversed()].map(|e| exact.edges().get(e).probability).iter().sum();
        let pair = Edge::new(nodes[edge.from], nodes[edge.to]);
        let is_true = truth.has(pair) || truth.has(pair.reversed());
        tally.squared_error += (probability - f64::from(is_true)).powi(2) - f64::from(is_true);
        for (found, threshold) in tally.found.iter_mut().zip([0.5, 0.9]) {
            found[usize::from(is_true)] += f64::from(probability >= threshold);
        }
    }
    Ok(tally)
}
