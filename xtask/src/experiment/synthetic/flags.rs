//! How often the check of beliefs flags false beliefs about edges, and true ones.

use anyhow::Result;
use bn_graph::{Dag, Edge};
use bn_mcmc::check::{Checker, Overruled};
use bn_mcmc::{Method, SamplerSettings, Target};
use bn_prior::Prior;
use bn_report::report::Cell::Probability;

use crate::experiment::networks::all_edges;
use crate::experiment::report::{Report, Sheet, row};

/// The believed edges that the exact posterior overrules.
pub fn overruled(target: &Target) -> Result<Vec<Overruled>> {
    let settings = SamplerSettings::default().with_method(Method::Exact);
    Ok(Checker::new(target, &[], &settings, &|| false)?.check()?.overruled)
}

/// One belief about one edge.
struct Claim {
    edge: Edge,
    likely: bool,
    is_true: bool,
    /// The tables on which the data overrule it.
    flags: usize,
}

impl Claim {
    fn belief(&self) -> &'static str {
        if self.likely { "likely" } else { "unlikely" }
    }
}

/// Adds the tally of what was overruled on each of the `tables`, under the prior called `name`.
pub fn add_to(
    report: &mut Report,
    (name, prior): (&str, &Prior),
    names: &[String],
    truth: &Dag,
    tables: &[Vec<Overruled>],
) {
    let mut claims = Vec::new();
    for (index, belief) in prior.beliefs().iter().enumerate() {
        for edge in all_edges(prior.nodes()).filter(|&edge| prior.allows(edge)) {
            let weight = belief.concordance().edge_weight(edge).unwrap_or(0.0);
            if weight != 0.0 {
                let flagged = tables.iter().flatten();
                let flags =
                    flagged.filter(|flag| (flag.belief, flag.edge) == (index, edge)).count();
                let likely = weight > 0.0;
                claims.push(Claim { edge, likely, is_true: likely == truth.has(edge), flags });
            }
        }
    }
    let describe = |claim: &Claim| {
        format!("{} -> {} is {}", names[claim.edge.from], names[claim.edge.to], claim.belief())
    };
    let tally = |label: String, claims: &[&Claim]| {
        let flags: usize = claims.iter().map(|claim| claim.flags).sum();
        let chances = claims.len() * tables.len();
        let verdict = if claims.iter().all(|claim| claim.is_true) { "true" } else { "false" };
        row![label, verdict, flags, chances, Probability(flags as f64 / chances as f64)]
    };
    let (right, wrong): (Vec<_>, Vec<_>) = claims.iter().partition(|claim| claim.is_true);
    let groups = right.iter().copied().partition::<Vec<_>, _>(|claim| claim.likely);
    let groups = [groups.0, groups.1].into_iter().filter(|group| !group.is_empty()).map(|group| {
        tally(format!("{} other edges are each {}", group.len(), group[0].belief()), &group)
    });
    let single = |claim: &Claim| tally(describe(claim), &[claim]);

    let is_right = |flag: &Overruled| flag.likely == truth.has(flag.edge);
    let false_alarms = tables.iter().filter(|flags| flags.iter().any(is_right)).count();
    report.section(
        "Check of beliefs",
        &format!(
            "How often the data overrule each belief of the prior \"{name}\". Some true belief is \
             flagged on {false_alarms} of the {} tables.",
            tables.len()
        ),
    );
    let header = ["Belief", "In truth", "Flags", "Out of", "Share"];
    let summary = wrong.into_iter().map(single).chain(groups);
    report.table("check", "Flags over all tables", Sheet::new(header, summary));
    report.numbers("check-by-edge", Sheet::new(header, claims.iter().map(single)));
}
