//! Routes between nodes that are already placed.
//!
//! A link that runs behind a node reads as two links of that node, so every route goes round.

use std::collections::HashSet;

use super::geometry::{NodeBox, between, distance, side};
use super::route::Route;
use crate::figure::svg::Point;

/// The widest berth that a route gives a node.
const MAX_BERTH: f64 = 16.0;
/// Ends of links that are nearer than this run together.
const PORT_SPACING: f64 = 9.0;
/// Bounds the search for one route.
const MAX_CORNERS: usize = 200;

/// A route for each link within a drawing of `size`. It is the one in `layered`, where that has
/// one and it is clear of other nodes.
pub(super) fn route_links(
    nodes: &[NodeBox],
    size: Point,
    links: &[(usize, usize)],
    mut layered: Vec<Option<Route>>,
) -> Vec<Route> {
    let in_layers = HashSet::<_>::from_iter(&links[..layered.len()]);
    layered.resize(links.len(), None);
    let mut taken = vec![Vec::new(); nodes.len()];
    for (&(from, to), route) in links.iter().zip(&mut layered) {
        let course = Course { nodes, from, to, berth: 0.0 };
        // In the layers, opposite links would run so close as to look like one.
        route.take_if(|route| {
            in_layers.contains(&(to, from)) || !course.is_clear(&route.samples(), 0.0)
        });
        if from == to {
            *route = Some(Route::self_loop(nodes[from]));
        }
        if let Some([start, end]) = route.as_ref().map(Route::ends) {
            taken[from].push(start);
            taken[to].push(end);
        }
    }
    let canvas = NodeBox::around(&[(0.0, 0.0), size]).grown(MAX_BERTH);
    let widest = widest_berth(nodes);
    let route = |(index, (&(from, to), route)): (usize, (_, Option<Route>))| {
        // Links that round the same corner keep apart, and opposite ones most of all.
        let share = if from < to { 0.95 } else { 0.6 } - 0.07 * (index % 3) as f64;
        let course = Course { nodes, from, to, berth: share * widest };
        route.unwrap_or_else(|| course.route(canvas, &mut taken))
    };
    links.iter().zip(layered).enumerate().map(route).collect()
}

/// Half the least gap between nodes, so that a corner of one's berth is never within another's.
fn widest_berth(nodes: &[NodeBox]) -> f64 {
    let gaps = nodes
        .iter()
        .enumerate()
        .flat_map(|(index, node)| nodes[..index].iter().map(|&other| node.gap(other)));
    gaps.fold(2.0 * MAX_BERTH, f64::min) / 2.0
}

/// One link's way among the nodes.
struct Course<'a> {
    nodes: &'a [NodeBox],
    from: usize,
    to: usize,
    /// The distance at which its corners pass other nodes.
    berth: f64,
}

