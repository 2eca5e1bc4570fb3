//! The Gaussian part of one family's score, kept current as observations come and go.

use crate::continuous::{Feature, NormalWishart};

pub(super) struct Scatter<'a> {
    /// The features of the categorical parents, of the other parents and of the child, each with its
    /// variable's place in the family.
    features: Vec<(usize, &'a Feature)>,
    /// The lower triangle of the sums of products, prior included. A constant comes first:
    /// eliminating it centres the rest, which leaves the posterior scale matrix.
    products: Vec<f64>,
    /// Sets of features whose last are the child's, with the sign of their conditional score.
    parts: Vec<(Vec<usize>, f64)>,
    own: usize,
    prior: NormalWishart,
    rows: usize,
    row: Vec<f64>,
    factor: Vec<f64>,
}

impl<'a> Scatter<'a> {
    /// `own` of the features are the child's. If the child is a category, `counted` are those of the
    /// categorical parents, whose bearing on it the counts have scored already.
    pub fn new(
        features: Vec<(usize, &'a Feature)>,
        own: usize,
        counted: Option<usize>,
        prior: NormalWishart,
        rows: usize,
    ) -> Self {
        let width = features.len() + 1;
        let mut parts = vec![(Vec::from_iter(0..width), 1.0)];
        parts.extend(
            counted.map(|counted| ((0..=counted).chain(width - own..width).collect(), -1.0)),
        );
        let row = [1.0].into_iter().chain(features.iter().map(|(_, f)| f.prior_mean)).collect();
        let (products, factor) = (vec![0.0; width * width], vec![0.0; width * width]);
        let mut scatter = Self { features, products, parts, own, prior, rows, row, factor };
        scatter.add_row(prior.alpha_mu);
        for (at, (_, feature)) in (1..).zip(&scatter.features) {
            scatter.products[at * width + at] += prior.scale + feature.ridge;
        }
        scatter
    }

    /// Adds `weight` times the observation in which the family has these `values`.
    #[inline]
    pub fn add(&mut self, values: &[f64], weight: f64) {
        for (slot, &(place, feature)) in self.row[1..].iter_mut().zip(&self.features) {
            *slot = feature.of(values[place]);
        }
        self.add_row(weight);
    }

    #[inline]
    fn add_row(&mut self, weight: f64) {
        for (i, products) in self.products.chunks_exact_mut(self.row.len()).enumerate() {
            let scaled = weight * self.row[i];
            products[..=i]
                .iter_mut()
                .zip(&self.row)
                .for_each(|(sum, other)| *sum += scaled * other);
        }
    }

    /// The score, less a constant.
    pub fn score(&mut self) -> f64 {
        let (width, mut total) = (self.row.len(), 0.0);
        for (chosen, sign) in &self.parts {
            let size = chosen.len();
            for (i, &feature) in chosen.iter().enumerate() {
                for (j, &other) in chosen[..=i].iter().enumerate() {
                    self.factor[j * size + i] = self.products[feature * width + other];
                }
            }
            let (mut log_determinant, mut product) = (0.0, 1.0);
            for i in 0..size {
                let (done, rest) = self.factor[..size * size].split_at_mut((i + 1) * size);
                let column = &done[i * size..];
                let pivot = column[i].max(self.prior.scale.min(self.prior.alpha_mu));
                for (j, later) in (i + 1..).zip(rest.chunks_exact_mut(size)) {
                    let ratio = column[j] / pivot;
                    later[j..]
                        .iter_mut()
                        .zip(&column[j..])
                        .for_each(|(entry, c)| *entry -= ratio * c);
                }
                product *= if i == 0 { 1.0 } else { pivot };
                // Logarithms are slow, so one is taken only where it is needed.
                let ends_parents = i + 1 + self.own == size;
                if ends_parents || i + 1 == size || !(1e-100..1e100).contains(&product) {
                    (log_determinant, product) = (log_determinant + f64::ln(product), 1.0);
                }
                if ends_parents {
                    total -= sign * self.prior.power(self.rows, i) * log_determinant;
                }
            }
            total += sign * self.prior.power(self.rows, size - 1) * log_determinant;
        }
        total
    }
}
