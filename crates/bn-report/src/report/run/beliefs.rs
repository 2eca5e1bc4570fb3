//! The check of whether the beliefs earned their place.

use super::{EDGE_COLUMNS, Estimate, RunReport};
use crate::figure::{Axis, Chart, Figure, Reference, Series};
use crate::report::{Cell, Section, Table};

/// The most curves in one panel of the sweep: as many as there are colours.
const MAX_CURVES: usize = 8;
/// The most edges in one list.
const MAX_LISTED: usize = 500;

/// What the data say about the beliefs. Each part may be left empty.
#[derive(Clone, Debug, Default)]
pub struct BeliefCheck {
    /// One result for each belief.
    pub beliefs: Vec<BeliefResult>,
    /// The believed edges that the data overrule, as parent and child. `None` if not checked.
    pub overruled: Option<Vec<(usize, usize)>>,
    /// The strong findings that rest on a belief alone. `None` if not checked.
    pub belief_only: Option<Vec<(usize, usize)>>,
    /// How the answer changes with each belief's strength.
    pub sweeps: Vec<Sweep>,
    /// The expected number of edges once each column is shuffled.
    pub shuffled_edges: Option<f64>,
}

/// How one belief fared.
#[derive(Clone, Debug, Default)]
pub struct BeliefResult {
    /// Its name in the config.
    pub name: String,
    /// The strength at which it was held.
    pub strength: f64,
    /// Its expected concordance under the prior.
    pub prior_concordance: f64,
    /// Its expected concordance under the posterior.
    pub posterior_concordance: f64,
    /// The log Bayes factor for holding it, against a strength of 1.
    pub log_bayes_factor: Estimate,
}

/// The answer at several strengths of one belief.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// The belief's name.
    pub belief: String,
    /// The strengths, from 1 upward.
    pub strengths: Vec<f64>,
    /// The log Bayes factor at each strength. May be empty.
    pub log_bayes_factors: Vec<f64>,
    /// Edges and queries by name, with their probability at each strength. The eight that change
    /// most are drawn.
    pub curves: Vec<(String, Vec<f64>)>,
}

impl BeliefResult {
    /// The evidence in words. A factor of 3 counts as some and of 20 as strong, beyond two errors.
    pub fn reading(&self) -> &'static str {
        let Estimate { value, mcse } = self.log_bayes_factor;
        let assured = (value.abs() - 2.0 * mcse).exp();
        match (value > 0.0, assured >= 20.0, assured >= 3.0) {
            (_, _, false) => "Inconclusive",
            (true, true, _) => "Strongly supported",
            (true, false, _) => "Supported",
            (false, true, _) => "Strongly contradicted",
            (false, false, _) => "Contradicted",
        }
    }

    fn cells(&self) -> [Cell; 7] {
        [
            self.name.as_str().into(),
            Cell::Number(self.strength, 2),
            Cell::Number(self.prior_concordance, 2),
            Cell::Number(self.posterior_concordance, 2),
            Cell::Number(self.log_bayes_factor.value, 2),
            Cell::Number(self.log_bayes_factor.mcse, 2),
            self.reading().into(),
        ]
    }
}

impl Sweep {
    fn figure(&self) -> Figure {
        let points = |values: &[f64]| {
            self.strengths.iter().copied().zip(values.to_vec()).collect::<Vec<_>>()
        };
        let travel =
            |values: &[f64]| values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>();
        let mut curves: Vec<_> = self.curves.iter().collect();
        curves.sort_by(|a, b| travel(&b.1).total_cmp(&travel(&a.1)));
        let lines =
            curves.iter().take(MAX_CURVES).map(|(name, values)| Series::line(name, points(values)));
        let chart =
            |y| Chart::new(Axis::log(format!("Strength of {}", self.belief)), y).size(400.0, 210.0);
        let mut panels = vec![
            chart(Axis::linear("Posterior probability").range(0.0, 1.0)).all_series(lines).figure(),
        ];
        if !self.log_bayes_factors.is_empty() {
            let evidence = Series::scatter("", points(&self.log_bayes_factors));
            let chart =
                chart(Axis::linear("Log Bayes factor")).reference(Reference::Horizontal(0.0), "");
            panels.push(chart.series(evidence).figure());
        }
        Figure::grid(&panels, 2)
    }
}

impl RunReport<'_> {
    pub(super) fn beliefs_section(&self) -> Option<Section> {
        let check = &self.beliefs;
        if check.beliefs.is_empty() && check.sweeps.is_empty() && check.shuffled_edges.is_none() {
            return None;
        }
        let mut section = Section::new("Check of beliefs");
        if !check.beliefs.is_empty() {
            let header = [
                "Belief",
                "Strength",
                "Prior concordance",
                "Posterior concordance",
                "Log Bayes factor",
                "MCSE",
                "Reading",
            ];
            section = section
                .prose(
                    "Concordance measures how well a graph agrees with a belief. A positive log Bayes \
                     factor means that the data are more probable with the belief than without it.",
                )
                .table(Table::new(header).rows(check.beliefs.iter().map(BeliefResult::cells)));
        }
        for (heading, edges) in [
            ("Believed edges that the data overrule", &check.overruled),
            ("Strong findings that rest on a belief alone", &check.belief_only),
        ] {
            if let Some(edges) = edges {
                section = self.with_edge_list(section.heading(heading), edges);
            }
        }
        for (sweep, figure) in check.sweeps.iter().zip(self.sweep_figures()) {
            let caption =
                "The edges and queries that change most. A strength of 1 is no belief at all.";
            section = section.heading(&format!("As {} grows stronger", sweep.belief));
            section = section.figure(&figure, caption);
        }
        if let Some(shuffled) = check.shuffled_edges {
            let found: f64 = self.edges.probability.iter().sum();
            section = section.heading("What noise alone gives").prose(&format!(
                "With each column shuffled, so that no variable depends on another, the same analysis \
                 expects {shuffled:.1} edges. On the table as given it expects {found:.1}."
            ));
        }
        Some(section)
    }

    /// One figure for each sweep, since each has a legend of its own.
    pub(super) fn sweep_figures(&self) -> impl Iterator<Item = Figure> {
        self.beliefs.sweeps.iter().map(|sweep| self.stamped(sweep.figure()))
    }

    fn with_edge_list(&self, mut section: Section, edges: &[(usize, usize)]) -> Section {
        if edges.is_empty() {
            return section.prose("None.");
        }
        if edges.len() > MAX_LISTED {
            section =
                section.prose(&format!("The first {MAX_LISTED} of {} are listed.", edges.len()));
        }
        let prior = self.edges.prior;
        let row = |&(from, to): &(usize, usize)| {
            let prior = prior.map(|prior| Cell::Probability(prior[self.edges.index(from, to)]));
            self.edge_cells((from, to)).into_iter().chain(prior)
        };
        let header = EDGE_COLUMNS.into_iter().chain(prior.map(|_| "Prior"));
        section.table(Table::new(header).rows(edges.iter().take(MAX_LISTED).map(row)))
    }
}
