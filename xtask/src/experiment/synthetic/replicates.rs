//! The analysis repeated on many simulated tables, exactly and by MC3.

use std::num::NonZeroUsize;

use anyhow::Result;
use bn_graph::Dag;
use bn_mcmc::{Exact, Target};
use bn_report::figure::{Axis, Chart, Interval, Series};
use bn_report::report::Cell::{self, Number};
use bn_score::Table;
use rayon::prelude::*;
use serde::Deserialize;

use super::{MEASURES, Synthetic, association, flags, measures, optional, ranking_measures};
use crate::experiment::chains::{Schedule, chain_seed};
use crate::experiment::report::{Report, Sheet, row};
use crate::experiment::statistics::{largest_difference, spread};
use crate::experiment::study::{NamedPrior, Study, position, targets};

/// Intervals run from this quantile to its mirror image.
const TAIL: f64 = 0.1;
const METHODS: [&str; 2] = ["Exact", "MC3"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replicates {
    tables: NonZeroUsize,
    /// A limit that makes the exact method quick. MC3 has it too.
    max_parents: Option<usize>,
    /// Priors to compare here only.
    #[serde(default)]
    more_priors: Vec<NamedPrior>,
    /// The prior whose believed edges are checked against the data.
    check: String,
}

/// What one prior, or the baseline, achieved on one table.
struct Outcome {
    /// By each of [`METHODS`]. A belief about the whole graph has no exact answer.
    measures: [Option<[f64; 3]>; 2],
    /// MC3's largest error in an edge probability.
    error: Option<f64>,
}

impl Replicates {
    pub fn add_to(&self, report: &mut Report, synthetic: &Synthetic, study: &Study) -> Result<()> {
        let mut study = study.clone();
        study.config.prior.max_parents = self.max_parents.or(study.config.prior.max_parents);
        let priors = [&synthetic.priors[..], &self.more_priors].concat();
        let (checked, truth) =
            (position(&priors, "check", &self.check)?, synthetic.simulation.graph()?);
        let first = study.simulate(&synthetic.simulation, synthetic.seed)?;
        let (_, checked_target) = targets(&first, &priors)?.swap_remove(checked);
        let analyse = |table: usize| {
            let seed = synthetic.seed.wrapping_add(table as u64);
            let model = study.simulate(&synthetic.simulation, seed)?;
            let targets = targets(&model, &priors)?;
            let outcomes = analyse(&synthetic.mc3, &model.dataset.table, &targets, &truth, seed)?;
            Ok((outcomes, flags::overruled(&targets[checked].1)?))
        };
        let (tables, overruled): (Vec<_>, Vec<_>) =
            (0..self.tables.get()).into_par_iter().map(analyse).collect::<Result<_>>()?;

        let limit = study.config.prior.max_parents;
        let limit =
            limit.map(|limit| format!(", with at most {limit} parents")).unwrap_or_default();
        report.section(
            "Many tables",
            &format!(
                "The analysis on {} tables{limit}. Each result is a median, with the 10% and 90% \
                 quantiles. A prior on the whole graph has no exact answer.",
                self.tables
            ),
        );
        let names = priors.iter().map(|prior| prior.name.as_str()).chain([association::NAME]);
        let results = Results { names: names.collect(), tables };
        results.draw(report, synthetic);
        results.tabulate(report, synthetic);
        let prior = (self.check.as_str(), checked_target.prior());
        flags::add_to(report, prior, first.variables.names(), &truth, &overruled);
        Ok(())
    }
}

/// The outcome of each prior and then of the baseline, on the table of one seed.
fn analyse(
    mc3: &Schedule,
    table: &Table,
    targets: &[(String, Target)],
    truth: &Dag,
    seed: u64,
) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    let mut scored: Option<Exact> = None;
    for (_, target) in targets {
        // One seed for all, so that two chains part only where their priors differ.
        let sampled = mc3.run(target, &[], chain_seed(seed, 0)).edges;
        let mut exact_edges = None;
        if target.prior().is_modular() {
            let exact = match &scored {
                Some(earlier) => earlier.with_prior(target.prior().clone(), &|| false),
                None => Exact::new(target, &|| false),
            }?;
            exact_edges = Some(scored.insert(exact).edges().probabilities());
        }
        let exact = exact_edges.as_deref();
        outcomes.push(Outcome {
            measures: [exact, Some(&sampled)].map(|edges| Some(measures(edges?, truth))),
            error: exact.map(|exact| largest_difference(exact, &sampled)),
        });
    }
    let baseline = ranking_measures(&association::log_odds_ratios(table)?, truth);
    outcomes.push(Outcome { measures: [Some(baseline), None], error: None });
    Ok(outcomes)
}

