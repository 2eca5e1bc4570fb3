//! A linear model on all products of the parents, under Zellner's g-prior with g = n
//! (Hill et al., Bioinformatics 2012).

use bn_graph::{Node, ParentSet};

use super::elimination::Elimination;
use super::moments::Moments;
use super::standard::standardised;
use crate::{Cost, LocalScore, ScoreError, ScoreKind, Table};

/// A term with less than this share of its sum of squares left repeats earlier terms.
const COLLINEAR: f64 = 1e-11;

pub(crate) struct Regression {
    columns: Vec<Vec<f64>>,
    responses: Vec<Response>,
}

/// A variable as a child.
struct Response {
    /// Standardised over the rows in which it was not forced.
    values: Vec<f64>,
    /// Those rows, unless they are all rows.
    rows: Option<Vec<usize>>,
}

impl Regression {
    pub fn new(table: &Table) -> Result<Self, ScoreError> {
        let (mut columns, mut responses) = (Vec::new(), Vec::new());
        for column in table.columns() {
            let values = column.numbers().ok_or_else(|| {
                ScoreError::NeedsNumbers(ScoreKind::Regression, column.name.clone())
            })?;
            let observed = column.observed();
            let rows = Vec::from_iter((0..values.len()).filter(|&row| observed[row]));
            columns.push(standardised(values.iter().copied()));
            responses.push(Response {
                values: standardised(rows.iter().map(|&row| values[row])),
                rows: (rows.len() < values.len()).then_some(rows),
            });
        }
        Ok(Self { columns, responses })
    }

    /// The share of the response's sum of squares that least squares leaves unexplained.
    fn unexplained(&self, response: &Response, parents: &ParentSet) -> f64 {
        let mut terms: Vec<Vec<f64>> = Vec::new();
        for &parent in parents.iter() {
            let column = &self.columns[parent];
            let single = match &response.rows {
                Some(rows) => rows.iter().map(|&row| column[row]).collect(),
                None => column.clone(),
            };
            for earlier in 0..terms.len() {
                terms.push(terms[earlier].iter().zip(&single).map(|(a, b)| a * b).collect());
            }
            terms.push(single);
        }
        let last = terms.len();
        let design = Vec::from_iter(terms.iter().chain([&response.values]));
        let moments = Moments::of(response.values.len(), &design);
        let mut elimination = Elimination::new(last + 1, |i, j| moments.scatter(i, j));
        for term in 0..last {
            let residual = elimination.residuals[term];
            if residual > COLLINEAR * moments.products[term * (last + 1) + term] {
                elimination.eliminate(term, residual);
            }
        }
        let total = moments.scatter(last, last);
        if total > 0.0 { (elimination.residuals[last] / total).clamp(0.0, 1.0) } else { 1.0 }
    }
}

impl LocalScore for Regression {
    fn nodes(&self) -> usize {
        self.columns.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        let response = &self.responses[node];
        let rows = response.values.len() as f64;
        let terms = 2_f64.powi(parents.len().min(64) as i32) - 1.0;
        // So many terms fit any response exactly. Where collinear parents make that too generous,
        // the set still scores far below the empty one.
        let saturated = terms > 2.0 * rows + 8.0;
        let unexplained = if saturated { 0.0 } else { self.unexplained(response, parents) };
        let squares = (rows - 1.0).max(1.0) * (1.0 + rows * unexplained) / (1.0 + rows);
        -terms / 2.0 * rows.ln_1p() - rows / 2.0 * squares.ln()
    }

    fn cost(&self) -> Cost {
        let rows = self.columns.first().map_or(0, Vec::len);
        Cost::one_by_one(1500.0 + 12.0 * rows as f64, self.nodes())
    }
}
