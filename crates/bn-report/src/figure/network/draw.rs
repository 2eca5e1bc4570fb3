//! Draws a network. The classes and data attributes are what the report's script works on.

use maud::{Markup, html};

use super::layout::{Layout, NODE_HEIGHT, PAGE_WIDTH};
use super::route::Route;
use super::{Link, Network};
use crate::figure::legend::{Key, SAMPLE_WIDTH};
use crate::figure::svg::{Anchor, Point, Px, abridged, shifted, text, text_width};
use crate::figure::{Figure, palette, printable};

/// The most links in one figure.
const MAX_LINKS: usize = 2_000;
/// The most links per node that the layers route. Others are plain arcs.
const ROUTED_PER_NODE: usize = 4;
/// Hidden links this probable still shape the layout while there are fewer links than nodes.
const SHAPING_PROBABILITY: f64 = 0.2;
/// Room for arcs and loops that bulge beyond the nodes.
const PADDING: f64 = 22.0;
const LINK_COLOUR: &str = "#27374a";

/// Choices in drawing a network.
#[derive(Clone, Copy, Debug, Default)]
pub struct NetworkStyle {
    /// Writes its probability on each link.
    pub label_links: bool,
    /// Hides the links below this probability, for a slider to reveal.
    pub hide_below: f64,
}

impl Network<'_> {
    /// Draws the network in layers. Beyond 2,000 links the weakest are left out, with a note.
    pub fn figure(&self, style: NetworkStyle) -> Figure {
        let mut links = self.links.clone();
        links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        links.truncate(MAX_LINKS);
        let labels: Vec<String> = self.names.iter().map(|name| abridged(name)).collect();
        let widths: Vec<f64> =
            labels.iter().map(|label| (text_width(label) + 18.0).max(36.0)).collect();
        let layout = Layout::new(&widths, &self.shaping_edges(&links, style), style.label_links);
        let node = |index: usize| (layout.centres[index], widths[index]);
        let route = |(index, link): (usize, &Link)| match layout.routes.get(index) {
            Some(Some(route)) => route.clone(),
            _ if link.from == link.to => Route::self_loop(layout.centres[link.to], widths[link.to]),
            _ => Route::arc(node(link.from), node(link.to)),
        };
        let routes: Vec<Route> = links.iter().enumerate().map(route).collect();
        let places = if style.label_links { label_places(&routes) } else { Vec::new() };
        let body = html! {
            @for (link, route) in links.iter().zip(routes).rev() {
                (self.draw_link(link, style, stroke(link.probability, link.undecided, route)))
            }
            @for (index, label) in labels.iter().enumerate() {
                (self.draw_node(index, label, node(index)))
            }
            @for (link, place) in links.iter().zip(places) {
                (self.draw_link(link, style, link_label(link, place)))
            }
        };
        let padding = (PADDING + ((460.0 - layout.size.0) / 2.0).max(0.0), PADDING);
        let mut figure = Figure {
            width: layout.size.0 + 2.0 * padding.0,
            height: layout.size.1 + 2.0 * padding.1,
            body: shifted(padding, &body),
            ..Figure::default()
        };
        figure.add_keys(self.class_keys().chain(link_keys(&links)));
        if let Some(weakest) = links.last().filter(|_| links.len() < self.links.len()) {
            let (total, least) = (self.links.len(), weakest.probability);
            figure.notes.push(format!(
                "Only the {MAX_LINKS} most probable of {total} links are drawn, down to {least:.2}."
            ));
        }
        figure.shrink_to(PAGE_WIDTH)
    }

    /// The ends of the links, sorted strongest first, that decide where the nodes go.
    fn shaping_edges(&self, links: &[Link], style: NetworkStyle) -> Vec<(usize, usize)> {
        let reaching = |least: f64| links.partition_point(|link| link.probability >= least);
        let count =
            reaching(style.hide_below).max(reaching(SHAPING_PROBABILITY).min(self.names.len()));
        links
            .iter()
            .take(count.min(ROUTED_PER_NODE * self.names.len()))
            .map(|link| (link.from, link.to))
            .collect()
    }

    fn draw_link(&self, link: &Link, style: NetworkStyle, content: Markup) -> Markup {
        let sign = if link.undecided { " — " } else { " → " };
        // Rounding down makes a slider in hundredths agree with `hide_below`.
        let probability = (link.probability * 1e3).floor() / 1e3;
        html! {
            g.link data-p=(probability) data-from=(link.from) data-to=(link.to)
                display=[(link.probability < style.hide_below).then_some("none")] {
                title {
                    (printable(&self.names[link.from])) (sign) (printable(&self.names[link.to]))
                    (format!(": {:.3}", link.probability))
                }
                (content)
            }
        }
    }

    fn draw_node(&self, index: usize, label: &str, (centre, width): (Point, f64)) -> Markup {
        html! {
            g.node data-id=(index) {
                title {
                    (printable(&self.names[index]))
                    @if let Some(class) = self.class(index) { " (" (printable(class)) ")" }
                }
                (self.node_box(index, centre, (width, NODE_HEIGHT)))
                (text(centre, Anchor::Middle, label))
            }
        }
    }

    fn node_box(&self, node: usize, (x, y): Point, (width, height): Point) -> Markup {
        let class = self.class_index(node);
        html! {
            rect x=(Px(x - width / 2.0)) y=(Px(y - height / 2.0)) width=(Px(width)) height=(Px(height))
                rx=(Px(height / 4.0)) fill=(self.fill(node)) stroke-width="1.2"
                stroke=(class.map_or(palette::MUTED, palette::colour))
                stroke-dasharray=[class.and_then(palette::dashes)] {}
        }
    }

    fn class_keys(&self) -> impl Iterator<Item = Key> {
        (0..self.names.len()).filter_map(|node| {
            let label = abridged(self.class(node)?);
            Some(Key {
                label,
                sample: self.node_box(node, (SAMPLE_WIDTH - 9.0, 0.0), (18.0, 12.0)),
            })
        })
    }
}

