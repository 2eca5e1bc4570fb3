//! The curve of one link.

use super::layout::NODE_HEIGHT;
use crate::figure::svg::{Path, Point};

/// Cubic Bézier segments: a start, then two control points and an end for each.
#[derive(Clone)]
pub(super) struct Route(Vec<Point>);

fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

fn distance(a: Point, b: Point) -> f64 {
    (b.0 - a.0).hypot(b.1 - a.1)
}

impl Route {
    pub fn straight(from: Point, to: Point) -> Self {
        Self(vec![from, between(from, to, 0.3), between(from, to, 0.7), to])
    }

    /// A smooth curve through passes given as x, top and bottom, vertical at the ends and
    /// wherever a pass has length.
    pub fn downwards(passes: &[(f64, f64, f64)]) -> Self {
        let drift = |from: usize| {
            (passes[from + 1].0 - passes[from].0) / (passes[from + 1].1 - passes[from].2)
        };
        // The harmonic mean of the slopes on both sides never overshoots, nor swings into a node.
        let slope = |index: usize| {
            let inner = index > 0 && index + 1 < passes.len() && passes[index].1 == passes[index].2;
            let (before, after) = if inner { (drift(index - 1), drift(index)) } else { (0.0, 0.0) };
            if before * after > 0.0 {
                (2.0 * before * after / (before + after)).clamp(-0.8, 0.8)
            } else {
                0.0
            }
        };
        let mut points: Vec<Point> = Vec::new();
        for (index, &(x, top, bottom)) in passes.iter().enumerate() {
            if let Some(&(last_x, last_y)) = points.last() {
                let reach = 0.45 * (top - last_y);
                points.push((last_x + reach * slope(index - 1), last_y + reach));
                points.push((x - reach * slope(index), top - reach));
            }
            if bottom - top > 0.01 {
                points.extend(Self::straight((x, top), (x, bottom)).0);
            } else {
                points.push((x, top));
            }
        }
        Self(points)
    }

    /// A gentle arc between the outlines of two nodes, each given as centre and width.
    pub fn arc((from, from_width): (Point, f64), (to, to_width): (Point, f64)) -> Self {
        let length = distance(from, to);
        let bulge = (20.0 + 0.1 * length).min(60.0) / length;
        let middle = between(from, to, 0.5);
        let bend = (middle.0 + (to.1 - from.1) * bulge, middle.1 - (to.0 - from.0) * bulge);
        let outline = |centre: Point, width: f64| {
            let across = width / 2.0 / (bend.0 - centre.0).abs();
            between(centre, bend, across.min(NODE_HEIGHT / 2.0 / (bend.1 - centre.1).abs()))
        };
        let (start, end) = (outline(from, from_width), outline(to, to_width));
        Self(vec![start, between(start, bend, 0.67), between(end, bend, 0.67), end])
    }

    /// A loop over the top right corner of a node.
    pub fn self_loop((x, y): Point, width: f64) -> Self {
        let (right, top) = (x + width / 2.0, y - NODE_HEIGHT / 2.0);
        Self(vec![
            (right - 4.0, top),
            (right + 2.0, top - 20.0),
            (right + 30.0, top + 2.0),
            (right, top + 11.0),
        ])
    }

    pub fn map(self, change: impl Fn(Point) -> Point) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }

    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The point a share of the way along, counting each segment alike.
    pub fn at(&self, share: f64) -> Point {
        let segments = self.0.len() / 3;
        let segment = ((share * segments as f64) as usize).min(segments - 1);
        let t = share * segments as f64 - segment as f64;
        let [a, b, c] =
            [0, 1, 2].map(|i| between(self.0[3 * segment + i], self.0[3 * segment + i + 1], t));
        between(between(a, b, t), between(b, c, t), t)
    }

    /// Ends the curve `length` short of its tip, and gives the arrowhead that fills the gap.
    pub fn cut_arrowhead(&mut self, length: f64) -> Path {
        let last = self.0.len() - 1;
        let (tip, control) = (self.0[last], self.0[last - 1]);
        let base = between(tip, control, length / distance(tip, control).max(1e-6));
        let (dx, dy) = (base.0 - tip.0, base.1 - tip.1);
        self.0[last] = between(tip, base, 0.95);
        self.0[last - 1] = (control.0 + 0.6 * dx, control.1 + 0.6 * dy);
        let wing = |side: f64| (base.0 + side * dy, base.1 - side * dx);
        Path::through(&[tip, wing(0.42), wing(-0.42)])
    }

    pub fn path(&self) -> Path {
        let mut path = Path::through(&self.0[..1]);
        path.push('C', &self.0[1..]);
        path
    }
}
