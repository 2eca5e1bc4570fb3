//! The findings as the plain data of a report.

use bn_mcmc::{Draw, Mixing, RankedGraph};
use bn_report::figure::Figure;
use bn_report::report::{Estimate, ProbableGraph, QueryResult, RunReport, Trace, Verdict};

use super::Findings;

impl Findings<'_> {
    /// The whole of `report.html`.
    pub fn html(&self) -> String {
        self.report(&self.classes()).html()
    }

    /// Marks a figure with what a reader must still know once it has left the run.
    pub(crate) fn stamped(&self, figure: Figure) -> Figure {
        figure.stamp_run(self.model.config.report.stamp.as_deref(), self.posterior.converged)
    }

    /// The smallest class of each column.
    pub(super) fn classes(&self) -> Vec<Option<String>> {
        let variables = &self.model.variables;
        let class = |name: &String| Some(variables.class_of(variables.node(name)?)?.to_owned());
        self.names.iter().map(class).collect()
    }

    /// The report, given [`Self::classes`].
    pub(super) fn report<'a>(&'a self, classes: &'a [Option<String>]) -> RunReport<'a> {
        let (model, posterior) = (self.model, self.posterior);
        let (config, description) = (&model.config, &model.dataset.description);
        let query =
            |(name, expression, answer): (&String, &String, bn_mcmc::Estimate)| QueryResult {
                name: name.clone(),
                expression: expression.clone(),
                probability: Estimate { value: answer.probability, mcse: answer.mcse },
            };
        let graph = |RankedGraph { draw, probability }| ProbableGraph {
            edges: draw.graph.edges().filter_map(|edge| self.pair(edge)).collect(),
            probability,
            log_score: draw.log_weight,
        };
        let (graphs, graph_search) = self.best_graphs();
        let fitted = model.fit.lines(config).zip(&model.fit.beliefs);
        let flattered = fitted.map(|(line, &belief)| match self.is_held(belief) {
            true => line + ", which flatters its Bayes factor",
            false => line + ", so it played no part",
        });
        let (effects, failures) = self.effects();
        let warnings = description.warnings.iter().cloned().chain(flattered).chain(failures);
        RunReport {
            title: self.context.title(),
            subtitle: format!(
                "{} variables · {} rows · {} score · {} method",
                self.names.len(),
                description.rows,
                config.score.kind.map_or("tabulated".into(), |kind| kind.to_string()),
                posterior.method
            ),
            stamp: config.report.stamp.clone(),
            verdict: self.verdict(),
            warnings: warnings.chain(self.warnings_for(self.context.shareable())).collect(),
            edges: self.edges(),
            classes,
            adjusted_for: model
                .adjusted()
                .iter()
                .map(|&v| model.variables.names()[v].clone())
                .collect(),
            effects,
            queries: self.queries().map(query).collect(),
            graphs: graphs.into_iter().map(graph).collect(),
            graph_search,
            beliefs: self.belief_check(),
            reliability: self.reliability(),
            traces: self.traces(),
            input: model.input_lines().into_iter().chain(self.thoroughness()).collect(),
            config: config.to_shareable_toml(),
        }
    }

    fn verdict(&self) -> Verdict {
        let (advice, command) = self.context.shareable().next_step();
        match self.shortfall() {
            Some(reason) => Verdict::Unfinished {
                advice: format!("The run stopped before they had settled. {advice}"),
                command,
                reason,
                doubtful: self.in_doubt().iter().filter_map(|&edge| self.pair(edge)).collect(),
            },
            None if self.is_exact() => Verdict::Exact,
            None => Verdict::Converged {
                precision: self.model.config.sampler.precision,
                largest_mcse: self.posterior.worst_mcse(),
            },
        }
    }

    fn traces(&self) -> Vec<Trace> {
        let Some(diagnostics) = &self.posterior.diagnostics else { return Vec::new() };
        let trace = |name: &str, mixing: Option<Mixing>, value: fn(&Draw) -> f64| {
            let numbered = |values: Vec<f64>| (1..).map(f64::from).zip(values).collect();
            Trace {
                name: name.into(),
                chains: self.posterior.draws.trace(value).into_iter().map(numbered).collect(),
                r_hat: mixing.map_or(f64::NAN, |mixing| mixing.r_hat),
                ess: mixing.map_or(f64::NAN, |mixing| mixing.bulk_ess),
            }
        };
        vec![
            trace("Log score", diagnostics.log_weight, |draw| draw.log_weight),
            trace("Edges", diagnostics.edge_count, |draw| draw.graph.edges().len() as f64),
        ]
    }
}
