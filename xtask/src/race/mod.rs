//! The race to a right answer: CPU seconds from a raw table to edge probabilities that are all
//! within a tolerance of a reference.

mod case;
mod gibby;
mod ours;
mod real;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bn_report::export::CsvWriter;
use bn_report::figure::{Axis, Chart, Reference, Series};
use case::Case;

/// The first budget in seconds. Each next one is √2 times the last.
const FIRST_BUDGET: f64 = 0.002;

#[derive(clap::Args)]
pub struct Race {
    /// A folder with cases.csv, and NAME.csv and NAME.reference.csv for each case.
    #[arg(long, value_name = "DIR")]
    cases: PathBuf,
    /// Gibby's executable (Linux only).
    #[arg(long, value_name = "PATH")]
    gibby: Option<PathBuf>,
    /// Seeds 1 to this are run, and the median is reported.
    #[arg(long, default_value_t = 5)]
    seeds: u64,
    /// A program that is not there after this many CPU seconds counts as taking that long.
    #[arg(long, default_value_t = 300.0)]
    limit: f64,
    /// An earlier `bn`, beside which the real tables in DIR/real are run, and those that are not
    /// marked for the race.
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// The seeds of each such table, from 1. The baseline runs the first.
    #[arg(long, default_value_t = 3)]
    real_seeds: u64,
    /// The time limit of each such run, in seconds.
    #[arg(long, default_value_t = 100.0)]
    real_limit: f64,
    /// Only these cases.
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Where the table and the plot go.
    #[arg(long, default_value = "results/race")]
    out: PathBuf,
}

/// One seed's largest error after each budget, up to the first within the tolerance.
struct Ladder {
    /// CPU seconds and error.
    rungs: Vec<(f64, f64)>,
    /// When it got there, if it did.
    arrival: Option<f64>,
}

impl Ladder {
    /// Climbs the budgets up to `limit`. `attempt` gives the CPU seconds and error for a budget.
    fn climb(
        case: &Case,
        limit: f64,
        mut attempt: impl FnMut(f64) -> Result<(f64, f64)>,
    ) -> Result<Self> {
        let mut rungs = Vec::new();
        let next =
            |&budget: &f64| (budget < limit).then(|| limit.min(budget * std::f64::consts::SQRT_2));
        for budget in std::iter::successors(Some(FIRST_BUDGET), next) {
            let (seconds, error) = attempt(budget)?;
            rungs.push((seconds, error));
            if error <= case.tolerance() {
                return Ok(Self { rungs, arrival: Some(seconds) });
            }
        }
        Ok(Self { rungs, arrival: None })
    }
}

/// One program's ladders on one case.
struct Entry {
    ladders: Vec<Ladder>,
    /// The median arrival, or the limit.
    seconds: f64,
    arrived: bool,
}

