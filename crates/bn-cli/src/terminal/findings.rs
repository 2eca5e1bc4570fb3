//! The summary on the terminal.

use bn_analysis::findings::Context;
use bn_analysis::{Error::NoResult, Findings, Run};
use bn_graph::Edge;
use bn_mcmc::Estimate;

use super::check::check_lines;
use super::print::{Status, say, table, warn};
use crate::error::Error;

/// The terminal lists at most this many links, each at least this probable.
const MOST_LINKS: usize = 15;
const WEAKEST_LINK: f64 = 0.1;

/// Shows the results of a run, and what to do if it is unfinished.
pub fn conclude(run: &Run) -> Result<Status, Error> {
    let shortfall = match run.brief_findings() {
        Err(NoResult) => Some(Context::NO_RESULT.into()),
        findings => {
            let findings = findings?;
            say(lines(&findings).join("\n"))?;
            findings.shortfall()
        }
    };
    let Some(shortfall) = shortfall else { return Ok(Status::Done) };
    warn(format_args!("unfinished: {shortfall}\n{}", run.context().advice()));
    Ok(Status::Unfinished)
}

/// The strongest edges, the queries, the checks and the verdict.
fn lines(findings: &Findings<'_>) -> Vec<String> {
    let Context { model, path, .. } = findings.context;
    let mut lines = Vec::from_iter(model.fit.lines(&model.config));
    lines.extend(model.config.report.stamp.clone());
    lines.extend(strongest_edges(findings));
    let row = |(name, _, answer): (&String, _, _)| (name.clone(), with_error(answer));
    lines.extend(table("Query", "probability", findings.queries().map(row).collect()));
    lines.extend(check_lines(findings));
    lines.extend(findings.warnings().into_iter().flat_map(|line| [String::new(), line]));

    let folder = path.unwrap_or(".".as_ref());
    let path = if model.config.report.skip { folder } else { &folder.join("report.html") };
    lines.extend([String::new(), format!("{}. See {}", verdict(findings), path.display())]);
    if findings.posterior.converged {
        lines.push("That is about the computation. `bn check` tests the model.".into());
    }
    lines
}

fn verdict(findings: &Findings<'_>) -> String {
    let posterior = findings.posterior;
    match &posterior.diagnostics {
        _ if !posterior.converged => "Unfinished".into(),
        Some(diagnostics) if !findings.is_exact() => format!(
            "Converged after {} iterations of {} {} chains, with errors of at most {:.4}",
            diagnostics.iterations,
            posterior.draws.chains().len(),
            posterior.method,
            posterior.worst_mcse()
        ),
        _ => "The edge probabilities are exact".into(),
    }
}

/// Each link once, in its more probable direction.
fn strongest_edges(findings: &Findings<'_>) -> Vec<String> {
    let edges = findings.edges();
    let link = |(edge, estimate): (Edge, Estimate)| {
        let (from, to) = findings.pair(edge)?;
        let backward = edges.probability[edges.index(to, from)];
        let leads = edges.dynamic || (estimate.probability, to) > (backward, from);
        let adjacent = edges.adjacent(from, to);
        (leads && adjacent >= WEAKEST_LINK).then_some((edge, estimate, adjacent))
    };
    let mut links = Vec::from_iter(findings.posterior.edges.iter().filter_map(link));
    if links.is_empty() {
        return vec![String::new(), format!("No link has a probability of {WEAKEST_LINK}.")];
    }
    let rank = |&(_, estimate, adjacent): &(_, Estimate, f64)| {
        (adjacent * 1e3).round() + estimate.probability
    };
    links.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let row = |&(edge, estimate, adjacent): &(_, _, f64)| {
        let either_way = if edges.dynamic { String::new() } else { format!("{adjacent:.3}") };
        (findings.show(edge), format!("{:15}{either_way}", with_error(estimate)))
    };
    let heading = if edges.dynamic { "probability" } else { "probability    either way" };
    table("Strongest edges", heading, links.iter().take(MOST_LINKS).map(row).collect())
}

fn with_error(Estimate { probability, mcse }: Estimate) -> String {
    if mcse == 0.0 {
        format!("{probability:.3}")
    } else {
        format!("{probability:.3} ± {:.3}", mcse.max(0.001))
    }
}
