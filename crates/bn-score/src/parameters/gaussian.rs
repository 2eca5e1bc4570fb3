//! The regressions that a normal-Wishart posterior implies (Geiger and Heckerman 2002).

use std::sync::Arc;

use bn_graph::Node;

use super::linear::{Evidence, Factor, LinearPosterior, Term};
use crate::Table;
use crate::continuous::{Features, Map, NormalWishart, Scale, scales};

pub(super) struct Gaussian {
    features: Features,
    prior: NormalWishart,
    scales: Vec<Arc<Scale>>,
}

impl Gaussian {
    pub fn new(table: &Table, features: Features, prior: NormalWishart) -> Self {
        Self { scales: scales(table, &features, &prior), features, prior }
    }

    /// `columns[response]`, which is one feature, on those at `regressors`, in the rows that count for
    /// the column `owner`. The inputs are numbered as `columns` are.
    pub fn regress(
        &self,
        owner: Node,
        columns: &[Node],
        regressors: &[usize],
        response: usize,
    ) -> LinearPosterior {
        let (mut terms, mut features) = (Vec::new(), Vec::new());
        for &input in regressors.iter().chain([&response]) {
            for feature in self.features.spans[columns[input]].clone() {
                features.push(feature);
                terms.push(match &self.features.all[feature].map {
                    Map::Levels(values) => Term::Levels { input, values: values.clone() },
                    Map::Number(standard) => {
                        let (centre, scale) = standard.centre_and_scale();
                        Term::Product(vec![Factor { input, centre, scale }])
                    }
                });
            }
        }
        let response = match terms.pop() {
            Some(Term::Product(factors)) => factors[0],
            _ => Factor { input: response, centre: 0.0, scale: 1.0 },
        };
        let scale = &self.scales[owner];
        let rows = scale.rows as f64 + self.prior.alpha_mu;
        let mean = |&at: &usize| {
            (scale.sums[at] + self.prior.alpha_mu * self.features.all[at].prior_mean) / rows
        };
        let evidence = Evidence {
            scatter: |i: usize, j: usize| scale.matrix[features[i] * scale.width + features[j]],
            floor: self.prior.scale,
            means: features.iter().map(mean).collect(),
            rows,
            freedom: -2.0 * self.prior.power(scale.rows, features.len()),
        };
        LinearPosterior::new(terms, response, evidence)
    }
}
