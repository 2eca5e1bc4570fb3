//! A network with a probability on each link, drawn in layers.

mod draw;
mod layers;
mod layout;
mod order;
mod ranking;
mod route;

pub use draw::NetworkStyle;

/// The share of a pair's probability that one direction needs to count as decided.
const DECIDED_SHARE: f64 = 0.9;

/// A connection between two variables, given by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The parent, or the more probable parent if the direction is undecided.
    pub from: usize,
    /// The child.
    pub to: usize,
    /// The probability of the link.
    pub probability: f64,
    /// Whether the direction is in doubt.
    pub undecided: bool,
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
                    let undecided = forward.max(backward) < DECIDED_SHARE * total;
                    links.push(Link { from, to, probability: total.min(1.0), undecided });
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
        let link = |(from, to)| Link {
            from,
            to,
            probability: probability[from * names.len() + to],
            undecided: false,
        };
        Self { names, classes, links: edges.into_iter().map(link).collect() }
    }

    pub(crate) fn class(&self, node: usize) -> Option<&'a str> {
        self.classes.get(node)?.as_deref()
    }

    /// The colour that fills a node, the same in the figure and in exports.
    pub(crate) fn fill(&self, node: usize) -> &'static str {
        self.class_index(node).map_or(super::palette::NEUTRAL_FILL, super::palette::tint)
    }

    /// The place of a node's class among the classes in order of appearance.
    fn class_index(&self, node: usize) -> Option<usize> {
        let own = self.class(node)?;
        let earlier = self.classes.iter().flatten().take_while(|class| *class != own);
        Some(earlier.collect::<std::collections::BTreeSet<_>>().len())
    }
}
