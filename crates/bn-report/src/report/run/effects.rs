//! The effects of setting one variable on another.

use super::data::{EffectResult, EffectSize, RunReport};
use crate::figure::{Axis, Chart, Figure, Interval, Reference, Series};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

/// A case whose probability shows as 0.00 is not drawn.
const LEAST_CASE: f64 = 0.005;

impl EffectResult {
    /// The two cases above their mixture, which alone would suggest sizes that no graph gives.
    fn chart(&self) -> Chart {
        let path = self.probability_nonzero.clamp(0.0, 1.0);
        let rows = [
            (
                format!("If a path exists ({path:.2})"),
                self.given_path.filter(|_| path >= LEAST_CASE),
            ),
            (
                format!("If none does ({:.2})", 1.0 - path),
                (1.0 - path >= LEAST_CASE).then(EffectSize::default),
            ),
            ("Over all graphs".to_owned(), Some(self.overall)),
        ];
        let bars = rows.iter().zip(0u8..).filter_map(|((_, size), at)| {
            let EffectSize { mean, lower, upper } = (*size)?;
            Some(Interval { at: at.into(), value: mean, low: lower, high: upper })
        });
        Chart::new(Axis::linear(&self.units), Axis::categories(rows.iter().map(|row| &row.0)))
            .title(format!("{}: {}", self.label, self.contrast))
            .size(300.0, 78.0)
            .series(Series::intervals("", bars))
            .reference(Reference::Vertical(0.0), "")
    }

    fn cells(&self) -> [Cell; 7] {
        // Three significant digits of the largest number, whatever the units.
        let sizes = self.given_path.iter().chain([&self.overall]);
        let largest = sizes.map(|size| size.lower.abs().max(size.upper.abs())).fold(0.0, f64::max);
        let decimals = if largest > 0.0 { (2.0 - largest.log10().floor()) as usize } else { 0 };
        let interval = |size: EffectSize| {
            Cell::Text(format!("{:.decimals$} to {:.decimals$}", size.lower, size.upper))
        };
        [
            self.label.as_str().into(),
            Cell::Number(self.overall.mean, decimals),
            interval(self.overall),
            Cell::Number(self.mcse, decimals + 1),
            Cell::Probability(self.probability_nonzero),
            Cell::Number(self.given_path.map_or(f64::NAN, |size| size.mean), decimals),
            self.given_path.map_or("–".into(), interval),
        ]
    }
}

impl RunReport<'_> {
    pub(super) fn effects_section(&self) -> Option<Section> {
        let figure = self.effects_figure()?;
        let meaning = "An effect is the change in an outcome when its cause is set from outside. It \
                       assumes that there is no hidden common cause, and the score's form of \
                       dependence. In a graph with no directed path from cause to outcome it is zero.";
        let caption = "Where both cases are probable, the data leave open whether the cause acts on \
                       the outcome at all. The last row then blends them, and may be a size that \
                       neither gives.";
        let header = [
            "Effect",
            "Mean",
            "95% interval",
            "MCSE",
            "Probability not zero",
            "Mean if a path exists",
            "95% interval if so",
        ];
        let table = Table::new(header).rows(self.effects.iter().map(EffectResult::cells));
        Some(Section::new("Effects").prose(meaning).figure(&figure, caption).table(table))
    }

    pub(super) fn effects_figure(&self) -> Option<Figure> {
        let charts = Vec::from_iter(self.effects.iter().map(EffectResult::chart));
        let note = "Means and 95% intervals. Each case has its probability in brackets.";
        (!charts.is_empty()).then(|| self.stamped(Chart::grid(&charts, 1).note(note)))
    }
}
