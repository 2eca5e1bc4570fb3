//! The check of whether the beliefs earned their place.

use super::data::{BeliefOnlyEdge, BeliefResult, OverruledEdge, RunReport, Sweep};
use super::rows::{ends, with_list};
use crate::figure::{Axis, Chart, Figure, Reference, Series};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

/// The most curves in one sweep.
const MAX_CURVES: usize = 7;
const EVIDENCE: &str = "Log Bayes factor";

impl BeliefResult {
    fn cells(&self) -> [Cell; 7] {
        [
            self.name.as_str().into(),
            self.reading().into(),
            Cell::Number(self.strength, 2),
            Cell::Number(self.log_bayes_factor.value, 2),
            Cell::Number(self.log_bayes_factor.mcse, 2),
            Cell::Number(self.prior_concordance, 2),
            Cell::Number(self.posterior_concordance, 2),
        ]
    }
}

impl Sweep {
    /// The evidence, and the curves that change most.
    fn charts(&self) -> [Chart; 2] {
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
        [
            chart(Axis::linear(EVIDENCE))
                .reference(Reference::Horizontal(0.0), "")
                .series(Series::scatter(EVIDENCE, points(&self.log_bayes_factors))),
            chart(Axis::linear("Posterior probability").range(0.0, 1.0)).all_series(lines),
        ]
    }
}

impl RunReport<'_> {
    pub(super) fn beliefs_section(&self) -> Option<Section> {
        let check = &self.beliefs;
        if check.beliefs.is_empty() && check.sweeps.is_empty() {
            return None;
        }
        let mut section = Section::new("Check of beliefs");
        if !check.beliefs.is_empty() {
            section = self.with_evidence(section);
        }
        if check.beliefs.iter().any(BeliefResult::played_a_part) {
            if let Some(overruled) = &check.overruled {
                section = self.with_overruled(section, overruled);
            }
            if let Some(belief_only) = &check.belief_only {
                section = self.with_belief_only(section, belief_only);
            }
        }
        let mut caption = String::from(
            "The edges and queries that change most. At a strength of 1 this belief is off.",
        );
        if check.sweeps.len() > 1 {
            caption += " The other beliefs stay on, at the strengths of the run. An edge has the \
                        same colour in every sweep.";
        }
        for (sweep, figure) in check.sweeps.iter().zip(self.sweep_figures()) {
            section = section.heading(&format!("As “{}” grows stronger", sweep.belief));
            section = section.figure(&figure, &caption);
        }
        Some(section)
    }

    /// One figure for each sweep, since each has a legend of its own.
    pub(super) fn sweep_figures(&self) -> Vec<Figure> {
        let sweeps = &self.beliefs.sweeps;
        let panels = Chart::figures(&Vec::from_iter(sweeps.iter().flat_map(Sweep::charts)));
        let figure = |(sweep, panels): (&Sweep, &[Figure])| {
            let mut shown = vec![panels[1].clone()];
            if !sweep.log_bayes_factors.is_empty() {
                shown.push(panels[0].clone());
            }
            let mut figure = Figure::grid(&shown, 2);
            if sweeps.len() > 1 {
                figure = figure.note("The other beliefs stay on");
            }
            self.stamped(figure)
        };
        sweeps.iter().zip(panels.chunks(2)).map(figure).collect()
    }

    fn with_evidence(&self, section: Section) -> Section {
        let beliefs = &self.beliefs.beliefs;
        let header = [
            "Belief",
            "Reading",
            "Strength",
            EVIDENCE,
            "MCSE",
            "Prior concordance",
            "Posterior concordance",
        ];
        let mut section = section
            .prose(
                "A positive log Bayes factor means that the data are more probable with the belief \
                 than without it. Concordance measures how well a graph agrees with a belief.",
            )
            .table(Table::new(header).rows(beliefs.iter().map(BeliefResult::cells)));
        for belief in beliefs.iter().filter(|belief| belief.is_fitted && !belief.played_a_part()) {
            section = section.prose(&format!(
                "The data gave “{}” no weight: they chose a strength of 1, so it played no part in \
                 these results.",
                belief.name
            ));
        }
        section
    }

    fn with_overruled(&self, mut section: Section, overruled: &[OverruledEdge]) -> Section {
        let kinds = [
            (
                true,
                "Likely but absent",
                "A belief favours these edges, and the data speak against them.",
            ),
            (
                false,
                "Unlikely but present",
                "A belief disfavours these edges, and the data show them all the same. A belief in \
                 a network can disfavour an edge just by not listing it.",
            ),
        ];
        let row = |found: &OverruledEdge| {
            let index = self.edges.index(found.edge.0, found.edge.1);
            let cells = vec![
                found.belief.as_str().into(),
                Cell::Probability(self.edges.prior.map_or(f64::NAN, |prior| prior[index])),
                Cell::Probability(self.edges.probability[index]),
            ];
            [ends(&self.edges, found.edge), cells].concat()
        };
        for (likely, heading, meaning) in kinds {
            let found = overruled.iter().filter(|found| found.likely == likely);
            let header = ["From", "To", "Belief", "Before the data", "After"];
            section = with_list(section.heading(heading), meaning, &header, found.map(row));
        }
        section
    }

    fn with_belief_only(&self, mut section: Section, belief_only: &[BeliefOnlyEdge]) -> Section {
        let kinds = [
            (
                false,
                "Edges that rest on belief",
                "These are probable with the beliefs, but the data alone are not sure that the two \
                 variables are joined.",
            ),
            (
                true,
                "Directions that rest on belief",
                "The data alone join these variables. Only the direction comes from belief.",
            ),
        ];
        let row = |found: &BeliefOnlyEdge| {
            let cells = vec![
                found.belief.as_deref().unwrap_or("–").into(),
                Cell::Probability(self.edges.estimate(found.edge.0, found.edge.1).value),
                Cell::Probability(found.without_belief.unwrap_or(f64::NAN)),
                Cell::Probability(found.without_any),
            ];
            [ends(&self.edges, found.edge), cells].concat()
        };
        let header = [
            "From",
            "To",
            "Belief that matters most",
            "Probability",
            "Without that belief",
            "Without any belief",
        ];
        // In time there is no direction to decide.
        let kinds = kinds.into_iter().filter(|kind| !(kind.0 && self.edges.dynamic));
        for (direction_only, heading, meaning) in kinds {
            let found = belief_only.iter().filter(|found| found.direction_only == direction_only);
            section = with_list(section.heading(heading), meaning, &header, found.map(row));
        }
        if !belief_only.is_empty() && self.beliefs.beliefs.len() > 1 {
            section = section.prose(
                "Without the belief that matters most, the others stay on. If the probability is \
                 then still high, they say the same.",
            );
        }
        section
    }
}