/// For each table, an outcome for each name.
struct Results<'a> {
    names: Vec<&'a str>,
    tables: Vec<Vec<Outcome>>,
}

impl Results<'_> {
    /// The spread over the tables of one prior's `value`, if it has one.
    fn spread(&self, prior: usize, value: impl Fn(&Outcome) -> Option<f64>) -> Option<Interval> {
        let values = self.tables.iter().map(|table| value(&table[prior]).filter(|x| !x.is_nan()));
        Some(spread(prior as f64, values.collect::<Option<Vec<_>>>()?, TAIL))
    }

    fn measure(&self, prior: usize, method: usize, measure: usize) -> Option<Interval> {
        self.spread(prior, |outcome| Some(outcome.measures[method]?[measure]))
    }

    fn draw(&self, report: &mut Report, synthetic: &Synthetic) {
        let priors = || 0..self.names.len();
        let frame =
            |label| Chart::new(label, Axis::categories(self.names.clone())).size(300.0, 210.0);
        let mut charts = Vec::from([0, 1, 2].map(|measure| {
            let ours = [0, 1].map(|method| {
                let intervals = priors().filter_map(|prior| self.measure(prior, method, measure));
                Series::intervals(METHODS[method], intervals)
            });
            let paper = priors().filter_map(|prior| {
                Some((synthetic.published(self.names[prior]).measures()[measure]?, prior as f64))
            });
            let paper = Series::scatter("The paper's one table", paper);
            frame(Axis::linear(MEASURES[measure].0)).all_series(ours).series(paper)
        }));
        let errors = priors().filter_map(|prior| self.spread(prior, |outcome| outcome.error));
        let axis = Axis::linear("Largest error in an edge probability");
        charts.push(frame(axis).series(Series::intervals(METHODS[1], errors)));

        let mut rows = Vec::new();
        for (table, outcomes) in (1_usize..).zip(&self.tables) {
            for (&name, outcome) in self.names.iter().zip(outcomes) {
                for (method, values) in METHODS.into_iter().zip(outcome.measures) {
                    let error = optional(outcome.error.filter(|_| method == METHODS[1]), 3);
                    rows.extend(values.map(|values| {
                        let values = values.map(|value| Number(value, 2));
                        [row![table, name, method], values.into(), vec![error]].concat()
                    }));
                }
            }
        }
        let header = ["Table", "Prior", "Method"].into_iter().chain(MEASURES.map(|(name, _)| name));
        report.figure(
            "replicates",
            Chart::grid(&charts, 2),
            "Medians over the tables, with bars from the 10% to the 90% quantile.",
            Sheet::new(header.chain(["Largest error"]), rows),
        );
    }

    fn tabulate(&self, report: &mut Report, synthetic: &Synthetic) {
        let cells = |interval: Option<Interval>, decimals: usize| -> Vec<Cell> {
            let values = interval.map_or([f64::NAN; 3], |one| [one.value, one.low, one.high]);
            values.map(|value| Number(value, decimals)).into()
        };
        let mut rows = Vec::new();
        for (measure, (label, decimals)) in MEASURES.into_iter().enumerate() {
            for (prior, &name) in self.names.iter().enumerate() {
                let [exact, sampled] = [0, 1].map(|method| self.measure(prior, method, measure));
                let paper = optional(synthetic.published(name).measures()[measure], decimals);
                if exact.or(sampled).is_some() {
                    rows.push(
                        [row![label, name, paper], cells(exact, 1), cells(sampled, 1)].concat(),
                    );
                }
            }
        }
        let header = [
            "Measure",
            "Prior",
            "Paper",
            "Exact",
            "Exact 10%",
            "Exact 90%",
            "MC3",
            "MC3 10%",
            "MC3 90%",
        ];
        report.table("medians", "Recovery of the edges", Sheet::new(header, rows));

        let errors = self.names.iter().enumerate().filter_map(|(prior, &name)| {
            let error = self.spread(prior, |outcome| outcome.error)?;
            Some([row![name], cells(Some(error), 2)].concat())
        });
        let errors = Sheet::new(["Prior", "Median", "10%", "90%"], errors);
        report.table("mc3-error", "MC3's largest error in an edge probability", errors);
    }
}
