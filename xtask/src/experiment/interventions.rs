//! Perturbed measurements against a reference network, with and without modelling the perturbations.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use bn_analysis::{Config, Model};
use bn_data::{DataSettings, Dataset, TableProblem};
use bn_graph::{Edge, Timing, Variables};
use bn_mcmc::Exact;
use bn_report::figure::Figure;
use bn_report::report::Cell::Number;
use serde::Deserialize;

use super::Experiment;
use super::accuracy::{curve_sheet, edge_roc, roc_chart};
use super::networks::{adjacency, all_edges, draw_consensus, draw_graph, edge_sheet};
use super::report::{Report, Sheet, row};
use super::simulation::{edited, graph};
use super::statistics::differences;
use super::study::{NamedPrior, Study, targets};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interventions {
    priors: Vec<NamedPrior>,
    /// The edges of the network to compare with.
    reference: Vec<String>,
    raw: Option<Raw>,
}

/// The measurements that the table was prepared from, a file for each condition.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Raw {
    /// Its paths are relative to the table's folder, and `interventions` names the condition.
    data: DataSettings,
    /// The files' name for each variable that the table names otherwise.
    names: BTreeMap<String, String>,
    /// What the preparation did, for the report.
    remark: String,
}

/// The name of an analysis, and its probability for each edge.
type Analysis = (String, Vec<f64>);

impl Raw {
    /// The analyses of the raw values under the default score and no belief, with their edges
    /// among `variables`. There are none if the files are absent.
    fn analyses(&self, study: &Study, variables: &Variables) -> Result<Vec<Analysis>> {
        let table = study.config.data.path.as_ref().context("no table is given")?.first();
        let mut with_targets = Config::default();
        (with_targets.data, with_targets.prior) = (self.data.clone(), study.config.prior.clone());
        for path in with_targets.data.path.iter_mut().flat_map(|paths| paths.as_mut_slice()) {
            *path = table.with_file_name(&*path);
        }
        let mut both = with_targets.clone();
        both.prior.adjust_for.extend(self.data.interventions.clone());
        let mut adjusted = both.clone();
        adjusted.data.interventions = None;
        adjusted.data.targets.clear();

        let mut analyses = Vec::new();
        for (name, config) in [
            ("Raw values, targets modelled", with_targets),
            ("Raw values, condition adjusted for", adjusted),
            ("Raw values, targets and condition", both),
        ] {
            let model = match Model::load(config) {
                Err(bn_analysis::Error::TableFile(e))
                    if matches!(e.problem, TableProblem::NoFiles) =>
                {
                    break;
                }
                model => model?,
            };
            let node = |name: &String| {
                let name = self.names.get(name).unwrap_or(name);
                model.variables.node(name).with_context(|| format!("the files lack {name:?}"))
            };
            let nodes = variables.names().iter().map(node).collect::<Result<Vec<_>>>()?;
            let edges = Exact::new(&model.target, &|| false)?.edges().probabilities();
            let edges = BTreeMap::from_iter(all_edges(model.variables.len()).zip(edges));
            let edge = |edge: Edge| edges[&Edge::new(nodes[edge.from], nodes[edge.to])];
            analyses.push((name.into(), all_edges(nodes.len()).map(edge).collect()));
        }
        Ok(analyses)
    }
}

impl Experiment for Interventions {
    fn run(&self, study: &Study) -> Result<Report> {
        let (model, mut report) = study.open(None, 0)?;
        let perturbed =
            model.dataset.table.columns().iter().any(|column| !column.forced.is_empty());
        ensure!(perturbed, "no row has an intervention: check `interventions` under [data]");
        let variables = &model.variables;
        let reference = graph(&self.reference, variables, Timing::Static)?;
        let table = edited(&model.dataset.table, |column| column.forced.clear())?;
        let observed = study.model(Dataset { table, ..model.dataset.clone() })?;

        let mut analyses = Vec::new();
        for (treatment, model) in
            [("Interventions ignored", &observed), ("Interventions modelled", &model)]
        {
            for (prior, target) in targets(model, &self.priors)? {
                let edges = Exact::new(&target, &|| false)?.edges().probabilities();
                analyses.push((format!("{treatment}, {prior}"), edges));
            }
        }
        if let Some(raw) = &self.raw {
            let more = raw.analyses(study, variables)?;
            let place = raw.data.path.as_ref().context("`raw` needs a `path`")?.first().display();
            let found = match more.is_empty() {
                true => {
                    format!("To analyse the raw values too, put them in {place} beside the table.")
                }
                false => format!("The raw values in {place} have the default score and no belief."),
            };
            report.section("Raw values", &format!("{} {found}", raw.remark));
            analyses.extend(more);
        }
        let curves = analyses.iter().map(|(name, edges)| (&name[..], edge_roc(edges, &reference)));
        let curves = Vec::from_iter(curves);

        let edge_count = reference.edge_count();
        report.section(
            "Results",
            &format!(
                "Every posterior is exact. An edge is called if its probability is above 0.5. The \
                 reference has {edge_count} edges, and is a consensus rather than the truth."
            ),
        );
        let truth = adjacency(&reference);
        let summary = analyses.iter().zip(&curves).map(|((name, edges), (_, curve))| {
            let called = all_edges(reference.nodes()).zip(edges).filter(|&(_, &p)| p > 0.5);
            let count =
                |test: &dyn Fn(Edge) -> bool| called.clone().filter(|&(e, _)| test(e)).count();
            row![
                name.as_str(),
                count(&|edge| reference.has(edge)),
                count(&|edge| reference.has(edge.reversed())),
                count(&|edge| !reference.has(edge) && !reference.has(edge.reversed())),
                Number(curve.area(), 3),
                Number(differences(edges, &truth).sum(), 1),
            ]
        });
        let header = [
            "Analysis",
            "Right",
            "Reversed",
            "Extra",
            "ROC area",
            "Mean squared Frobenius distance",
        ];
        report.table("summary", "Called edges against the reference", Sheet::new(header, summary));
        let roc = roc_chart(&curves, None).size(460.0, 280.0);
        report.figure("roc", roc.figure(), "Edges ranked by probability.", curve_sheet(&curves));

        let matrices = analyses.iter().map(|(name, edges)| (name.as_str(), &edges[..]));
        let networks =
            matrices.clone().map(|(name, edges)| draw_consensus(variables, edges).title(name));
        report.figure(
            "networks",
            Figure::grid(&Vec::from_iter(networks), self.priors.len()),
            "The pairs that are more likely adjacent than not.",
            edge_sheet(variables, Timing::Static, matrices),
        );
        report.figure(
            "reference",
            draw_graph(variables, &reference, None),
            "The reference network.",
            edge_sheet(variables, Timing::Static, [("Present", &truth[..])]),
        );
        Ok(report)
    }
}