impl Race {
    pub fn run(&self) -> Result<()> {
        let bn = ours::build()?;
        fs::create_dir_all(&self.out)?;
        let cases = Case::read_all(&self.cases, &self.only)?;
        let (raced, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(Case::is_raced);
        let selected = !raced.is_empty() || self.baseline.is_some();
        ensure!(selected, "no case in {} is selected", self.cases.display());
        if !raced.is_empty() {
            self.race(&bn, raced)?;
        }
        if let Some(baseline) = &self.baseline {
            let real = Case::read_all(&self.cases.join("real"), &self.only)?;
            let trial =
                real::Trial { bn: &bn, baseline, seeds: self.real_seeds, limit: self.real_limit };
            trial.report(&real, &others, &self.out.join("real.csv"))?;
        }
        Ok(())
    }

    fn race(&self, bn: &Path, cases: Vec<Case>) -> Result<()> {
        let mut table = CsvWriter::new(fs::File::create(self.out.join("race.csv"))?);
        table.row([
            "case",
            "variables",
            "bn_seconds",
            "bn_slowest_seed",
            "gibby_seconds",
            "gibby_arrived",
            "ratio",
        ])?;
        println!(
            "| Case | Variables | bn, s | Slowest seed, s | Gibby, s | Ratio |\n|---|---|---|---|---|---|"
        );
        let (mut charts, mut times, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
        for case in cases {
            let ours =
                self.enter(self.limit, true, |seed| ours::climb(bn, &case, seed, self.limit))?;
            let peer = self.gibby.as_ref().map(|path| self.enter_gibby(path, &case)).transpose()?;
            let slowest =
                ours.ladders.iter().map(|l| l.arrival.unwrap_or(self.limit)).fold(0.0, f64::max);
            let ratio = peer.as_ref().map(|peer| peer.seconds / ours.seconds);
            let show = |value: Option<f64>, decimals| {
                value.map_or(String::new(), |v| format!("{v:.decimals$}"))
            };
            let (peer_seconds, ratio_text) =
                (show(peer.as_ref().map(|peer| peer.seconds), 2), show(ratio, 0));
            let over = if peer.as_ref().is_some_and(|peer| !peer.arrived) { "over " } else { "" };
            let (name, variables) = (&case.name, case.variables());
            println!(
                "| {name} | {variables} | {:.3} | {slowest:.3} | {over}{peer_seconds} | {over}{ratio_text} |",
                ours.seconds
            );
            let arrived = peer.as_ref().map_or(String::new(), |peer| peer.arrived.to_string());
            table.mixed_row(&[
                name,
                &variables,
                &ours.seconds,
                &slowest,
                &peer_seconds,
                &arrived,
                &ratio_text,
            ])?;
            charts.push(chart(&case, [("bn", Some(&ours)), ("Gibby", peer.as_ref())]));
            times.push(ours.seconds);
            ratios.extend(ratio);
        }
        table.finish()?;
        fs::write(self.out.join("race.svg"), Chart::grid(&charts, 4).svg())?;
        println!("\nGeometric mean of bn's times: {:.3} s", geometric_mean(&times));
        if let Some(least) = ratios.iter().copied().reduce(f64::min) {
            println!(
                "Geometric mean of the ratios: {:.0}; least: {least:.0}",
                geometric_mean(&ratios)
            );
        }
        Ok(())
    }

    /// Runs the seeds: all of them, or only until most have failed, which settles the median.
    fn enter(&self, limit: f64, all: bool, climb: impl Fn(u64) -> Result<Ladder>) -> Result<Entry> {
        let middle = self.seeds as usize / 2;
        let mut ladders: Vec<Ladder> = Vec::new();
        for seed in 1..=self.seeds {
            if all || ladders.iter().filter(|ladder| ladder.arrival.is_none()).count() <= middle {
                ladders.push(climb(seed)?);
            }
        }
        let mut arrivals = Vec::from_iter(ladders.iter().filter_map(|ladder| ladder.arrival));
        arrivals.sort_by(f64::total_cmp);
        let median = arrivals.get(middle).copied();
        Ok(Entry { ladders, seconds: median.unwrap_or(limit), arrived: median.is_some() })
    }

    /// Gibby under the better of its two mixes of moves. The second need only run until it has lost.
    fn enter_gibby(&self, path: &Path, case: &Case) -> Result<Entry> {
        let program =
            fs::canonicalize(path).with_context(|| format!("finding {}", path.display()))?;
        let enter = |mix, limit| {
            self.enter(limit, false, |seed| gibby::climb(&program, case, mix, seed, limit))
        };
        let light = enter(gibby::Mix::Light, self.limit)?;
        if light
            .ladders
            .iter()
            .flat_map(|ladder| &ladder.rungs)
            .all(|&(_, error)| error == gibby::NO_ANSWER)
        {
            // It never finished scoring, which the mix does not change.
            return Ok(light);
        }
        let default = enter(gibby::Mix::Default, light.seconds)?;
        Ok(if default.arrived && default.seconds < light.seconds { default } else { light })
    }
}

fn chart(case: &Case, entries: [(&str, Option<&Entry>); 2]) -> Chart {
    let lines = entries.into_iter().flat_map(|(name, entry)| {
        let points = |ladder: &Ladder| {
            Vec::from_iter(ladder.rungs.iter().map(|&(t, e)| (t, e.clamp(0.01, 1.0))))
        };
        entry.into_iter().flat_map(|entry| &entry.ladders).map(move |ladder| {
            match ladder.rungs.len() {
                1 => Series::scatter(name, points(ladder)),
                _ => Series::line(name, points(ladder)).thin(),
            }
        })
    });
    Chart::new(
        Axis::log("CPU seconds").range(0.001, 300.0),
        Axis::log("Largest error").range(0.008, 1.3),
    )
    .title(&case.name)
    .all_series(lines)
    .reference(Reference::Horizontal(case.tolerance()), "tolerance")
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
