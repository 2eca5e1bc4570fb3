//! The summary on the terminal.

use bn_graph::Edge;
use bn_mcmc::Estimate;

use super::Findings;
use crate::run::{has_result, is_exact};

/// The terminal lists at most this many links, each at least this probable.
const MOST_LINKS: usize = 15;
const WEAKEST_LINK: f64 = 0.1;

impl Findings<'_> {
    /// The strongest edges, the queries and the verdict, in lines.
    pub fn terminal_lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.run.model.config.report.stamp.clone());
        if has_result(self.posterior) {
            lines.extend(self.strongest_edges());
            let row = |(name, _, answer): (&String, _, _)| (name.clone(), with_error(answer));
            lines.extend(table("Query", "probability", self.queries().map(row).collect()));
            lines.extend(self.check_lines());
        }
        let verdict = match &self.posterior.diagnostics {
            _ if !self.posterior.converged => "Unfinished".into(),
            Some(diagnostics) if !is_exact(self.posterior) => format!(
                "Converged after {} iterations of {} {} chains, with errors of at most {:.4}",
                diagnostics.iterations,
                self.posterior.draws.chains().len(),
                self.posterior.method,
                self.posterior.worst_mcse()
            ),
            _ => "The edge probabilities are exact".into(),
        };
        let folder = self.run.folder.path();
        let path =
            if self.run.model.config.report.skip { folder } else { &folder.join("report.html") };
        lines.extend([String::new(), format!("{verdict}. See {}", path.display())]);
        lines
    }

    /// Each link once, in its more probable direction.
    fn strongest_edges(&self) -> Vec<String> {
        let edges = self.edges();
        let link = |(edge, estimate): (Edge, Estimate)| {
            let (from, to) = self.pair(edge);
            let backward = self.probability[edges.index(to, from)];
            let leads = edges.dynamic || (estimate.probability, to) > (backward, from);
            let adjacent = edges.adjacent(from, to);
            (leads && adjacent >= WEAKEST_LINK).then_some((edge, estimate, adjacent))
        };
        let mut links = Vec::from_iter(self.posterior.edges.iter().filter_map(link));
        if links.is_empty() {
            return vec![String::new(), format!("No link has a probability of {WEAKEST_LINK}.")];
        }
        let rank = |&(_, estimate, adjacent): &(_, Estimate, f64)| {
            (adjacent * 1e3).round() + estimate.probability
        };
        links.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let row = |&(edge, estimate, adjacent): &(_, _, f64)| {
            let either_way = if edges.dynamic { String::new() } else { format!("{adjacent:.3}") };
            (self.show(edge), format!("{:15}{either_way}", with_error(estimate)))
        };
        let heading = if edges.dynamic { "probability" } else { "probability    either way" };
        table("Strongest edges", heading, links.iter().take(MOST_LINKS).map(row).collect())
    }
}

fn with_error(Estimate { probability, mcse }: Estimate) -> String {
    if mcse == 0.0 {
        format!("{probability:.3}")
    } else {
        format!("{probability:.3} ± {:.3}", mcse.max(0.001))
    }
}

/// Two columns under an empty line and their headings, or nothing if there are no rows.
pub(crate) fn table(left: &str, right: &str, rows: Vec<(String, String)>) -> Vec<String> {
    let Some(width) = rows.iter().map(|(left, _)| left.chars().count()).max() else {
        return Vec::new();
    };
    let width = width.max(left.len());
    let line = |left: &str, right: &str| format!("{left:0$}  {1}", width.min(60), right.trim_end());
    let rows = rows.iter().map(|(left, right)| line(left, right));
    [String::new(), line(left, right)].into_iter().chain(rows).collect()
}
