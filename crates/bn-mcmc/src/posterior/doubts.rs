//! What an unfinished result settles all the same, and what would settle the rest.

use std::collections::{BTreeMap, BTreeSet};

use bn_graph::{Edge, Node, Timing};

use super::Posterior;

/// Chains agree if they are within this many times the precision. One chain of four has twice the
/// error of their mean, so this is five of its standard errors.
const AGREEMENT: f64 = 10.0;
/// However loose the precision, chains this far apart disagree.
const DISAGREEMENT: f64 = 0.3;
/// Chains this far apart are in different modes, and their errors do not fall steadily with time.
pub(crate) const STUCK: f64 = 0.8;
/// A link that is settled is worth listing from this probability.
const LIKELY: f64 = 0.5;
/// The limit on parents to suggest. Dense tables have far fewer modes under it.
const FEW_PARENTS: usize = 3;

/// The largest difference at which two chains still agree.
pub(crate) fn tolerated_spread(precision: f64) -> f64 {
    (AGREEMENT * precision).min(DISAGREEMENT)
}

/// Two variables that are joined, in either direction. In a dynamic network it is one edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Its more probable direction.
    pub edge: Edge,
    /// The probability of either direction.
    pub probability: f64,
}

/// The links of a result by how far they can be trusted, each list most probable first.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Doubts {
    /// Links of probability 0.5 or more whose two directions both meet the precision.
    pub settled: Vec<Link>,
    /// The chains agree on the probability of these links, but a direction is in doubt.
    pub direction: Vec<Link>,
    /// The chains do not agree on whether these links are there.
    pub presence: Vec<Link>,
    /// What would make the problem tractable. Empty if the run has converged.
    pub remedies: Vec<Remedy>,
}

/// A change under which a run could finish.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Remedy {
    /// The errors fall steadily, and about this many times the time so far would do.
    MoreTime(f64),
    /// The run meets this `precision` already.
    Precision(f64),
    /// The chains are in different modes of dense graphs: set `max_parents` to this.
    MaxParents(usize),
    /// The chains are in different modes. Half of the links in doubt touch these variables, worst
    /// first: leave some out, or study them in a smaller table.
    FewerVariables(Vec<Node>),
}

impl Posterior {
    /// Sorts the links by whether they meet `precision`, which should be that of the run.
    pub fn doubts(&self, precision: f64) -> Doubts {
        let sample = self.draws.iter().next().and_then(|draw| draw.graph.unpack().ok());
        let is_dynamic = sample.is_some_and(|graph| graph.timing() == Timing::Dynamic);
        let pair = |edge: Edge| if is_dynamic { edge } else { edge.min(edge.reversed()) };
        let in_doubt = self.diagnostics.iter().flat_map(|diagnostics| &diagnostics.in_doubt);
        let spreads = self.spreads(in_doubt.map(|&edge| pair(edge)).collect(), pair);

        let mut doubts = Doubts::default();
        for edge in BTreeSet::from_iter(self.edges.iter().map(|(edge, _)| pair(edge))) {
            let forward = self.edges.get(edge).probability;
            let backward =
                if is_dynamic { 0.0 } else { self.edges.get(edge.reversed()).probability };
            let link = Link {
                edge: if forward >= backward { edge } else { edge.reversed() },
                probability: (forward + backward).min(1.0),
            };
            // A link that is seldom there has no direction to doubt.
            let may_turn = !is_dynamic && link.probability >= LIKELY;
            match spreads.get(&edge) {
                Some(&spread) if may_turn && spread <= tolerated_spread(precision) => {
                    doubts.direction.push(link)
                }
                Some(_) => doubts.presence.push(link),
                None if link.probability >= LIKELY => doubts.settled.push(link),
                None => {}
            }
        }
        for links in [&mut doubts.settled, &mut doubts.direction, &mut doubts.presence] {
            links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        }
        doubts.remedies = self.remedies(&doubts, precision);
        doubts
    }

    /// For each of `pairs`, the largest difference between chains in the share of draws that join it.
    fn spreads(&self, pairs: BTreeSet<Edge>, pair: impl Fn(Edge) -> Edge) -> BTreeMap<Edge, f64> {
        let chains = self.draws.chains();
        let mut shares =
            BTreeMap::from_iter(pairs.into_iter().map(|pair| (pair, vec![0.0; chains.len()])));
        for (chain, draws) in chains.iter().enumerate() {
            for edge in draws.iter().flat_map(|draw| draw.graph.edges()) {
                if let Some(shares) = shares.get_mut(&pair(edge)) {
                    shares[chain] += 1.0 / draws.len() as f64;
                }
            }
        }
        let spread = |shares: Vec<f64>| {
            shares.iter().copied().fold(0.0, f64::max) - shares.iter().copied().fold(1.0, f64::min)
        };
        shares.into_iter().map(|(pair, shares)| (pair, spread(shares))).collect()
    }

    fn remedies(&self, doubts: &Doubts, precision: f64) -> Vec<Remedy> {
        let Some(diagnostics) = self.diagnostics.as_ref().filter(|_| !self.converged) else {
            return Vec::new();
        };
        if diagnostics.disagreement < STUCK {
            // Whatever else is lacking takes about one more round, which doubles the time.
            let mut remedies =
                vec![Remedy::MoreTime((self.worst_mcse() / precision).powi(2).max(2.0))];
            let met = self.worst_mcse().max(diagnostics.disagreement / AGREEMENT);
            if met > precision
                && diagnostics.disagreement <= DISAGREEMENT
                && diagnostics.have_mixed()
            {
                remedies.push(Remedy::Precision(met));
            }
            return remedies;
        }
        let mut parents = vec![0.0; self.edges.nodes()];
        self.edges.iter().for_each(|(edge, estimate)| parents[edge.to] += estimate.probability);
        let is_dense = parents.iter().any(|&mean| mean > FEW_PARENTS as f64 + 1.0);
        let links = doubts.direction.iter().chain(&doubts.presence).map(|link| link.edge);
        let fewer = Remedy::FewerVariables(troublesome(links.collect(), self.edges.nodes()));
        is_dense.then_some(Remedy::MaxParents(FEW_PARENTS)).into_iter().chain([fewer]).collect()
    }
}

/// Nodes that together touch half of `links`, each time the one that touches the most.
fn troublesome(mut links: Vec<Edge>, nodes: usize) -> Vec<Node> {
    let (half, mut chosen) = (links.len() / 2, Vec::new());
    while links.len() > half {
        let mut counts = vec![0_usize; nodes];
        links.iter().flat_map(|link| [link.from, link.to]).for_each(|node| counts[node] += 1);
        let worst = (0..nodes).max_by_key(|&node| counts[node]).expect("a link has ends");
        links.retain(|link| link.from != worst && link.to != worst);
        chosen.push(worst);
    }
    chosen
}
