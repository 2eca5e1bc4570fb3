//! Places the nodes: each connected part in layers, the parts on shelves, lone nodes last.

use super::geometry::NODE_HEIGHT;
use super::layers::{Layers, explore};
use super::route::Route;
use crate::figure::svg::{Point, largest};

/// The width beyond which a drawing is scaled down.
pub(super) const PAGE_WIDTH: f64 = 1040.0;
const PART_GAP: f64 = 14.0;
/// The sideways step between two layers from which an edge runs nearly flat.
const SWERVE: f64 = 150.0;

/// The centres of nodes and the routes of edges within a rectangle.
#[derive(Default)]
pub(super) struct Layout {
    pub size: Point,
    pub centres: Vec<Point>,
    /// `None` for an edge that the layers do not route.
    pub routes: Vec<Option<Route>>,
}

/// A connected part: its nodes and edges in the whole graph, and their layout.
struct Part {
    nodes: Vec<usize>,
    edges: Vec<usize>,
    layout: Layout,
}

impl Layout {
    /// Lays out nodes of the given widths. The edges come strongest first. `roomy` spreads the
    /// layers to leave space for labels.
    pub fn new(widths: &[f64], edges: &[(usize, usize)], roomy: bool) -> Self {
        let mut parts = connected_parts(widths, edges, roomy);
        parts.sort_by(|a, b| b.layout.size.1.total_cmp(&a.layout.size.1));
        let area: f64 = parts.iter().map(|part| part.layout.size.0 * part.layout.size.1).sum();
        let shelf = largest(parts.iter().map(|part| part.layout.size.0))
            .max((1.6 * area.sqrt()).clamp(480.0, 0.95 * PAGE_WIDTH));
        let mut whole = Self {
            size: (0.0, 0.0),
            centres: vec![(0.0, 0.0); widths.len()],
            routes: vec![None; edges.len()],
        };
        let (mut left, mut top, mut joined) = (0.0, 0.0, false);
        for Part { nodes, edges, layout } in parts {
            let first_lone = std::mem::replace(&mut joined, !edges.is_empty()) && edges.is_empty();
            if left + layout.size.0 > shelf || first_lone {
                (left, top) = (0.0, whole.size.1 + 2.0 * PART_GAP);
            }
            let shift = |(x, y): Point| (x + left, y + top);
            for (node, centre) in nodes.into_iter().zip(layout.centres) {
                whole.centres[node] = shift(centre);
            }
            for (edge, route) in edges.into_iter().zip(layout.routes) {
                whole.routes[edge] = route.map(|route| route.map(shift));
            }
            whole.size =
                (whole.size.0.max(left + layout.size.0), whole.size.1.max(top + layout.size.1));
            left += layout.size.0 + if joined { PART_GAP } else { 0.0 };
        }
        whole
    }

    /// Lays out a connected graph from the top down, or from the left if that fits a page better.
    fn connected(widths: &[f64], edges: &[(usize, usize)], roomy: bool) -> Self {
        let mut layers = Layers::new(widths.len(), edges);
        layers.untangle();
        let upright: Vec<Point> = widths.iter().map(|&width| (width, NODE_HEIGHT)).collect();
        let gap = if widths.len() <= 50 { 34.0 } else { 18.0 };
        let downwards = Self::layered(&layers, &upright, edges, gap, roomy);
        if downwards.size.0 <= 1.3 * PAGE_WIDTH {
            return downwards;
        }
        let turn = |(x, y): Point| (y, x);
        let turned: Vec<Point> = upright.into_iter().map(turn).collect();
        let sideways = Self::layered(&layers, &turned, edges, 14.0, true);
        // A page scrolls, so height costs less than width.
        let cost = |(width, height): Point| width.max(height / 2.0);
        if cost(downwards.size) <= cost(turn(sideways.size)) {
            return downwards;
        }
        Self {
            size: turn(sideways.size),
            centres: sideways.centres.into_iter().map(turn).collect(),
            routes: sideways.routes.into_iter().map(|route| Some(route?.map(turn))).collect(),
        }
    }

