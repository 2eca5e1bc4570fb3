//! Charts of lines, points, intervals and bands on two axes.

mod axis;
mod plot;
mod series;

use maud::{Markup, html};

pub use axis::Axis;
use plot::Plot;
pub use series::{Interval, Series};

use super::frame::Figure;
use super::palette::MUTED;
use super::svg::{Anchor, Path, Point, Px, shifted, text};

/// A dashed guide line.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    /// The line at this y.
    Horizontal(f64),
    /// The line at this x.
    Vertical(f64),
    /// The line y = x, on two axes of the same kind.
    Diagonal,
}

/// Series on a pair of axes.
///
/// ```
/// use bn_report::figure::{Axis, Chart, Reference, Series};
///
/// let rate = |label| Axis::linear(label).range(0.0, 1.0);
/// let roc = Chart::new(rate("False positive rate"), rate("True positive rate"))
///     .series(Series::line("Flat prior", [(0.0, 0.4), (0.2, 0.9), (1.0, 1.0)]))
///     .reference(Reference::Diagonal, "");
/// assert!(roc.figure().stamp("Simulated data").svg().contains("Flat prior"));
/// ```
#[derive(Clone, Debug)]
pub struct Chart {
    x: Axis,
    y: Axis,
    title: Option<String>,
    size: Point,
    series: Vec<Series>,
    references: Vec<(Reference, String)>,
}

impl Chart {
    /// An empty chart whose plotting area is 380 by 250 pixels.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, title: None, size: (380.0, 250.0), series: vec![], references: vec![] }
    }

    /// Sets the heading.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Sets the size of the plotting area in pixels. Axes and legend come on top of it.
    pub fn size(mut self, width: f64, height: f64) -> Self {
        self.size = (width, height);
        self
    }

    /// Adds a series, above the earlier ones.
    pub fn series(self, series: Series) -> Self {
        self.all_series([series])
    }

    /// Adds several series.
    pub fn all_series(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    /// Adds a guide line with a label, which may be empty. Automatic ranges include the line.
    pub fn reference(mut self, reference: Reference, label: impl Into<String>) -> Self {
        self.references.push((reference, label.into()));
        self
    }

    /// Draws the chart.
    pub fn figure(&self) -> Figure {
        self.draw(&mut Vec::new())
    }

    /// Draws charts in rows of `columns`, with one legend and one colour for each series name.
    pub fn grid(charts: &[Chart], columns: usize) -> Figure {
        Figure::grid(&Self::figures(charts), columns)
    }

    /// Draws each chart on its own, with one colour for each series name throughout.
    pub fn figures(charts: &[Chart]) -> Vec<Figure> {
        let mut names = Vec::new();
        charts.iter().map(|chart| chart.draw(&mut names)).collect()
    }

    /// Draws the chart. A series takes the style of its name's place in `names`, which grows.
    fn draw<'a>(&'a self, names: &mut Vec<&'a str>) -> Figure {
        // Marks on the edge of a fixed range are drawn whole.
        const BLEED: f64 = 4.0;
        const TOP: f64 = 8.0;
        let plot = self.plot();
        let mut figure = Figure { title: self.title.clone(), ..Figure::default() };
        let mut marks = Vec::new();
        for (index, series) in self.series.iter().enumerate() {
            let style = names.iter().position(|&name| name == series.name).unwrap_or_else(|| {
                names.push(&series.name);
                names.len() - 1
            });
            marks.push(series.draw(&plot, style, self.dodge(index)));
            figure.add_keys((!series.name.is_empty()).then(|| series.key(style)));
        }
        let (axes, margins) = plot.axes(&self.x.label, &self.y.label);
        let data = html! {
            @for (reference, label) in &self.references { (reference.draw(&plot, label)) }
            @for mark in marks { (mark) }
        };
        // A nested svg element clips without needing an id.
        let clipped = html! {
            (axes)
            svg x=(Px(-BLEED)) y=(Px(-BLEED))
                width=(Px(plot.width + 2.0 * BLEED)) height=(Px(plot.height + 2.0 * BLEED)) {
                (shifted((BLEED, BLEED), &data))
            }
        };
        figure.body = shifted((margins.left, TOP), &clipped);
        figure.width = margins.left + plot.width + margins.right;
        figure.height = TOP + plot.height + margins.bottom;
        figure
    }

    fn plot(&self) -> Plot {
        let (width, height) = self.size;
        let sideways = self.y.is_categorical();
        let extent = || {
            let guides = self.references.iter().map(|(reference, _)| match *reference {
                Reference::Horizontal(y) => (f64::NAN, y),
                Reference::Vertical(x) => (x, f64::NAN),
                Reference::Diagonal => (f64::NAN, f64::NAN),
            });
            self.series.iter().flat_map(move |series| series.extent(sideways)).chain(guides)
        };
        let x = self.x.fit(extent().map(|(x, _)| x), (width / 75.0).max(4.0));
        let y = self.y.fit(extent().map(|(_, y)| y), (height / 50.0).max(4.0));
        Plot { x, y, width, height, sideways }
    }

    /// How far, in categories, a series' error bars stand from the middle of their category.
    fn dodge(&self, index: usize) -> f64 {
        if !self.x.is_categorical() && !self.y.is_categorical() {
            return 0.0;
        }
        let count =
            |series: &[Series]| series.iter().filter(|one| one.has_error_bars()).count() as f64;
        let total = count(&self.series);
        (count(&self.series[..index]) - (total - 1.0) / 2.0) * (0.7 / total).min(0.22)
    }
}

impl Reference {
    fn draw(self, plot: &Plot, label: &str) -> Markup {
        let (left, right) = (plot.x.value(0.0), plot.x.value(1.0));
        let (ends, anchor, place) = match self {
            Self::Horizontal(y) => {
                let above = plot.down(y) - 8.0;
                (
                    [(left, y), (right, y)],
                    Anchor::End,
                    (plot.width - 3.0, if above < 4.0 { above + 17.0 } else { above }),
                )
            }
            Self::Vertical(x) => (
                [(x, plot.y.value(0.0)), (x, plot.y.value(1.0))],
                Anchor::Start,
                (plot.across(x) + 4.0, 7.0),
            ),
            Self::Diagonal => {
                let middle = (plot.width / 2.0 + 8.0, plot.down(plot.x.value(0.5)) + 8.0);
                ([(left, left), (right, right)], Anchor::Start, middle)
            }
        };
        let ends: Vec<Point> = plot.visible(ends.into_iter()).collect();
        html! {
            @if ends.len() == 2 {
                path d=(Path::through(&ends)) fill="none" stroke=(MUTED) stroke-dasharray="4 3" {}
                g fill=(MUTED) { (text(place, anchor, label)) }
            }
        }
    }
}
