//! The checks on the terminal.

use bn_analysis::findings::{Flag, Fragile};
use bn_analysis::{EdgeCount, Findings};
use bn_report::report::{BeliefResult, Estimate, Shuffled};

use super::print::table;

/// The terminal lists at most this many edges of each kind.
const MOST_LISTED: usize = 8;

pub fn check_lines(findings: &Findings<'_>) -> Vec<String> {
    [evidence, flags, sweeps, noise, fragile].iter().flat_map(|part| part(findings)).collect()
}

fn evidence(findings: &Findings<'_>) -> Vec<String> {
    let row = |(_, result): (_, BeliefResult)| {
        // Adding zero keeps a tiny negative mean from showing as -0.00.
        let [before, after] = [result.prior_concordance, result.posterior_concordance]
            .map(|mean| (mean * 100.0).round() / 100.0 + 0.0);
        let evidence = match result.log_bayes_factor {
            Estimate { value, .. } if value.is_nan() => "unknown".into(),
            Estimate { value, mcse: 0.0 } => format!("{value:.2}"),
            Estimate { value, mcse } => format!("{value:.2} ± {mcse:.2}"),
        };
        let (concordance, reading) = (format!("{before:.2} to {after:.2}"), result.reading());
        let strength = strength(result.strength);
        (result.name, format!("{strength:9} {concordance:19} {evidence:17} {reading}"))
    };
    let heading = "strength  concordance         log Bayes factor";
    table("Belief", heading, findings.results().map(row).collect())
}

/// Short enough for its column, however large.
fn strength(value: f64) -> String {
    if value < 1e4 { format!("{value:.2}") } else { format!("{value:.1e}") }
}

fn flags(findings: &Findings<'_>) -> Vec<String> {
    let row = |flag: &Flag| {
        let [before, after] = findings.before_and_after(flag.edge);
        let without = |value: Option<f64>, what| Some(format!("{:.3} without {what}", value?));
        let is_different = |&any: &f64| Some(any) != flag.without_this_belief;
        let details = [
            flag.belief.map(|belief| findings.belief_name(belief).to_owned()),
            without(flag.without_this_belief, "it"),
            without(flag.without_beliefs.filter(is_different), "any"),
        ];
        let details = Vec::from_iter(details.into_iter().flatten()).join("; ");
        let reason = format!("{} ({details})", flag.finding);
        (findings.show(flag.edge), format!("{before:<7.3}{after:<11.3}{reason}"))
    };
    let kinds = ["Overruled by the data", "From belief alone"].into_iter().zip(findings.flags());
    let list = |(title, flags): (_, Vec<_>)| {
        abridged(title, "prior  posterior", flags.iter().map(row), "belief-edges.csv")
    };
    kinds.flat_map(list).collect()
}

fn sweeps(findings: &Findings<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (belief, points) in findings.sweeps() {
        let cells = |values: Vec<f64>| values.iter().map(|v| format!("{v:8.2}")).collect();
        let evidence = points.iter().map(|point| point.log_bayes_factor.value).collect();
        let mut rows = vec![("log Bayes factor".to_owned(), cells(evidence))];
        for curve in findings.curves(points).into_iter().filter(|curve| curve.kind == "query") {
            rows.push((curve.name, cells(curve.estimates.iter().map(|e| e.probability).collect())));
        }
        let strengths =
            String::from_iter(points.iter().map(|p| format!("{:>8}", strength(p.strength))));
        lines.extend(table(&format!("{belief} at strength"), &strengths, rows));
    }
    if findings.sweeps().count() > 1 {
        lines.push("In each sweep the other beliefs stay on.".into());
    }
    lines
}

fn noise(findings: &Findings<'_>) -> Vec<String> {
    let Some(Shuffled { expected_edges, links, .. }) = findings.noise() else { return Vec::new() };
    let found = EdgeCount::of(&findings.posterior.edges, findings.context.model);
    let rows = vec![
        ("as given".into(), format!("{:<16.1}{}", found.expected, found.links)),
        ("with shuffled columns".into(), format!("{expected_edges:<16.1}{links:.1}")),
    ];
    table("The table", "expected edges  links from 0.5", rows)
}

fn fragile(findings: &Findings<'_>) -> Vec<String> {
    let Some(fragile) = findings.fragile() else { return Vec::new() };
    if fragile.is_empty() {
        return vec![String::new(), "No finding of 0.9 or more fails on resampled tables.".into()];
    }
    let row = |&Fragile { edge, direction_only, probability, stable, .. }: &_| {
        let part = if direction_only { "the direction" } else { "the link" };
        (findings.show(edge), format!("{probability:<13.3}{stable:<11.3}{part}"))
    };
    abridged("Sure, but not stable", "probability  resampled", fragile.iter().map(row), "edges.csv")
}

fn abridged(
    title: &str,
    heading: &str,
    rows: impl ExactSizeIterator<Item = (String, String)>,
    file: &str,
) -> Vec<String> {
    let more = rows.len().saturating_sub(MOST_LISTED);
    let mut lines = table(title, heading, rows.take(MOST_LISTED).collect());
    if more > 0 {
        lines.push(format!("and {more} more in {file}"));
    }
    lines
}
