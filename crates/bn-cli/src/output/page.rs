//! The findings as the plain data of a report.

use bn_mcmc::{Draw, Mixing, RankedGraph};

use super::Findings;
use crate::report::{Estimate, ProbableGraph, QueryResult, RunReport, Trace, Verdict};
use crate::run::{has_result, is_exact};

/// How many of the most probable graphs are listed.
const GRAPHS: usize = 10;

impl Findings<'_> {
    /// The smallest class of each column.
    pub fn classes(&self) -> Vec<Option<String>> {
        let variables = &self.run.model.variables;
        let class = |name: &String| Some(variables.class_of(variables.node(name)?)?.to_owned());
        self.names.iter().map(class).collect()
    }

    /// The report, given [`Self::classes`].
    pub fn report<'a>(&'a self, classes: &'a [Option<String>]) -> RunReport<'a> {
        let (model, posterior) = (&self.run.model, self.posterior);
        let (config, description) = (&model.config, &model.dataset.description);
        let file_name = || Some(config.data.path.as_ref()?.file_name()?.display().to_string());
        let title = config.report.title.clone().or_else(file_name).filter(|title| title != "-");
        let query =
            |(name, expression, answer): (&String, &String, bn_mcmc::Estimate)| QueryResult {
                name: name.clone(),
                expression: expression.clone(),
                probability: Estimate { value: answer.probability, mcse: answer.mcse },
            };
        let graph = |RankedGraph { draw, probability }| ProbableGraph {
            edges: draw.graph.edges().map(|edge| self.pair(edge)).collect(),
            probability,
            log_score: draw.log_weight,
        };
        let listed = if has_result(posterior) { GRAPHS } else { 0 };
        let graphs = posterior.draws.most_probable(listed, posterior.log_total);
        let flattered =
            model.fit.lines(config).map(|line| line + ", which flatters its Bayes factor");
        let warnings = description.warnings.iter().cloned().chain(flattered);
        RunReport {
            title: title.unwrap_or_else(|| "Posterior network".into()),
            subtitle: format!(
                "{} variables · {} rows · {} score · {} method",
                self.names.len(),
                description.rows,
                config.score.kind.map_or("tabulated".into(), |kind| kind.to_string()),
                posterior.method
            ),
            stamp: config.report.stamp.clone(),
            verdict: self.verdict(),
            warnings: warnings.chain(self.check_warning()).collect(),
            edges: self.edges(),
            classes,
            queries: self.queries().map(query).collect(),
            graphs: graphs.into_iter().map(graph).collect(),
            beliefs: self.belief_check(),
            traces: self.traces(),
            input: model.input_lines(),
            config: config.to_toml(),
        }
    }

    fn verdict(&self) -> Verdict {
        match self.shortfall() {
            Some(shortfall) => Verdict::Unfinished {
                reason: format!("{shortfall} {}", self.run.advice()),
                doubtful: self.in_doubt().iter().map(|&edge| self.pair(edge)).collect(),
            },
            None if is_exact(self.posterior) => Verdict::Exact,
            None => Verdict::Converged {
                precision: self.run.model.config.sampler.precision,
                largest_mcse: self.posterior.worst_mcse(),
            },
        }
    }

    fn traces(&self) -> Vec<Trace> {
        let diagnostics = self.posterior.diagnostics.as_ref();
        let Some(diagnostics) = diagnostics.filter(|_| has_result(self.posterior)) else {
            return Vec::new();
        };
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
