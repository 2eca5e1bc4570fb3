//! How a link's line shows its probability, direction and sign, and the keys that say so.

use maud::{Markup, html};

use super::links::{Link, Sign};
use super::route::Route;
use crate::figure::legend::{Key, SAMPLE_WIDTH};
use crate::figure::palette::WARNING;
use crate::figure::svg::{Path, Point, Px, translation};

const LINK_COLOUR: &str = "#27374a";

/// Darker and thicker the more probable the link.
struct Pen {
    width: f64,
    opacity: f64,
    colour: &'static str,
}

impl Pen {
    fn of(link: &Link) -> Self {
        Self {
            width: 0.6 + 1.6 * link.probability,
            opacity: (20.0 + 70.0 * link.probability).round() / 100.0,
            colour: if link.unsettled { WARNING } else { LINK_COLOUR },
        }
    }
}

/// A link's line with its head or, if it is undecided, with its sign in the middle.
pub(super) fn stroke(link: &Link, mut route: Route) -> Markup {
    let Pen { width, opacity, colour } = Pen::of(link);
    let ending = if link.undecided {
        badge(link, route.at(0.5), colour)
    } else {
        let (outline, length) = head(link.sign, 5.5 + 1.6 * width);
        let (tip, heading) = route.shorten(length);
        let is_open = link.sign == Some(Sign::Unclear);
        html! {
            path.head d={ (Path::through(&outline)) "z" } data-length=(Px(length))
                transform={ (translation(tip)) " rotate(" (Px(heading)) ")" }
                fill=(if is_open { "#fff" } else { colour }) stroke=[is_open.then_some(colour)]
                fill-opacity=(opacity) stroke-opacity=[is_open.then_some(opacity)] {}
        }
    };
    html! { (bare_line(link, &route)) (ending) }
}

fn bare_line(link: &Link, route: &Route) -> Markup {
    let Pen { width, opacity, colour } = Pen::of(link);
    html! {
        path.line d=(route.path()) fill="none" stroke=(colour) stroke-width=(Px(width))
            stroke-opacity=(opacity) stroke-dasharray=[link.undecided.then_some("5 3")] {}
    }
}

/// The outline of a head that points right with its tip at the origin, and the length of line
/// that it replaces. The open diamond is the Systems Biology Graphical Notation's "modulation".
fn head(sign: Option<Sign>, size: f64) -> (Vec<Point>, f64) {
    let (outline, length): (&[Point], f64) = match sign {
        Some(Sign::Activation) | None => (&[(0.0, 0.0), (-1.0, 0.42), (-1.0, -0.42)], 0.95),
        Some(Sign::Inhibition) => (&[(-0.3, 0.6), (-0.58, 0.6), (-0.58, -0.6), (-0.3, -0.6)], 0.58),
        Some(Sign::Unclear) => (&[(-0.1, 0.0), (-0.7, 0.42), (-1.3, 0.0), (-0.7, -0.42)], 1.3),
    };
    (outline.iter().map(|(x, y)| (x * size, y * size)).collect(), length * size)
}

/// A plus or a minus on an undecided link whose sign is clear.
fn badge(link: &Link, place: Point, colour: &str) -> Markup {
    html! {
        @if link.sign_mark().is_some() {
            g.badge transform=(translation(place)) stroke=(colour) {
                circle r="5.5" fill="#fff" stroke-width="0.8" {}
                path d={ "M-3 0h6" @if link.sign == Some(Sign::Activation) { "M0 -3v6" } }
                    stroke-width="1.4" {}
            }
        }
    }
}

/// A key for each kind of line among the links.
pub(super) fn link_keys(links: &[Link]) -> Vec<Key> {
    let any = |test: fn(&Link) -> bool| links.iter().any(test);
    let arrow = Link { probability: 1.0, ..Link::default() };
    let dashed = Link { undecided: true, ..arrow };
    let key = |label: &str, sample| Key { label: label.to_owned(), sample };
    let straight = || Route::straight((0.0, 0.0), (SAMPLE_WIDTH, 0.0));
    // The stroke alone, since a head would stand for a sign.
    let line = |link: Link| bare_line(&link, &straight());
    let mut keys = Vec::new();
    if any(|link| link.probability < 1.0) {
        keys.push(key("Probability 0.5", line(Link { probability: 0.5, ..arrow })));
        keys.push(key("1", line(arrow)));
    }
    let signed = |sign, link| stroke(&Link { sign: Some(sign), ..link }, straight());
    if any(|link| link.sign.is_some()) {
        keys.push(key("Activation", signed(Sign::Activation, arrow)));
        keys.push(key("Inhibition", signed(Sign::Inhibition, arrow)));
        keys.push(key("Sign unclear", signed(Sign::Unclear, arrow)));
    }
    if any(|link| link.undecided) {
        keys.push(key("Direction undecided", line(dashed)));
    }
    if any(|link| link.sign_mark().is_some()) {
        keys.push(key("Rise together", signed(Sign::Activation, dashed)));
        keys.push(key("One rises, one falls", signed(Sign::Inhibition, dashed)));
    }
    if any(|link| link.unsettled) {
        keys.push(key("Not settled", line(Link { unsettled: true, ..arrow })));
    }
    keys
}