impl Course<'_> {
    /// `taken` has the ends of the links so far at each node, and gains this one's.
    fn route(&self, canvas: NodeBox, taken: &mut [Vec<Point>]) -> Route {
        let mut points = self.arc(canvas).unwrap_or_else(|| self.detour());
        let last = points.len() - 1;
        for (node, end, next) in [(self.from, 0, 1), (self.to, last, last - 1)] {
            points[end] = self.port(node, points[next], &taken[node]);
            taken[node].push(points[end]);
        }
        let bends = (1..last).map(|corner| self.rounded(&points, corner));
        Route::joined(points[0], bends, points[last])
    }

    /// A single bend, always to the left, so that opposite links bow apart.
    fn arc(&self, canvas: NodeBox) -> Option<Vec<Point>> {
        let (start, end) = (self.nodes[self.from].centre, self.nodes[self.to].centre);
        let (length, middle) = (distance(start, end), between(start, end, 0.5));
        let corners = [1.0, 0.5, 1.8].map(|factor| {
            let bulge = factor * (20.0 + 0.1 * length).min(60.0) / length;
            (middle.0 + (end.1 - start.1) * bulge, middle.1 - (end.0 - start.0) * bulge)
        });
        let fits = |&corner: &Point| {
            let spot = NodeBox::around(&[corner]);
            canvas.gap(spot) < 0.0
                && [self.from, self.to].iter().all(|&node| self.nodes[node].gap(spot) > self.berth)
                && self.is_clear(&[start, corner, end], self.berth)
        };
        corners.into_iter().find(fits).map(|corner| vec![start, corner, end])
    }

    /// The straight line, pushed over a corner of each node in its way and then pulled taut.
    fn detour(&self) -> Vec<Point> {
        let mut points = vec![self.nodes[self.from].centre, self.nodes[self.to].centre];
        // A line along a berth's edge does not count as within it.
        let margin = 0.99 * self.berth;
        let mut next = 1;
        while next < points.len() && points.len() < MAX_CORNERS {
            let (a, b) = (points[next - 1], points[next]);
            let offset = |corner: &Point| side(a, b, *corner).abs();
            let corners = self.in_the_way(a, b, margin).map(|node| self.way_round(node, a, b));
            match corners.max_by(|one, other| offset(one).total_cmp(&offset(other))) {
                Some(corner) => points.insert(next, corner),
                None => next += 1,
            }
        }
        for corner in (1..points.len() - 1).rev() {
            if self.is_clear(&[points[corner - 1], points[corner + 1]], margin) {
                points.remove(corner);
            }
        }
        points
    }

    /// The outermost corner of a node's berth, on the side where the line has less far to move.
    fn way_round(&self, node: NodeBox, a: Point, b: Point) -> Point {
        let mut corners = node.grown(self.berth).corners();
        corners.sort_by(|&one, &other| side(a, b, one).total_cmp(&side(a, b, other)));
        if side(a, b, node.centre) > 0.0 { corners[0] } else { corners[3] }
    }

    /// The place on a node's outline that faces `next` best without crowding other links' ends.
    fn port(&self, node: usize, next: Point, taken: &[Point]) -> Point {
        let ideal = self.nodes[node].outline_towards(next);
        let mut ports = Vec::new();
        for (port, outwards) in self.nodes[node].ports(PORT_SPACING) {
            let rise = (next.0 - port.0) * outwards.0 + (next.1 - port.1) * outwards.1;
            if rise > 0.55 * distance(port, next) {
                let crowd = taken.iter().filter(|&&end| distance(end, port) < 0.9 * PORT_SPACING);
                ports.push((distance(port, ideal) + 60.0 * crowd.count() as f64, port));
            }
        }
        ports.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ports = ports.into_iter().map(|(_, port)| port);
        ports.find(|&port| self.is_clear(&[port, next], self.berth / 2.0)).unwrap_or(ideal)
    }

    /// The widest bend at one of the corners that stays clear of the nodes.
    fn rounded(&self, points: &[Point], corner: usize) -> Route {
        // Two bends share the line between them.
        let reach = |other: usize| if other == 0 || other == points.len() - 1 { 1.0 } else { 0.5 };
        let bend = |size: f64| {
            let [from, to] = [corner - 1, corner + 1]
                .map(|other| between(points[corner], points[other], size * reach(other)));
            Route::bend(from, points[corner], to)
        };
        let mut bends = [1.0, 0.6, 0.3, 0.1].into_iter().map(bend);
        bends
            .find(|bend| self.is_clear(&bend.samples(), self.berth / 2.0))
            .unwrap_or_else(|| bend(0.01))
    }

    fn is_clear(&self, line: &[Point], margin: f64) -> bool {
        let near = Vec::from_iter(self.near(NodeBox::around(line), margin));
        line.windows(2).all(|ends| !near.iter().any(|node| cuts(*node, ends[0], ends[1], margin)))
    }

    fn in_the_way(&self, a: Point, b: Point, margin: f64) -> impl Iterator<Item = NodeBox> {
        self.near(NodeBox::around(&[a, b]), margin).filter(move |&node| cuts(node, a, b, margin))
    }

    /// The nodes within `margin` of an area, apart from the link's own.
    fn near(&self, area: NodeBox, margin: f64) -> impl Iterator<Item = NodeBox> {
        let nodes = self.nodes.iter().enumerate();
        let near = nodes.filter(move |&(index, node)| {
            node.gap(area) < margin && index != self.from && index != self.to
        });
        near.map(|(_, &node)| node)
    }
}

/// Whether the line from `a` to `b` comes within `margin` of a node.
fn cuts(node: NodeBox, a: Point, b: Point, margin: f64) -> bool {
    node.grown(margin).is_on_line(a, b) && node.gap(NodeBox::around(&[a, b])) < margin
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::layout::Layout;
    use super::*;

    #[test]
    fn no_link_runs_behind_another_node() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (count, shaping, all) in [(3, 0, 9), (20, 20, 200), (20, 60, 90), (150, 170, 400)] {
            let widths = Vec::from_iter((0..count).map(|_| rng.random_range(36.0..200.0)));
            let mut link = |_| (rng.random_range(0..count), rng.random_range(0..count));
            let links = Vec::from_iter((0..all).map(&mut link));
            let layout = Layout::new(&widths, &links[..shaping], false);
            let nodes = layout.centres.iter().zip(widths);
            let nodes = Vec::from_iter(nodes.map(|(&centre, width)| NodeBox::new(centre, width)));
            let routes = route_links(&nodes, layout.size, &links, layout.routes);
            for (&(from, to), route) in links.iter().zip(routes) {
                let gap = |node: usize, point| nodes[node].gap(NodeBox::around(&[point]));
                let [start, end] = route.ends();
                assert!(gap(from, start).abs() < 0.1 && gap(to, end).abs() < 0.1);
                for point in (0..200).map(|step| route.at(f64::from(step) / 200.0)) {
                    let behind = (0..count).find(|&node| gap(node, point) < -1.0);
                    assert_eq!(behind, None, "{from} → {to} among {count}");
                }
            }
        }
    }

    #[test]
    fn opposite_links_keep_apart() {
        let nodes = [(50.0, 50.0), (250.0, 50.0)].map(|centre| NodeBox::new(centre, 60.0));
        let routes = route_links(&nodes, (300.0, 100.0), &[(0, 1), (1, 0)], Vec::new());
        for share in [0.0, 0.5, 1.0] {
            assert!(distance(routes[0].at(share), routes[1].at(1.0 - share)) >= PORT_SPACING);
        }
    }
}
