//! The score of a table that has both kinds of column.

use std::sync::Arc;

use bn_graph::{Node, ParentSet};

use crate::categorical::Association;
use crate::continuous::{Elimination, Features, NormalWishart, Scale, scales};
use crate::{Cost, LocalScore, Table};

pub(crate) struct Mixed {
    categories: Association,
    /// Each node's place among the categories, if it is one.
    places: Vec<Option<Node>>,
    features: Arc<Features>,
    prior: NormalWishart,
    scales: Vec<Arc<Scale>>,
}

impl Mixed {
    pub fn new(table: &Table, features: Arc<Features>, prior: NormalWishart, ess: f64) -> Self {
        let (mut categories, mut places) = (Vec::new(), Vec::new());
        for column in table.columns() {
            let is_category = column.numbers().is_none();
            places.push(is_category.then_some(categories.len()));
            categories.extend(is_category.then_some(column));
        }
        let scales = scales(table, &features, &prior);
        Self { categories: Association::new(&categories, ess), places, features, prior, scales }
    }

    fn categories_among(&self, set: &ParentSet) -> ParentSet {
        set.iter().copied().filter(|&node| self.places[node].is_some()).collect()
    }

    fn places_of(&self, set: &ParentSet) -> ParentSet {
        set.iter().filter_map(|&node| self.places[node]).collect()
    }

    /// The Gaussian score of `node` given `parents`.
    fn gaussian(&self, node: Node, parents: &ParentSet) -> f64 {
        let (scale, spans) = (&self.scales[node], &self.features.spans);
        let features =
            Vec::from_iter(parents.iter().chain([&node]).flat_map(|&v| spans[v].clone()));
        let entry = |i: usize, j: usize| scale.matrix[features[i] * scale.width + features[j]];
        let mut family = Elimination::new(features.len(), entry);
        let size = features.len() - spans[node].len();
        let below = self.condition_on(&mut family, 0..size);
        let above = below + self.condition_on(&mut family, size..features.len());
        self.joint(node, features.len(), above) - self.joint(node, size, below)
    }

    /// Adds `sign` times the same with each of `extras` as one more parent.
    fn add_gaussians(
        &self,
        node: Node,
        parents: &ParentSet,
        sign: f64,
        extras: &[Node],
        scores: &mut [f64],
    ) {
        let (scale, spans) = (&self.scales[node], &self.features.spans);
        let mut all = Elimination::new(scale.width, |i, j| scale.matrix[i * scale.width + j]);
        let (mut size, mut log_determinant) = (0, 0.0);
        for (members, sign) in [(&parents[..], -sign), (&[node][..], sign)] {
            for &member in members {
                size += spans[member].len();
                log_determinant += self.condition_on(&mut all, spans[member].clone());
            }
            for &extra in extras {
                let span = &spans[extra];
                let added = if span.len() == 1 {
                    all.residuals[span.start].max(self.prior.scale).ln()
                } else {
                    let entry = |i, j| all.residual(span.start + i, span.start + j);
                    self.condition_on(&mut Elimination::new(span.len(), entry), 0..span.len())
                };
                scores[extra] +=
                    sign * self.joint(node, size + span.len(), log_determinant + added);
            }
        }
    }

    /// Eliminates `features`, and returns their part of the log determinant.
    fn condition_on(
        &self,
        elimination: &mut Elimination<impl Fn(usize, usize) -> f64>,
        features: std::ops::Range<usize>,
    ) -> f64 {
        features.map(|feature| self.prior.condition_on(elimination, feature)).sum()
    }

    /// The Gaussian score of `size` features, on the rows of `node`.
    fn joint(&self, node: Node, size: usize, log_determinant: f64) -> f64 {
        let scale = &self.scales[node];
        scale.constants[size] + self.prior.power(scale.rows, size) * log_determinant
    }
}

impl LocalScore for Mixed {
    fn nodes(&self) -> usize {
        self.places.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let Some(place) = self.places[node] else { return self.gaussian(node, parents) };
        let (counted, categories) = (
            self.categories.score(place, &self.places_of(parents)),
            self.categories_among(parents),
        );
        if categories.len() == parents.len() {
            return counted;
        }
        counted + self.gaussian(node, parents) - self.gaussian(node, &categories)
    }

    fn score_extensions(&self, node: Node, parents: &ParentSet, scores: &mut [f64]) {
        let all = Vec::from_iter(0..scores.len());
        scores.fill(0.0);
        let Some(place) = self.places[node] else {
            return self.add_gaussians(node, parents, 1.0, &all, scores);
        };
        let (places, categories) = (self.places_of(parents), self.categories_among(parents));
        let mut counted = vec![0.0; self.categories.nodes()];
        self.categories.score_extensions(place, &places, &mut counted);
        let unchanged = self.categories.score(place, &places) - self.gaussian(node, &categories);
        for (score, place) in scores.iter_mut().zip(&self.places) {
            *score = place.map_or(unchanged, |place| counted[place]);
        }
        let (more_categories, measurements): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&extra| self.places[extra].is_some());
        if categories.len() == parents.len() {
            return self.add_gaussians(node, parents, 1.0, &measurements, scores);
        }
        self.add_gaussians(node, parents, 1.0, &all, scores);
        self.add_gaussians(node, &categories, -1.0, &more_categories, scores);
    }

    fn cost(&self) -> Cost {
        let (counted, share) =
            (self.categories.cost(), self.categories.nodes() as f64 / self.nodes() as f64);
        let blocks = self
            .features
            .spans
            .iter()
            .map(|span| if span.len() > 1 { 150.0 * span.len() as f64 } else { 25.0 });
        Cost {
            single: 500.0 + share * counted.single,
            extensions: (1.0 + share) * (500.0 + blocks.sum::<f64>())
                + share * (counted.extensions + counted.single),
        }
    }
}
