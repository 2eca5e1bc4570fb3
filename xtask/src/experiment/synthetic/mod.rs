//! Priors on a known network: Figures 4 to 6 and Tables 2 and 3 of Mukherjee and Speed.

mod association;
mod flags;
mod replicates;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use bn_graph::{Dag, Feature};
use bn_mcmc::{Exact, Odds, Target};
use bn_report::figure::Chart;
use bn_report::report::Cell::{self, Number, Probability};
use replicates::Replicates;
use serde::Deserialize;

use super::Experiment;
use super::accuracy::{curve_sheet, edge_roc, roc_chart};
use super::chains::{Runs, Schedule, draw_traces};
use super::networks::{adjacency, draw_graph, edge_sheet};
use super::report::{Report, Sheet, row};
use super::simulation::Simulation;
use super::statistics::differences;
use super::study::{NamedPrior, Study, targets};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Synthetic {
    seed: u64,
    priors: Vec<NamedPrior>,
    /// Two expressions, for the odds of the first over the second.
    odds: [String; 2],
    /// An expression whose probability is reported.
    path: String,
    simulation: Simulation,
    mc3: Schedule,
    replicates: Replicates,
    /// The values to show beside ours, by prior.
    #[serde(default)]
    paper: BTreeMap<String, Published>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Published {
    true_before_false: Option<f64>,
    false_to_find_all: Option<f64>,
    distance: Option<f64>,
    odds: Option<f64>,
    path: Option<f64>,
}

impl Published {
    /// In the order of [`MEASURES`].
    fn measures(&self) -> [Option<f64>; 3] {
        [self.true_before_false, self.false_to_find_all, self.distance]
    }
}

/// The name and the decimals of each of [`measures`].
const MEASURES: [(&str, usize); 3] = [
    ("True positives before a false one", 0),
    ("False positives to find all", 0),
    ("Mean squared Frobenius distance", 2),
];

/// How well edge probabilities recover `truth`. The mean squared distance of the graphs from it is
/// the sum of the edges' errors.
fn measures(edges: &[f64], truth: &Dag) -> [f64; 3] {
    let roc = edge_roc(edges, truth);
    let distance = differences(edges, &adjacency(truth)).sum();
    [roc.true_before_first_false() as f64, roc.false_to_find_all() as f64, distance]
}

/// [`measures`] of a ranking that is not a posterior, and so has no distance.
fn ranking_measures(scores: &[f64], truth: &Dag) -> [f64; 3] {
    let [found, needed, _] = measures(scores, truth);
    [found, needed, f64::NAN]
}

fn optional(value: Option<f64>, decimals: usize) -> Cell {
    Number(value.unwrap_or(f64::NAN), decimals)
}

impl Experiment for Synthetic {
    fn run(&self, study: &Study) -> Result<Report> {
        self.mc3.check()?;
        for name in self.paper.keys() {
            let known = self.priors.iter().any(|prior| prior.name == *name);
            ensure!(
                known || name == association::NAME,
                "`paper` names {name:?}, which is not one of `priors`"
            );
        }
        let (model, mut report) = study.open_simulated(&self.simulation, self.seed)?;
        let (truth, variables) = (self.simulation.graph()?, &model.variables);
        let feature =
            |text: &String| Feature::parse(text, variables).with_context(|| format!("in `{text}`"));
        let features = [feature(&self.odds[0])?, feature(&self.odds[1])?, feature(&self.path)?];
        let targets = targets(&model, &self.priors)?;
        let association = association::log_odds_ratios(&model.dataset.table)?;
        let all = self.mc3.compare(&targets, &features, self.seed);

        report.figure(
            "graph",
            draw_graph(variables, &truth, None),
            "The graph from which the data are simulated.",
            edge_sheet(variables, truth.timing(), [("Present", &adjacency(&truth)[..])]),
        );
        let Schedule { iterations, burn_in, .. } = self.mc3;
        report.section(
            "One table",
            &format!(
                "Each prior has {iterations} iterations of MC3, {burn_in} of them burn-in. The paper \
                 used another table, and its graph is known only in part. MC3 gives no odds \
                 where it never visits the second path."
            ),
        );
        let mut rankings =
            Vec::from_iter(all.iter().map(|runs| (runs.prior, &runs.long.edges[..])));
        rankings.push((association::NAME, &association));
        self.add_recovery(&mut report, &rankings, &truth);
        report.numbers("edges", edge_sheet(variables, truth.timing(), rankings));
        self.add_features(&mut report, &targets, &all, &features)?;
        report.section("Traces", "The paper's Figures 5 and 6.");
        draw_traces(&mut report, &all, Some(truth.edge_count()));
        self.replicates.add_to(&mut report, self, study)?;
        Ok(report)
    }
}

impl Synthetic {
    fn published(&self, name: &str) -> Published {
        self.paper.get(name).copied().unwrap_or_default()
    }

    fn add_recovery(&self, report: &mut Report, rankings: &[(&str, &[f64])], truth: &Dag) {
        let curves = rankings.iter().map(|&(name, edges)| (name, edge_roc(edges, truth)));
        let curves = Vec::from_iter(curves);
        let detail = roc_chart(&curves, Some(truth.edge_count())).title("Detail");
        let figure = Chart::grid(&[roc_chart(&curves, None).title("ROC curves"), detail], 2);
        let caption = "Edges ranked by posterior probability, or by absolute log odds ratio.";
        report.figure("roc", figure, caption, curve_sheet(&curves));

        let rows = rankings.iter().map(|&(name, edges)| {
            let measure = if name == association::NAME { ranking_measures } else { measures };
            let pairs = measure(edges, truth).into_iter().zip(self.published(name).measures());
            let cells = pairs.zip(MEASURES).flat_map(|((ours, theirs), (_, decimals))| {
                [Number(ours, decimals), optional(theirs, decimals)]
            });
            row![name].into_iter().chain(cells).collect()
        });
        let columns =
            MEASURES.iter().flat_map(|(name, _)| [name.to_string(), format!("{name}: paper")]);
        let header = ["Prior".to_owned()].into_iter().chain(columns);
        report.table("recovery", "Recovery of the edges", Sheet::new(header, rows));
    }

    fn add_features(
        &self,
        report: &mut Report,
        targets: &[(String, Target)],
        all: &[Runs],
        features: &[Feature; 3],
    ) -> Result<()> {
        let (mut odds, mut path) = (Vec::new(), Vec::new());
        for ((name, target), runs) in targets.iter().zip(all) {
            let exact = Exact::new(target, &|| false)?;
            let [first, second, third] =
                features.each_ref().map(|one| exact.log_probability(one, &|| false));
            let exact_odds = first?.zip(second?).and_then(|(a, b)| Odds::exact(a, b).estimate);
            let (sampled, paper) = (&runs.long.features, self.published(name));
            odds.push(row![
                name.as_str(),
                Probability(sampled[0]),
                Probability(sampled[1]),
                optional(Some(sampled[0] / sampled[1]).filter(|odds| odds.is_finite()), 1),
                optional(exact_odds, 1),
                optional(paper.odds, 0),
            ]);
            let exact = optional(third?.map(f64::exp), 2);
            path.push(row![name.as_str(), Number(sampled[2], 2), exact, optional(paper.path, 2)]);
        }
        let [first, second] = &self.odds;
        let header =
            ["Prior", "First, by MC3", "Second, by MC3", "Odds by MC3", "Exact odds", "Paper"];
        report.table("odds", &format!("Odds of {first} over {second}"), Sheet::new(header, odds));
        let header = ["Prior", "MC3", "Exact", "Paper"];
        report.table("path", &format!("Probability of {}", self.path), Sheet::new(header, path));
        Ok(())
    }
}