    /// Gives coordinates to ordered layers that run along x, with `gap` between their nodes.
    fn layered(
        layers: &Layers,
        sizes: &[Point],
        edges: &[(usize, usize)],
        gap: f64,
        roomy: bool,
    ) -> Self {
        let bend_room = if roomy { 0.8 * gap } else { 0.5 * gap };
        let slots = 0..layers.layer.len();
        let room: Vec<f64> = slots
            .clone()
            .map(|slot| sizes.get(slot).map_or(bend_room, |size| size.0 + gap))
            .collect();
        let mut x = layers.positions(&room, sizes.len());
        let start =
            slots.clone().map(|slot| x[slot] - room[slot] / 2.0).fold(f64::INFINITY, f64::min);
        x.iter_mut().for_each(|x| *x -= start);

        // Each layer as its middle and its thickness. Edges that run far sideways get more room.
        let (mut bands, mut top, mut height) = (Vec::new(), 0.0, 0.0);
        for row in &layers.rows {
            let thickness = largest(row.iter().filter_map(|&slot| Some(sizes.get(slot)?.1)));
            let reach = |&slot: &usize| {
                largest(layers.below[slot].iter().map(|&next| (x[next] - x[slot]).abs()))
            };
            bands.push((top + thickness / 2.0, thickness));
            height = top + thickness;
            top = height
                + if roomy { 50.0 } else { 32.0 }
                + (0.09 * largest(row.iter().map(reach))).min(160.0);
        }

        let (exits, entries) = (ports(layers, &x, sizes, false), ports(layers, &x, sizes, true));
        let route = |(edge, chain): (usize, &Vec<usize>)| {
            let (&first, &last) = (chain.first()?, chain.last()?);
            let swerves = |slot: usize| {
                let mut neighbours = layers.above[slot].iter().chain(&layers.below[slot]);
                neighbours.any(|&other| (x[other] - x[slot]).abs() > SWERVE)
            };
            let passes = chain.iter().map(|&slot| {
                let (middle, thickness) = bands[layers.layer[slot]];
                let (top, bottom) = (middle - thickness / 2.0, middle + thickness / 2.0);
                match slot {
                    _ if slot == first => (exits[edge], middle + sizes[slot].1 / 2.0, bottom),
                    _ if slot == last => (entries[edge], top, middle - sizes[slot].1 / 2.0),
                    // A flat curve, or one through a thick layer, would graze the nodes.
                    _ if thickness > NODE_HEIGHT || swerves(slot) => (x[slot], top, bottom),
                    _ => (x[slot], middle, middle),
                }
            });
            let route = Route::downwards(&passes.collect::<Vec<_>>());
            Some(if first == edges[edge].0 { route } else { route.reversed() })
        };
        Self {
            size: (largest(slots.map(|slot| x[slot] + room[slot] / 2.0)), height),
            centres: (0..sizes.len()).map(|node| (x[node], bands[layers.layer[node]].0)).collect(),
            routes: layers.chains.iter().enumerate().map(route).collect(),
        }
    }
}

/// The x at which each edge enters or leaves its node, spread so that arrowheads stay apart.
fn ports(layers: &Layers, x: &[f64], sizes: &[Point], entering: bool) -> Vec<f64> {
    let mut at_node = vec![Vec::new(); sizes.len()];
    for (edge, chain) in layers.chains.iter().enumerate() {
        match (entering, &chain[..]) {
            (true, &[.., other, node]) | (false, &[node, other, ..]) => {
                at_node[node].push((x[other], edge))
            }
            _ => {}
        }
    }
    let mut ports = vec![0.0; layers.chains.len()];
    for (node, edges) in at_node.iter_mut().enumerate() {
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = edges.len() as f64;
        let spacing = ((sizes[node].0 - 4.0) / count).min(14.0);
        for (index, &(_, edge)) in edges.iter().enumerate() {
            ports[edge] = x[node] + (index as f64 - (count - 1.0) / 2.0) * spacing;
        }
    }
    ports
}

fn connected_parts(widths: &[f64], edges: &[(usize, usize)], roomy: bool) -> Vec<Part> {
    let mut neighbours = vec![Vec::new(); widths.len()];
    let mut outgoing = vec![Vec::new(); widths.len()];
    for (edge, &(from, to)) in edges.iter().enumerate().filter(|(_, (from, to))| from != to) {
        neighbours[from].push(to);
        neighbours[to].push(from);
        outgoing[from].push(edge);
    }
    let mut seen = vec![false; widths.len()];
    let mut local = vec![0; widths.len()];
    let part = |start| {
        let nodes = explore(start, &mut seen, |node| &neighbours[node]);
        nodes.iter().enumerate().for_each(|(index, &node)| local[node] = index);
        let mut own: Vec<usize> = nodes.iter().flat_map(|&node| &outgoing[node]).copied().collect();
        own.sort_unstable();
        let ends: Vec<_> =
            own.iter().map(|&edge| (local[edges[edge].0], local[edges[edge].1])).collect();
        let widths: Vec<f64> = nodes.iter().map(|&node| widths[node]).collect();
        (!nodes.is_empty()).then(|| Part {
            nodes,
            edges: own,
            layout: Layout::connected(&widths, &ends, roomy),
        })
    };
    (0..widths.len()).filter_map(part).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn nodes_never_overlap_and_routes_join_their_ends() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (nodes, edges) in [(1, 1), (5, 0), (6, 20), (14, 16), (40, 25), (60, 120), (200, 220)] {
            let widths: Vec<f64> = (0..nodes).map(|_| rng.random_range(30.0..120.0)).collect();
            let edges: Vec<_> = (0..edges)
                .map(|_| (rng.random_range(0..nodes), rng.random_range(0..nodes)))
                .collect();
            let Layout { size, centres, routes } = Layout::new(&widths, &edges, false);
            let near = |node: usize, (x, y): Point, (dx, dy): Point| {
                (x - centres[node].0).abs() < widths[node] / 2.0 + dx
                    && (y - centres[node].1).abs() < NODE_HEIGHT / 2.0 + dy
            };
            for (node, &(x, y)) in centres.iter().enumerate() {
                assert!((0.0..size.0).contains(&x) && (0.0..size.1).contains(&y));
                assert!((0..node).all(|other| !near(
                    other,
                    (x, y),
                    (widths[node] / 2.0, NODE_HEIGHT / 2.0)
                )));
            }
            for (&(from, to), route) in edges.iter().zip(&routes) {
                if let Some(route) = route {
                    assert!(
                        near(from, route.at(0.0), (0.1, 0.1))
                            && near(to, route.at(1.0), (0.1, 0.1))
                    );
                }
            }
        }
    }

    #[test]
    fn acyclic_edges_point_down() {
        let edges = [(3, 1), (1, 0), (3, 0), (2, 0), (0, 4)];
        let centres = Layout::new(&[40.0; 5], &edges, false).centres;
        assert!(edges.iter().all(|&(from, to)| centres[from].1 < centres[to].1));
    }
}
