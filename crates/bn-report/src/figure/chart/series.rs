//! The kinds of data that a chart draws.

use std::collections::HashSet;

use maud::{Markup, html};

use super::plot::Plot;
use crate::figure::legend::{Key, SAMPLE_WIDTH};
use crate::figure::palette;
use crate::figure::svg::{Path, Point};

/// An estimate and its interval at one position. On a category axis `at` is the category's index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The position along x, or along y where y holds categories.
    pub at: f64,
    /// The estimate.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Named data. Series of one name share a colour and a legend entry; an empty name has no entry.
#[derive(Clone, Debug)]
pub struct Series {
    pub(super) name: String,
    shape: Shape,
    dashed: bool,
    thin: bool,
}

#[derive(Clone, Debug)]
enum Shape {
    Line(Vec<Point>),
    Scatter(Vec<Point>),
    Intervals(Vec<Interval>),
    Band(Vec<Interval>),
}

impl Series {
    /// Points joined in order. A long line is thinned to the extremes of each pixel column.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(name, Shape::Line(points.into_iter().collect()))
    }

    /// A line that holds each y until the next x.
    pub fn step(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut held = None;
        let corners =
            points.into_iter().flat_map(|(x, y)| [(x, held.replace(y).unwrap_or(y)), (x, y)]);
        Self::line(name, corners)
    }

    /// Separate points.
    pub fn scatter(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(name, Shape::Scatter(points.into_iter().collect()))
    }

    /// Points with error bars. On a category axis, several such series stand side by side.
    pub fn intervals(
        name: impl Into<String>,
        intervals: impl IntoIterator<Item = Interval>,
    ) -> Self {
        Self::new(name, Shape::Intervals(intervals.into_iter().collect()))
    }

    /// A line through the estimates, inside a shaded band between the ends of the intervals.
    pub fn band(name: impl Into<String>, intervals: impl IntoIterator<Item = Interval>) -> Self {
        Self::new(name, Shape::Band(intervals.into_iter().collect()))
    }

    /// Draws the line dashed.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Draws the line thin and translucent, for traces that overlap.
    pub fn thin(self) -> Self {
        Self { thin: true, ..self }
    }

    fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), shape, dashed: false, thin: false }
    }

    pub(super) fn has_error_bars(&self) -> bool {
        matches!(self.shape, Shape::Intervals(_))
    }

    /// Every data point that the axes should span.
    pub(super) fn extent(&self, sideways: bool) -> impl Iterator<Item = Point> {
        let (points, intervals): (&[Point], &[Interval]) = match &self.shape {
            Shape::Line(points) | Shape::Scatter(points) => (points, &[]),
            Shape::Intervals(intervals) | Shape::Band(intervals) => (&[], intervals),
        };
        let ends = intervals.iter().flat_map(move |interval| interval.points(sideways, 0.0));
        points.iter().copied().chain(ends)
    }

    /// Draws the series in the palette's `style`, with error bars moved aside by `dodge`.
    pub(super) fn draw(&self, plot: &Plot, style: usize, dodge: f64) -> Markup {
        match &self.shape {
            Shape::Line(points) => {
                self.stroke(&thinned(plot.visible(points.iter().copied())), style)
            }
            Shape::Scatter(points) => {
                let mut taken = HashSet::new();
                let spots = plot.visible(points.iter().copied());
                let spots = spots.filter(|&(x, y)| taken.insert((x as i32, y as i32)));
                let (radius, opacity) = if points.len() > 40 { (2.4, "0.6") } else { (3.4, "0.9") };
                html! { g opacity=(opacity) { (markers(spots, radius, style)) } }
            }
            Shape::Intervals(intervals) => {
                let triples =
                    intervals.iter().map(|interval| interval.points(plot.sideways, dodge));
                let bars = triples
                    .clone()
                    .filter_map(|[low, _, high]| plot.clamped(low).zip(plot.clamped(high)));
                html! {
                    @for (low, high) in bars { (self.stroke(&[low, high], style)) }
                    (markers(plot.visible(triples.map(|[_, value, _]| value)), 3.6, style))
                }
            }
            Shape::Band(intervals) => {
                let side = |end: usize| {
                    intervals.iter().map(move |interval| interval.points(plot.sideways, 0.0)[end])
                };
                let edge = |end| thinned(side(end).filter_map(|point| plot.clamped(point)));
                let outline: Vec<Point> =
                    edge(0).into_iter().chain(edge(2).into_iter().rev()).collect();
                html! { (wash(&outline, style)) (self.stroke(&thinned(plot.visible(side(1))), style)) }
            }
        }
    }

    pub(super) fn key(&self, style: usize) -> Key {
        let sample = html! {
            @if matches!(self.shape, Shape::Band(_)) {
                (wash(&[(0.0, -5.0), (SAMPLE_WIDTH, -5.0), (SAMPLE_WIDTH, 5.0), (0.0, 5.0)], style))
            }
            @if !matches!(self.shape, Shape::Scatter(_)) {
                (stroke(&[(0.0, 0.0), (SAMPLE_WIDTH, 0.0)], style, self.dashed, false))
            }
            @if matches!(self.shape, Shape::Scatter(_) | Shape::Intervals(_)) {
                (markers([(SAMPLE_WIDTH / 2.0, 0.0)].into_iter(), 3.6, style))
            }
        };
        Key { label: self.name.clone(), sample }
    }

    fn stroke(&self, points: &[Point], style: usize) -> Markup {
        stroke(points, style, self.dashed, self.thin)
    }
}

