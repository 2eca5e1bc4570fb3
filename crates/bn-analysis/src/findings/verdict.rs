//! In words: why a run is unfinished.

use bn_graph::{Edge, quote};
use bn_mcmc::{Link, Remedy};

use super::Findings;

const MOST_NAMED: usize = 5;

impl Findings<'_> {
    pub(super) fn in_doubt(&self) -> &[Edge] {
        self.posterior.diagnostics.as_ref().map_or(&[], |diagnostics| &diagnostics.in_doubt)
    }

    /// Sentences on what fell short, unless the run has converged.
    pub fn shortfall(&self) -> Option<String> {
        let posterior = self.posterior;
        if posterior.converged {
            return None;
        }
        if self.model.fit.cut_short.is_some() {
            return Some("The search for `auto` strengths ran out of time.".into());
        }
        let precision = self.model.config.sampler.precision;
        let edges = self.in_doubt().iter().map(|&edge| self.show(edge));
        let queries = self.queries().filter(|(.., estimate)| estimate.mcse > precision);
        let mut sentences = Vec::from_iter(listed("Edges in doubt", edges));
        sentences.extend(listed("Queries in doubt", queries.map(|(name, ..)| name.clone())));
        if !sentences.is_empty() {
            let worst = posterior.worst_mcse();
            sentences
                .push(format!("The largest error is {worst:.4}, for a target of {precision}."));
        }
        if let Some(diagnostics) = &posterior.diagnostics {
            if !diagnostics.in_doubt.is_empty() {
                sentences.push(format!("Chains differ by up to {:.2}.", diagnostics.disagreement));
            }
            let traces =
                [("log score", diagnostics.log_weight), ("edge count", diagnostics.edge_count)];
            sentences.extend(traces.into_iter().filter_map(|(name, mixing)| {
                let mixing = mixing.filter(|mixing| !mixing.is_adequate())?;
                let (r_hat, ess) = (mixing.r_hat, mixing.bulk_ess);
                Some(format!(
                    "The {name} has not mixed (R-hat {r_hat:.3}, effective size {ess:.0})."
                ))
            }));
        }
        if sentences.is_empty() {
            sentences.push("The chains are too short for their errors to be trusted.".into());
        }
        sentences.extend(self.what_stands());
        Some(sentences.join(" "))
    }

    /// How far an unfinished run's links can be trusted, and what would settle the rest.
    fn what_stands(&self) -> Vec<String> {
        let doubts = self.posterior.doubts(self.model.config.sampler.precision);
        let kinds = [
            ("Settled links", &doubts.settled),
            ("Links with only their direction in doubt", &doubts.direction),
            ("Links in doubt", &doubts.presence),
        ];
        let list = |(label, links): (&str, &Vec<Link>)| {
            let edges = links.iter().map(|link| link.edge).filter(|&e| self.model.is_finding(e));
            listed(label, edges.map(|edge| self.show(edge)))
        };
        let remedies = doubts.remedies.iter().filter_map(|remedy| self.remedy(remedy));
        kinds.into_iter().filter_map(list).chain(remedies).collect()
    }

    fn remedy(&self, remedy: &Remedy) -> Option<String> {
        match remedy {
            Remedy::MoreTime(factor) => {
                Some(format!("About {:.0} times the time so far should do.", factor.ceil()))
            }
            Remedy::Precision(precision) => {
                Some(format!("The run meets a precision of {precision:.3} already."))
            }
            Remedy::MaxParents(limit) => Some(format!(
                "The graphs are dense: `--max-parents {limit}` leaves far fewer modes."
            )),
            Remedy::FewerVariables(nodes) => {
                let names = nodes.iter().map(|&node| quote(&self.model.variables.names()[node]));
                listed("Half of the doubts would go with these variables", names)
            }
            _ => None,
        }
    }

    /// How far a sampler's search for parent sets was complete.
    pub fn thoroughness(&self) -> Option<String> {
        let size = self.posterior.diagnostics.as_ref()?.all_sets_up_to.filter(|&size| size > 0)?;
        let size = size.min(self.model.target.prior().max_parents());
        Some(format!(
            "The sampler scored every parent set of size {size} or less, and searched among the larger ones."
        ))
    }
}

pub(super) fn listed(label: &str, mut items: impl Iterator<Item = String>) -> Option<String> {
    let named = Vec::from_iter(items.by_ref().take(MOST_NAMED));
    let more = match items.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    (!named.is_empty()).then(|| format!("{label}: {}{more}.", named.join(", ")))
}
