//! Points, and the boxes of nodes.

use crate::figure::svg::Point;

pub(super) const NODE_HEIGHT: f64 = 24.0;

pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (b.0 - a.0).hypot(b.1 - a.1)
}

/// How far `point` lies to one side of the line from `a` to `b`, times the line's length.
pub(super) fn side(a: Point, b: Point, point: Point) -> f64 {
    (b.0 - a.0) * (point.1 - a.1) - (b.1 - a.1) * (point.0 - a.0)
}

/// An upright rectangle.
#[derive(Clone, Copy)]
pub(super) struct NodeBox {
    pub centre: Point,
    /// Half its width and half its height.
    pub half: Point,
}

impl NodeBox {
    pub fn new(centre: Point, width: f64) -> Self {
        Self { centre, half: (width / 2.0, NODE_HEIGHT / 2.0) }
    }

    /// The smallest box that holds the points.
    pub fn around(points: &[Point]) -> Self {
        let (mut low, mut high) = (points[0], points[0]);
        for &(x, y) in points {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        let centre = between(low, high, 0.5);
        Self { centre, half: (high.0 - centre.0, high.1 - centre.1) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: (self.half.0 + margin, self.half.1 + margin), ..self }
    }

    pub fn corners(self) -> [Point; 4] {
        let ((x, y), (dx, dy)) = (self.centre, self.half);
        [(x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)]
    }

    /// The space between two boxes, which is negative if they overlap.
    pub fn gap(self, other: Self) -> f64 {
        let across = (self.centre.0 - other.centre.0).abs() - self.half.0 - other.half.0;
        across.max((self.centre.1 - other.centre.1).abs() - self.half.1 - other.half.1)
    }

    /// Whether the line through `a` and `b`, taken as endless, passes through the box.
    pub fn is_on_line(self, a: Point, b: Point) -> bool {
        let reach = self.half.0 * (b.1 - a.1).abs() + self.half.1 * (b.0 - a.0).abs();
        side(a, b, self.centre).abs() <= reach
    }

    /// Where the line from the centre to `point` leaves the box.
    pub fn outline_towards(self, point: Point) -> Point {
        let across = self.half.0 / (point.0 - self.centre.0).abs();
        between(self.centre, point, across.min(self.half.1 / (point.1 - self.centre.1).abs()))
    }

    /// Points along the outline, `spacing` apart, each with the direction that leads outwards.
    pub fn ports(self, spacing: f64) -> Vec<(Point, Point)> {
        let ((x, y), (dx, dy)) = (self.centre, self.half);
        let offsets = |half: f64| {
            let steps = ((half - 3.0) / spacing) as i32;
            (-steps..=steps).map(move |step| f64::from(step) * spacing)
        };
        let mut ports = Vec::new();
        for way in [-1.0, 1.0] {
            ports.extend(offsets(dx).map(|offset| ((x + offset, y + way * dy), (0.0, way))));
            ports.extend(offsets(dy).map(|offset| ((x + way * dx, y + offset), (way, 0.0))));
        }
        ports
    }
}
