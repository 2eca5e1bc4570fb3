//! The curve of one link.

use super::geometry::{NodeBox, between, distance};
use crate::figure::svg::{Path, Point};

/// Cubic Bézier segments: a start, then two control points and an end for each.
#[derive(Clone)]
pub(super) struct Route(Vec<Point>);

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

    /// A parabola that leaves `from` towards `corner`, and reaches `to` from there.
    pub fn bend(from: Point, corner: Point, to: Point) -> Self {
        Self(vec![from, between(from, corner, 0.67), between(to, corner, 0.67), to])
    }

    /// The bends in turn from `start` to `end`, with a straight line across each gap.
    pub fn joined(start: Point, bends: impl IntoIterator<Item = Self>, end: Point) -> Self {
        let mut route = Self(vec![start]);
        for bend in bends {
            route.line_to(bend.0[0]);
            route.0.extend(&bend.0[1..]);
        }
        route.line_to(end);
        route
    }

    fn line_to(&mut self, point: Point) {
        let [_, last] = self.ends();
        if distance(last, point) > 0.01 {
            self.0.extend(&Self::straight(last, point).0[1..]);
        }
    }

    /// A loop over the top right corner of a node.
    pub fn self_loop(node: NodeBox) -> Self {
        let (right, top) = (node.centre.0 + node.half.0, node.centre.1 - node.half.1);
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

    pub fn ends(&self) -> [Point; 2] {
        [self.0[0], self.0[self.0.len() - 1]]
    }

    /// Points close enough for straight lines between them to stand for the curve.
    pub fn samples(&self) -> Vec<Point> {
        let steps = 8 * (self.0.len() / 3);
        (0..=steps).map(|step| self.at(step as f64 / steps as f64)).collect()
    }

    /// Ends the curve `length` short of its tip, and gives the tip and its heading in degrees.
    pub fn shorten(&mut self, length: f64) -> (Point, f64) {
        let last = self.0.len() - 1;
        let (tip, control) = (self.0[last], self.0[last - 1]);
        let base = between(tip, control, length / distance(tip, control).max(1e-6));
        let (dx, dy) = (base.0 - tip.0, base.1 - tip.1);
        self.0[last] = base;
        self.0[last - 1] = (control.0 + 0.6 * dx, control.1 + 0.6 * dy);
        (tip, (-dy).atan2(-dx).to_degrees())
    }

    pub fn path(&self) -> Path {
        let mut path = Path::through(&self.0[..1]);
        path.push('C', &self.0[1..]);
        path
    }
}
