//! Draws a network. The classes and data attributes are what the report's script works on.

use maud::{Markup, html};

use super::detour::route_links;
use super::geometry::NodeBox;
use super::layout::{Layout, PAGE_WIDTH};
use super::links::{Link, Network, Sign};
use super::marks::{link_keys, stroke};
use super::route::Route;
use crate::figure::frame::Figure;
use crate::figure::labels::labels;
use crate::figure::legend::{Key, SAMPLE_WIDTH};
use crate::figure::palette;
use crate::figure::svg::{Anchor, Point, Px, printable, shifted, text, text_width};

/// The most links in one figure.
const MAX_LINKS: usize = 2_000;
/// The most links per node that shape the layers. Others find their way between the nodes.
const SHAPING_PER_NODE: usize = 4;
/// Hidden links this probable still shape the layout while there are fewer links than nodes.
const SHAPING_PROBABILITY: f64 = 0.2;
/// Room for detours and loops that bulge beyond the nodes.
const PADDING: f64 = 22.0;
/// Half of the last decimal that a page shows.
const ROUNDING: f64 = 5e-4;

/// Choices in drawing a network.
#[derive(Clone, Copy, Debug, Default)]
pub struct NetworkStyle {
    /// Writes its probability on each link.
    pub label_links: bool,
    /// Hides the links below this probability, for a slider to reveal, and says so in a note.
    pub hide_below: f64,
}

impl Network<'_> {
    /// Draws the network in layers. Beyond 2,000 links the weakest are left out, with a note.
    pub fn figure(&self, style: NetworkStyle) -> Figure {
        let mut links = self.links.clone();
        links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        links.truncate(MAX_LINKS);
        let labels = labels(self.names);
        let widths: Vec<f64> =
            labels.iter().map(|label| (text_width(label) + 18.0).max(36.0)).collect();
        let ends = Vec::from_iter(links.iter().map(|link| (link.from, link.to)));
        let layout =
            Layout::new(&widths, &ends[..self.shaping_count(&links, style)], style.label_links);
        let nodes = layout.centres.iter().zip(widths);
        let nodes = Vec::from_iter(nodes.map(|(&centre, width)| NodeBox::new(centre, width)));
        let routes = route_links(&nodes, layout.size, &ends, layout.routes);
        let places = if style.label_links { label_places(&routes) } else { Vec::new() };
        let body = html! {
            @for (link, route) in links.iter().zip(routes).rev() {
                (self.draw_link(link, style, stroke(link, route)))
            }
            @for (index, label) in labels.iter().enumerate() {
                (self.draw_node(index, label, nodes[index]))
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
        figure.add_keys(self.class_keys().into_iter().chain(link_keys(&links)));
        if style.hide_below > 0.0 {
            figure.notes.push(format!("Links with probability ≥ {:.2}", style.hide_below));
        }
        if let Some(weakest) = links.last().filter(|_| links.len() < self.links.len()) {
            let (total, least) = (self.links.len(), weakest.probability);
            figure.notes.push(format!(
                "Only the {MAX_LINKS} most probable of {total} links are drawn, down to {least:.2}."
            ));
        }
        figure.shrink_to(PAGE_WIDTH)
    }

    /// How many of the links, sorted strongest first, decide where the nodes go.
    fn shaping_count(&self, links: &[Link], style: NetworkStyle) -> usize {
        let reaching = |least: f64| links.partition_point(|link| link.probability >= least);
        let count =
            reaching(style.hide_below).max(reaching(SHAPING_PROBABILITY).min(self.names.len()));
        count.min(SHAPING_PER_NODE * self.names.len())
    }

    fn draw_link(&self, link: &Link, style: NetworkStyle, content: Markup) -> Markup {
        // Rounding down makes a slider in hundredths agree with `hide_below`. But hardly any
        // probability is exactly 1, so the slider's top end keeps what tables list as 1.000.
        let is_sure = link.probability >= 1.0 - ROUNDING;
        let probability = if is_sure { 1.0 } else { (link.probability * 1e3).floor() / 1e3 };
        html! {
            g.link data-p=(probability) data-from=(link.from) data-to=(link.to)
                display=[(probability < style.hide_below).then_some("none")] {
                title { (printable(&self.describe(link))) }
                (content)
            }
        }
    }

    /// Each direction with its own probability, and whatever else the line shows.
    fn describe(&self, link: &Link) -> String {
        let Link { probability, forward, backward, .. } = *link;
        let (from, to) = (&self.names[link.from], &self.names[link.to]);
        let mut words = format!("{from} → {to}: {forward:.3}");
        if backward >= ROUNDING {
            words += &format!(" · {to} → {from}: {backward:.3} · either way: {probability:.3}");
        }
        match link.sign {
            Some(Sign::Unclear) => words += " · sign unclear",
            Some(sign) => words += &format!(" · {}", sign.name()),
            None => {}
        }
        if link.unsettled {
            words += " · not settled";
        }
        words
    }

    fn draw_node(&self, index: usize, label: &str, node: NodeBox) -> Markup {
        let name = printable(&self.names[index]);
        html! {
            g.node data-id=(index) data-name=(name) {
                title { (name) @if let Some(class) = self.class(index) { " (" (printable(class)) ")" } }
                (self.draw_box(index, node))
                (text(node.centre, Anchor::Middle, label))
            }
        }
    }

    fn draw_box(&self, node: usize, NodeBox { centre: (x, y), half }: NodeBox) -> Markup {
        let class = self.class_index(node);
        html! {
            rect x=(Px(x - half.0)) y=(Px(y - half.1)) width=(Px(2.0 * half.0)) height=(Px(2.0 * half.1))
                rx=(Px(half.1 / 2.0)) fill=(self.fill(node)) stroke-width="1.2"
                stroke=(class.map_or(palette::MUTED, palette::colour))
                stroke-dasharray=[class.and_then(palette::dashes)] {}
        }
    }

    fn class_keys(&self) -> Vec<Key> {
        let (nodes, classes): (Vec<usize>, Vec<&str>) =
            (0..self.names.len()).filter_map(|node| Some((node, self.class(node)?))).unzip();
        let swatch = NodeBox { centre: (SAMPLE_WIDTH - 9.0, 0.0), half: (9.0, 6.0) };
        let key = |(node, label)| Key { label, sample: self.draw_box(node, swatch) };
        nodes.into_iter().zip(labels(&classes)).map(key).collect()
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
