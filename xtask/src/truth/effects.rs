//! Estimated effects against those of the mechanisms behind simulated tables.

use anyhow::Result;
use bn_analysis::{Config, Control, EffectSettings, Model, Run, Size};
use bn_data::Scalar;
use bn_mcmc::Generator;
use bn_score::parameters::{Contrast, Experiment, Outcome};
use bn_score::{Column, Table, Values};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rayon::prelude::*;

/// In causal order: two confounders, an instrument, the cause, a mediator, the outcome, its child.
const NAMES: [&str; 7] = ["Z1", "Z2", "I", "X", "M", "Y", "D"];
const CAUSE: usize = 3;
const OUTCOME: usize = 5;
/// Each edge, with the chance that a problem has it.
const EDGES: [(usize, usize, f64); 11] = [
    (0, 3, 1.0),
    (0, 5, 1.0),
    (1, 3, 0.5),
    (1, 4, 0.3),
    (1, 5, 0.5),
    (0, 1, 0.3),
    (2, 3, 0.7),
    (3, 4, 1.0),
    (4, 5, 0.8),
    (3, 5, 0.5),
    (5, 6, 0.5),
];
/// Each kind of table, with the chance that a variable is a category.
const KINDS: [(&str, f64); 3] = [("Categorical", 1.0), ("Continuous", 0.0), ("Mixed", 0.5)];
const ROWS: [usize; 5] = [100, 200, 500, 1000, 2000];
const KNOWN: [&str; 3] = ["Nothing", "Tiers", "The graph"];
const TIERS: &str = "prior.tiers = [['Z*', 'I'], ['X'], ['M'], ['Y'], ['D']]";
/// The cases behind a true effect, and the draws behind that of the best graph.
const CASES: usize = 10_000;
const DRAWS: usize = 256;

/// How a variable shows its normal latent value.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Skewed,
    /// Cut into two or three levels.
    Levels(u8),
}

impl Form {
    fn shown(self, latent: f64) -> f64 {
        match self {
            Self::Plain => 50.0 + 10.0 * latent,
            Self::Skewed => (latent / 2.0).exp(),
            Self::Levels(2) => f64::from(latent > 0.2),
            Self::Levels(_) => f64::from(latent > -0.6) + f64::from(latent > 0.6),
        }
    }

    /// What its children respond to.
    fn felt(self, shown: f64) -> f64 {
        match self {
            Self::Plain => (shown - 50.0) / 10.0,
            Self::Skewed => 2.0 * shown.ln(),
            Self::Levels(levels) => 2.0 * shown / f64::from(levels - 1) - 1.0,
        }
    }
}

struct Problem {
    forms: [Form; 7],
    edges: Vec<(usize, usize, f64)>,
}

impl Problem {
    fn new(categories: f64, rng: &mut Generator) -> Self {
        let forms = NAMES.map(|_| match rng.random_bool(categories) {
            true => Form::Levels(rng.random_range(2..=3)),
            false if rng.random_bool(1.0 / 3.0) => Form::Skewed,
            false => Form::Plain,
        });
        let edge = |(from, to, chance)| {
            let weight = rng.random_range(0.3..0.9) * if rng.random() { 1.0 } else { -1.0 };
            rng.random_bool(chance).then_some((from, to, weight))
        };
        Self { forms, edges: EDGES.into_iter().filter_map(edge).collect() }
    }

    /// What each of [`KNOWN`] says.
    fn configs(&self) -> [String; 3] {
        let edges =
            self.edges.iter().map(|&(from, to, _)| format!("{} -> {}", NAMES[from], NAMES[to]));
        let edges = Vec::from_iter(edges);
        [
            String::new(),
            TIERS.into(),
            format!("[prior]\nrequire = {edges:?}\nexpected_edges = 1e-9"),
        ]
    }

    fn row(&self, cause: Option<f64>, rng: &mut Generator) -> [f64; 7] {
        let mut row = [0.0; 7];
        for node in 0..row.len() {
            let mut latent: f64 = rng.sample(StandardNormal);
            for &(from, _, weight) in self.edges.iter().filter(|edge| edge.1 == node) {
                latent += weight * self.forms[from].felt(row[from]);
            }
            row[node] = cause.filter(|_| node == CAUSE).unwrap_or(self.forms[node].shown(latent));
        }
        row
    }

    fn table(&self, rows: usize, rng: &mut Generator) -> Result<Table> {
        let rows = Vec::from_iter((0..rows).map(|_| self.row(None, rng)));
        let column = |node: usize| {
            let values = rows.iter().map(|row| row[node]);
            let values = match self.forms[node] {
                Form::Levels(levels) => {
                    Values::coded(levels.into(), values.map(|x| x as u8).collect())
                }
                _ => Values::Continuous(values.collect()),
            };
            Column::new(NAMES[node], values)
        };
        Ok(Table::new((0..NAMES.len()).map(column).collect())?)
    }

