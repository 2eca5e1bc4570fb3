//! Whether the findings stand out from noise, and hold up on parts of the table.

use bn_graph::{Edge, Timing};
use bn_mcmc::EdgeProbabilities;
use bn_report::report::{FragileEdge, Reliability, Shuffled};
use bn_score::ScoreKind;

use super::verdict::listed;
use super::{Context, Findings};
use crate::EdgeCount;
use crate::check::consensus;

/// A finding is sure from the first probability, and does not hold up if resampled tables give it
/// less than the second. One that rests on a single row gets about two thirds.
const SURE: f64 = 0.9;
const HOLDS: f64 = 0.75;
/// Noise discredits the findings if it gives a link in most shuffles, and this share of theirs.
const NOISE_SHARE: f64 = 0.1;

/// A sure link or direction that resampled tables do not bear out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fragile {
    /// The edge, in its more probable direction.
    pub edge: Edge,
    /// Whether the link holds up, so that only its direction does not.
    pub direction_only: bool,
    /// The probability of the link, or of the direction, on the whole table.
    pub probability: f64,
    /// Its mean over resampled tables.
    pub stable: f64,
}

impl Findings<'_> {
    /// What each table with shuffled columns gave.
    pub fn shuffled(&self) -> &[EdgeCount] {
        self.checked.map_or(&[], |checked| &checked.shuffled)
    }

    /// What they gave on average, if there were any.
    pub fn noise(&self) -> Option<Shuffled> {
        Some(Shuffled {
            tables: self.shuffled().len(),
            expected_edges: self.shuffled_mean(|count| count.expected)?,
            links: self.shuffled_mean(|count| count.links as f64)?,
        })
    }

    fn shuffled_mean(&self, count: fn(&EdgeCount) -> f64) -> Option<f64> {
        let total = self.shuffled().iter().map(count).reduce(|a, b| a + b)?;
        Some(total / self.shuffled().len() as f64)
    }

    /// The sure findings that do not hold up, the least stable first. `None` before a full check.
    pub fn fragile(&self) -> Option<Vec<Fragile>> {
        let (whole, parts) = (&self.posterior.edges, self.checked?.stable.as_ref()?);
        let timing = self.model.target.timing();
        let mut found = Vec::new();
        for edge in consensus(whole, timing) {
            let directed = |edges: &EdgeProbabilities| edges.get(edge).probability;
            let either_way = |edges: &EdgeProbabilities| match timing {
                Timing::Static => directed(edges) + edges.get(edge.reversed()).probability,
                Timing::Dynamic => directed(edges),
            };
            let link = (false, either_way(whole).min(1.0), either_way(parts));
            let direction = (true, directed(whole), directed(parts));
            let failed = [link, direction].into_iter().find(|&(_, p, s)| p >= SURE && s < HOLDS);
            found.extend(failed.map(|(direction_only, probability, stable)| Fragile {
                edge,
                direction_only,
                probability,
                stable,
            }));
        }
        found.sort_by(|a, b| a.stable.total_cmp(&b.stable));
        Some(found)
    }

    pub(super) fn reliability(&self) -> Reliability {
        let by_column = |Fragile { edge, direction_only, probability, stable }| {
            Some(FragileEdge { edge: self.pair(edge)?, direction_only, probability, stable })
        };
        let fragile = self.fragile().map(|found| found.into_iter().filter_map(by_column).collect());
        Reliability { shuffled: self.noise(), fragile }
    }

    /// Reasons to distrust the result or its check, apart from its being unfinished.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_for(self.context)
    }

    pub(super) fn warnings_for(&self, context: Context<'_>) -> Vec<String> {
        let mut warnings = Vec::from_iter(context.former_score_warning().map(String::from));
        warnings.extend(self.model.pruned_sets().map(|sets| format!(
            "These probabilities hold only among the {sets} parent sets that the file lists. GOBNILP \
             prunes by default, which suits the best graph but biases probabilities: score with \
             pruning off."
        )));
        warnings.extend(self.noise_warning());
        let fragile = self.fragile().unwrap_or_default();
        let label = "Sure findings that do not hold up on resampled tables";
        warnings.extend(listed(label, fragile.iter().map(|found| self.show(found.edge))));
        if !self.is_check_settled() {
            let command = context.command("check").map(|c| format!(": {c} --max-time SECONDS"));
            warnings.push(format!(
                "The check ran out of time, so it is rough or incomplete. Give it more{}",
                command.as_deref().unwrap_or(".")
            ));
        }
        warnings
    }

    pub(super) fn is_check_settled(&self) -> bool {
        self.checked.is_none_or(|checked| checked.is_settled)
    }

    fn noise_warning(&self) -> Option<String> {
        let (target, noise) = (&self.model.target, self.noise()?.links);
        let required =
            target.prior().required().edges().filter(|&e| self.model.is_finding(e)).count() as f64;
        let found = EdgeCount::of(&self.posterior.edges, self.model).links;
        if noise - required <= (NOISE_SHARE * (found as f64 - required)).max(0.5) {
            return None;
        }
        let is_default = self.model.config.score.kind == Some(ScoreKind::Mixed);
        let score = if is_default { "" } else { "the default score, " };
        Some(format!(
            "The findings cannot be trusted: with every column shuffled, so that nothing depends on \
             anything, the same analysis finds {noise:.1} links, against {found} on the table as given. \
             Such links come from the score or the beliefs. Try {score}a sparser prior \
             or weaker beliefs."
        ))
    }
}