/// A link's line, darker and thicker the more probable: an arrow, or dashes if it is undecided.
fn stroke(probability: f64, undecided: bool, mut route: Route) -> Markup {
    let width = 0.6 + 1.6 * probability;
    let head = (!undecided).then(|| route.cut_arrowhead(5.5 + 1.6 * width));
    let opacity = ((20.0 + 70.0 * probability).round()) / 100.0;
    html! {
        path d=(route.path()) fill="none" stroke=(LINK_COLOUR) stroke-width=(Px(width))
            stroke-opacity=(opacity) stroke-dasharray=[undecided.then_some("5 3")] {}
        @if let Some(head) = head { path d=(head) fill=(LINK_COLOUR) fill-opacity=(opacity) {} }
    }
}

/// For each route, the first place along it that is clear of the other routes' labels.
fn label_places(routes: &[Route]) -> Vec<Point> {
    let middles: Vec<Point> = routes.iter().map(|route| route.at(0.5)).collect();
    let mut places = middles.clone();
    for (index, route) in routes.iter().enumerate() {
        let clear = |&(x, y): &Point| {
            let apart =
                |other: Point, width| (x - other.0).abs() > width || (y - other.1).abs() > 13.0;
            // Two links often cross at their middles, where a label would belong to either.
            let mut others = (0..routes.len()).filter(|&other| other != index);
            others.all(|other| apart(places[other], 26.0) && apart(middles[other], 14.0))
        };
        let mut candidates =
            [0.5, 0.35, 0.62, 0.24, 0.72, 0.15].into_iter().map(|share| route.at(share));
        places[index] = candidates.find(clear).unwrap_or(middles[index]);
    }
    places
}

fn link_label(link: &Link, (x, y): Point) -> Markup {
    let (x, y) = if link.from == link.to { (x + 8.0, y - 12.0) } else { (x, y) };
    html! {
        rect x=(Px(x - 12.0)) y=(Px(y - 6.0)) width="24" height="13" rx="3" fill="#fff" fill-opacity="0.92" {}
        g font-size="10.5" { (text((x, y), Anchor::Middle, &format!("{:.2}", link.probability))) }
    }
}

fn link_keys(links: &[Link]) -> Vec<Key> {
    let key = |label: &str, probability, undecided| Key {
        label: label.to_owned(),
        sample: stroke(probability, undecided, Route::straight((0.0, 0.0), (SAMPLE_WIDTH, 0.0))),
    };
    let mut keys = Vec::new();
    if links.iter().any(|link| link.probability < 1.0) {
        keys.extend([key("Probability 0.5", 0.5, false), key("1", 1.0, false)]);
    }
    if links.iter().any(|link| link.undecided) {
        keys.push(key("Direction undecided", 1.0, true));
    }
    keys
}