    /// The true effect on the outcome or its level 0, and the deviation of that under the first arm.
    fn effect(&self, values: [f64; 2], rng: &Generator) -> (f64, f64) {
        let is_category = matches!(self.forms[OUTCOME], Form::Levels(_));
        let [first, second] = values.map(|value| {
            let rng = &mut rng.clone();
            let outcomes = (0..CASES).map(|_| self.row(Some(value), rng)[OUTCOME]);
            Vec::from_iter(outcomes.map(|y| if is_category { f64::from(y == 0.0) } else { y }))
        });
        let centre = mean(first.iter().copied());
        let variance = mean(first.iter().map(|value| (value - centre).powi(2)));
        (mean(second.into_iter()) - centre, variance.sqrt())
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// One problem under one set of beliefs. Sizes are in standard deviations of the outcome.
#[derive(Clone, Copy)]
struct Verdict {
    is_covered: bool,
    width: f64,
    error: f64,
    best_graph_error: f64,
}

/// Prints a Markdown table, and returns the rows that miss their target.
pub fn report(problems: usize, seed: u64) -> Result<Vec<String>> {
    let solve = |number: usize| {
        let (kind, rows) = (number % KINDS.len(), ROWS[number / KINDS.len() % ROWS.len()]);
        let rng = &mut Generator::seed_from_u64(seed << 32 | number as u64);
        let problem = Problem::new(KINDS[kind].1, rng);
        let table = problem.table(rows, rng)?;
        let verdicts =
            problem.configs().into_iter().map(|config| judge(&problem, &table, &config, rng));
        Ok((kind, verdicts.collect::<Result<Vec<_>>>()?))
    };
    let all = (0..problems).into_par_iter().map(solve).collect::<Result<Vec<_>>>()?;

    println!(
        "| Known | Tables | Covered | Width | Mean error | Best graph's | RMS error | Best graph's |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut missed = Vec::new();
    for (place, beliefs) in KNOWN.iter().enumerate() {
        for kind in (0..KINDS.len()).map(Some).chain([None]) {
            let chosen = all.iter().filter(|(of, _)| kind.is_none_or(|kind| kind == *of));
            let verdicts = Vec::from_iter(chosen.map(|(_, verdicts)| verdicts[place]));
            let over = |value: fn(&Verdict) -> f64| mean(verdicts.iter().map(value));
            let (covered, error) = (over(|v| f64::from(v.is_covered)), over(|v| v.error));
            let (width, best) = (over(|v| v.width), over(|v| v.best_graph_error));
            let roots =
                [over(|v| v.error.powi(2)), over(|v| v.best_graph_error.powi(2))].map(f64::sqrt);
            let tables = kind.map_or("All", |kind| KINDS[kind].0);
            println!(
                "| {beliefs} | {tables} | {:.1}% | {width:.2} | {error:.3} | {best:.3} | {:.3} | {:.3} |",
                100.0 * covered,
                roots[0],
                roots[1]
            );
            // Where the graph is known, averaging has nothing to gain.
            let is_short = covered < 0.9 || (error >= best && place + 1 < KNOWN.len());
            missed.extend(is_short.then(|| format!("{beliefs}, {tables}")));
        }
    }
    Ok(missed)
}

fn judge(problem: &Problem, table: &Table, config: &str, rng: &mut Generator) -> Result<Verdict> {
    let mut run = Run::new(Model::from_table(config.parse::<Config>()?, table)?)?;
    run.compute(&Control::new())?;
    let levels = match problem.forms[OUTCOME] {
        Form::Levels(levels) => Some(0..levels),
        _ => None,
    };
    let level = levels.as_ref().map(|_| Scalar::Number(0.0));
    let effect = run.effect(&EffectSettings { level, ..EffectSettings::new("X", "Y") })?;
    let values = [effect.from.to_string().parse()?, effect.to.to_string().parse()?];
    let worth = levels.map(|levels| levels.map(|level| f64::from(level == 0)).collect());
    let outcomes = vec![Outcome { node: OUTCOME, worth }];
    let best = under_best_graph(&run, &Contrast { cause: CAUSE, values, outcomes, steps: 0 }, rng)?;

    let ((truth, unit), Size { mean, lower, upper }) = (problem.effect(values, rng), effect.size);
    Ok(Verdict {
        is_covered: (lower..=upper).contains(&truth),
        width: (upper - lower) / unit,
        error: (mean - truth).abs() / unit,
        best_graph_error: (best - truth).abs() / unit,
    })
}

/// The posterior mean of the effect, had the best graph been known.
fn under_best_graph(run: &Run, contrast: &Contrast, rng: &mut Generator) -> Result<f64> {
    let (table, graph) = (&run.model.dataset.table, run.best_graph()?);
    let mut fitting = run.model.config.score.fitting(table)?.expect("the default has parameters");
    let experiment =
        Experiment::new(contrast, table, fitting.units(), rng).expect("the run took it");
    let parameters = fitting.given(&graph, rng);
    Ok(mean((0..DRAWS).map(|at| experiment.draw(&*parameters, &graph, at, rng)[0].unwrap_or(0.0))))
}
