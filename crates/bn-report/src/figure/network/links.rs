//! Variables and the links between them, as plain data.

use std::collections::BTreeSet;

use crate::figure::palette;

/// The share of a pair's probability that one direction needs to count as decided.
const DECIDED_SHARE: f64 = 0.9;
/// A sign is clear where nine tenths of the probability agree on it, against one tenth.
const CLEAR_SIGN: f64 = 0.8;

/// Which way a parent moves its child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// It raises it.
    Activation,
    /// It lowers it.
    Inhibition,
    /// Either may hold, or the levels have no order.
    Unclear,
}

impl Sign {
    fn of(value: f64) -> Self {
        match value {
            CLEAR_SIGN.. => Self::Activation,
            _ if value <= -CLEAR_SIGN => Self::Inhibition,
            _ => Self::Unclear,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Activation => "activation",
            Self::Inhibition => "inhibition",
            Self::Unclear => "unclear",
        }
    }
}

/// A connection between two variables, given by their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// The parent, or the more probable parent if the direction is undecided.
    pub from: usize,
    /// The child.
    pub to: usize,
    /// The probability of the link.
    pub probability: f64,
    /// The probability of the edge from `from` to `to`.
    pub forward: f64,
    /// That of the edge the other way, if the link stands for both. Sampled, the two can sum to
    /// more than 1.
    pub backward: f64,
    /// Whether the direction is in doubt.
    pub undecided: bool,
    /// `None` unless signs are in use.
    pub sign: Option<Sign>,
    /// Whether the run stopped before the link's probability had settled.
    pub unsettled: bool,
}

impl Link {
    /// The clear sign of an undecided link, which has no head to show it.
    pub(crate) fn sign_mark(&self) -> Option<&'static str> {
        match self.sign? {
            Sign::Activation if self.undecided => Some("+"),
            Sign::Inhibition if self.undecided => Some("−"),
            _ => None,
        }
    }
}

/// Variables and the links between them. Cycles and self-links are allowed.
#[derive(Clone, Debug, Default)]
pub struct Network<'a> {
    /// The names of the variables.
    pub names: &'a [String],
    /// The class of each variable. May be empty if there are no classes.
    pub classes: &'a [Option<String>],
    /// The links, in any order.
    pub links: Vec<Link>,
}

impl<'a> Network<'a> {
    /// The pairs that are adjacent with probability `threshold` or more, from a row-major matrix of
    /// edge probabilities whose rows are parents.
    ///
    /// A link has the probability of both directions together. It is undecided unless one of them
    /// holds nine tenths of that. In a `dynamic` network time settles the direction, so every edge
    /// is a link of its own, self-edges included.
    pub fn consensus(
        names: &'a [String],
        classes: &'a [Option<String>],
        probability: &[f64],
        dynamic: bool,
        threshold: f64,
    ) -> Self {
        let count = names.len();
        let mut links = Vec::new();
        for from in 0..count {
            for to in (if dynamic { 0 } else { from + 1 })..count {
                let forward = probability[from * count + to];
                let backward = if dynamic { 0.0 } else { probability[to * count + from] };
                let total = forward + backward;
                if total >= threshold && total > 0.0 {
                    let (from, to) = if forward >= backward { (from, to) } else { (to, from) };
                    let (forward, backward) = (forward.max(backward), forward.min(backward));
                    links.push(Link {
                        from,
                        to,
                        probability: total.min(1.0),
                        forward,
                        backward,
                        undecided: forward < DECIDED_SHARE * total,
                        ..Link::default()
                    });
                }
            }
        }
        Self { names, classes, links }
    }

    /// One graph, such as the most probable, with each edge's entry in the row-major matrix.
    pub fn of_edges(
        names: &'a [String],
        classes: &'a [Option<String>],
        probability: &[f64],
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let link = |(from, to)| {
            let forward = probability[from * names.len() + to];
            Link { from, to, probability: forward, forward, ..Link::default() }
        };
        Self { names, classes, links: edges.into_iter().map(link).collect() }
    }

    /// Gives each link its sign, from the row-major matrices of the edges' probabilities and signs.
    /// An undecided link weighs both directions. If no possible edge has a sign, none is in use.
    pub fn with_signs(mut self, probability: &[f64], sign: &[f64]) -> Self {
        if probability.iter().zip(sign).all(|(&edge, sign)| edge == 0.0 || sign.is_nan()) {
            return self;
        }
        let count = self.names.len();
        for link in &mut self.links {
            let mut value = sign[link.from * count + link.to];
            if link.undecided {
                let share = link.backward / (link.forward + link.backward);
                value += share * (sign[link.to * count + link.from] - value);
            }
            link.sign = Some(Sign::of(value));
        }
        self
    }

    /// Marks the links that hold any of these edges, given as parent and child, as unsettled.
    pub fn with_unsettled(mut self, edges: &[(usize, usize)]) -> Self {
        let edges = BTreeSet::from_iter(edges);
        for link in &mut self.links {
            link.unsettled = edges.contains(&(link.from, link.to))
                || (link.backward > 0.0 && edges.contains(&(link.to, link.from)));
        }
        self
    }

    pub(crate) fn has_signs(&self) -> bool {
        self.links.iter().any(|link| link.sign.is_some())
    }

    pub(crate) fn class(&self, node: usize) -> Option<&'a str> {
        self.classes.get(node)?.as_deref()
    }

    /// The colour that fills a node, the same in the figure and in exports.
    pub(crate) fn fill(&self, node: usize) -> &'static str {
        self.class_index(node).map_or(palette::NEUTRAL_FILL, palette::tint)
    }

    /// The place of a node's class among the classes in order of appearance.
    pub(super) fn class_index(&self, node: usize) -> Option<usize> {
        let own = self.class(node)?;
        let earlier = self.classes.iter().flatten().take_while(|class| *class != own);
        Some(earlier.collect::<BTreeSet<_>>().len())
    }
}