impl Interval {
    /// The low end, the estimate and the high end as data points.
    fn points(&self, sideways: bool, dodge: f64) -> [Point; 3] {
        let at = self.at + dodge;
        [self.low, self.value, self.high]
            .map(|value| if sideways { (value, at) } else { (at, value) })
    }
}

fn stroke(points: &[Point], style: usize, dashed: bool, thin: bool) -> Markup {
    let dashes = if dashed { Some("6 4") } else { palette::dashes(style) };
    html! {
        path d=(Path::through(points)) fill="none" stroke=(palette::colour(style))
            stroke-width=(if thin { "0.9" } else { "1.8" }) stroke-opacity=[thin.then_some("0.75")]
            stroke-dasharray=[dashes] stroke-linejoin="round" {}
    }
}

fn wash(outline: &[Point], style: usize) -> Markup {
    html! { path d=(Path::through(outline)) fill=(palette::colour(style)) fill-opacity="0.18" {} }
}

/// Circles, squares, triangles or diamonds, so that series also differ in grey print.
fn markers(spots: impl Iterator<Item = Point>, radius: f64, style: usize) -> Markup {
    let corners: &[Point] = match style % 4 {
        0 => &[],
        1 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
        2 => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
        _ => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
    };
    let mut path = Path::default();
    for (x, y) in spots {
        if corners.is_empty() {
            // A stroke of no length with round caps is a disc.
            path.push('M', &[(x, y)]).push('z', &[]);
        } else {
            let outline: Vec<Point> =
                corners.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
            path.push('M', &outline);
        }
    }
    let colour = palette::colour(style);
    html! {
        path d=(path) fill=(colour) stroke=[corners.is_empty().then_some(colour)]
            stroke-width=(2.0 * radius) stroke-linecap="round" {}
    }
}

/// Keeps the first, lowest, highest and last point of each run within a pixel column.
fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let points: Vec<Point> = points.collect();
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| a.0 as i64 == b.0 as i64) {
        let by_height = |&a: &usize, &b: &usize| run[a].1.total_cmp(&run[b].1);
        let extremes = [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)];
        let mut indices = [0, extremes[0].unwrap_or(0), extremes[1].unwrap_or(0), run.len() - 1];
        indices.sort_unstable();
        kept.extend(indices.map(|index| run[index]));
    }
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_lone_spike() {
        let height = |index| if index == 54_321 { 99.0 } else { f64::from(index % 7) };
        let kept = thinned((0..100_000).map(|index| (f64::from(index) / 1000.0, height(index))));
        assert!(kept.len() <= 400);
        assert!(kept.contains(&(54.321, 99.0)));
    }
}
