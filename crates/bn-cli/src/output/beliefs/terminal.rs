//! The check of beliefs on the terminal.

use super::Flag;
use crate::check::EdgeCount;
use crate::output::{Findings, table};
use crate::report::{BeliefResult, Estimate};

/// The terminal lists at most this many edges of each kind.
const MOST_LISTED: usize = 8;

impl Findings<'_> {
    pub(in crate::output) fn check_lines(&self) -> Vec<String> {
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
            (
                result.name,
                format!("{:<10.2}{concordance:20}{evidence:18}{reading}", result.strength),
            )
        };
        let heading = "strength  concordance         log Bayes factor";
        let mut lines = table("Belief", heading, self.results().map(row).collect());

        for (title, flags) in
            ["Overruled by the data", "From belief alone"].iter().zip(self.flags())
        {
            let row = |flag: &Flag| {
                let [before, after] = self.before_and_after(flag.edge);
                let belief = flag.belief.map(|belief| format!(" ({})", self.belief_name(belief)));
                let reason = flag.finding.to_owned() + &belief.unwrap_or_default();
                (self.show(flag.edge), format!("{before:<7.3}{after:<11.3}{reason}"))
            };
            let rows = flags.iter().take(MOST_LISTED).map(row).collect();
            lines.extend(table(title, "prior  posterior", rows));
            if flags.len() > MOST_LISTED {
                lines.push(format!("and {} more in belief-edges.csv", flags.len() - MOST_LISTED));
            }
        }
        for (belief, points) in self.sweeps() {
            let cells = |values: Vec<f64>| values.iter().map(|v| format!("{v:8.2}")).collect();
            let evidence = points.iter().map(|point| point.log_bayes_factor.value).collect();
            let mut rows = vec![("log Bayes factor".to_owned(), cells(evidence))];
            for curve in self.curves(points).into_iter().filter(|curve| curve.kind == "query") {
                rows.push((
                    curve.name,
                    cells(curve.estimates.iter().map(|e| e.probability).collect()),
                ));
            }
            let strengths: String = cells(points.iter().map(|point| point.strength).collect());
            lines.extend(table(&format!("{belief} at strength"), &strengths, rows));
        }
        let means = self.shuffled_mean(|n| n.expected).zip(self.shuffled_mean(|n| n.links as f64));
        if let Some((expected, links)) = means {
            let found = EdgeCount::of(&self.posterior.edges, self.run.model.target.timing());
            let rows = vec![
                ("as given".into(), format!("{:<16.1}{}", found.expected, found.links)),
                ("with shuffled columns".into(), format!("{expected:<16.1}{links:.1}")),
            ];
            lines.extend(table("The table", "expected edges  links from 0.5", rows));
        }
        lines.extend(self.check_warning().into_iter().flat_map(|line| [String::new(), line]));
        lines
    }
}
